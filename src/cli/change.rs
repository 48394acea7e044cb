//! Showing a plan, getting a yes, and applying it. Every command that writes goes through here.

use console::{Alignment, Style, measure_text_width, pad_str};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::args::Common;
use super::output::Output;
use super::prompt;
use crate::error::Result;
use crate::host::Host;
use crate::i18n::t;
use crate::install::{self, Goal, Plan, diff};
use crate::policy::in_force::InForce;

/// An unattended run lists no more files than this.
const FILES_LISTED: usize = 40;

fn show_line(output: &Output, verb: &str, what: &str) {
    let translate = |verb: &str| t!(&format!("verb-{verb}"));
    let widths =
        ["create", "update", "remove", "chmod"].map(|verb| measure_text_width(&translate(verb)));
    let width = widths.into_iter().max().unwrap_or(0);
    let verb = pad_str(&translate(verb), width, Alignment::Left, None).into_owned();
    let verb = output.paint(Style::new().bold(), &verb);
    output.raw(&format!("  {verb} {}", output.safe(what)));
}

fn show_diff(output: &Output, changes: &[String]) {
    for change in changes {
        let colour = if change.starts_with('-') {
            Style::red
        } else {
            Style::green
        };
        output.raw(&format!(
            "      {}",
            output.paint(colour(Style::new()), change)
        ));
    }
}

fn show(output: &Output, plan: &Plan, in_full: bool) {
    let mut steps: Vec<_> = plan.steps().filter(|step| step.is_shown()).collect();
    let left_out = if in_full {
        0
    } else {
        steps.len().saturating_sub(FILES_LISTED)
    };
    steps.truncate(steps.len() - left_out);
    for step in steps {
        show_line(output, step.verb(), &step.path.to_string_lossy());
        if in_full {
            show_diff(output, &diff::of_step(step));
        }
    }
    if left_out > 0 {
        output.line(&format!("  {}", t!("more-files", count = left_out)));
    }
    for tree in &plan.trees {
        show_line(output, "remove", &format!("{}/", tree.display()));
    }
    for command in plan.commands() {
        show_line(output, "run", &command.summary);
    }
    for note in &plan.notes {
        output.paragraph("  ! ", note);
    }
}

fn record(output: &mut Output, plan: &Plan) {
    output.changed |= !plan.is_empty();
    if !output.json {
        return;
    }
    let mut changes = Vec::new();
    for step in plan.steps().filter(|step| step.is_shown()) {
        let diff = diff::of_step(step);
        changes.push(json!({"action": step.verb(), "path": step.path, "diff": diff}));
    }
    for tree in &plan.trees {
        changes.push(json!({"action": "remove", "path": tree}));
    }
    for command in plan.commands() {
        changes.push(json!({"action": "run", "summary": command.summary}));
    }
    output.extend("changes", changes);
    output.extend("notes", plan.notes.iter().map(|note| json!(note)));
}

/// Shows the plan and, unless this is a dry run, applies it. Says whether it had anything to do.
pub fn make(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    make_plan: &dyn Fn() -> Result<Plan>,
) -> Result<bool> {
    output.field("dry_run", common.dry_run.into());
    let plan = make_plan()?;
    if !plan.is_empty() {
        output.heading(&t!(if common.dry_run {
            "plan-dry-run"
        } else {
            "plan"
        }));
        show(output, &plan, common.dry_run || prompt::is_possible(common));
    }
    if common.dry_run && !common.accept_hooks && !plan.needs_consent.is_empty() {
        output.paragraph("  ! ", &t!("note-needs-consent"));
    }
    if common.dry_run || plan.is_empty() {
        record(output, &plan);
        return Ok(!plan.is_empty());
    }
    if prompt::is_possible(common) && !prompt::confirm(&t!("ask-apply"), Some(true))? {
        return Err(prompt::cancelled());
    }
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(plan.steps().count() as u64).with_style(style);
    let applied = install::apply(host.root(), host.store(), make_plan, &|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let applied = applied?;
    let in_force = InForce::of(host.store());
    in_force
        .remember(host.store())
        .unwrap_or_else(|error| output.warn(&error.notice));
    record(output, &applied);
    match applied.backup.filter(|backup| backup.exists()) {
        Some(backup) => output.line(&t!("applied-with-backup", path = backup.display())),
        None => output.line(&t!("applied")),
    }
    Ok(true)
}

/// The same for an install or a repair, asking for consent if a person is there to give it.
pub fn converge(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    mut goal: Goal,
) -> Result<bool> {
    if !goal.consent && !common.dry_run && prompt::is_possible(common) {
        let commands = install::converge(host, &goal)?.needs_consent;
        if !commands.is_empty() {
            output.paragraph("", &t!("consent-intro"));
            commands
                .iter()
                .for_each(|command| output.line(&format!("  {command}")));
            goal.consent = prompt::confirm(&t!("ask-consent"), None)?;
        }
    }
    let changed = make(common, output, host, &|| install::converge(host, &goal))?;
    if changed && !common.dry_run {
        say_when_it_takes_effect(output, host);
    }
    Ok(changed)
}

pub fn say_when_it_takes_effect(output: &Output, host: &dyn Host) {
    output.paragraph("", &t!(&format!("restart-{}", host.spec().id)));
}
