//! Showing a plan, getting a yes, and applying it. Every command that writes goes through here.

use console::Style;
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

fn show(output: &Output, plan: &Plan, in_full: bool) {
    let shown: Vec<_> = plan.steps().filter(|step| step.is_shown()).collect();
    let verbs = ["create", "update", "remove", "chmod"]
        .map(|verb| console::measure_text_width(&t!(&format!("verb-{verb}"))));
    let line = |verb: &str, what: &str| {
        let verb = t!(&format!("verb-{verb}"));
        let verb = console::pad_str(
            &verb,
            verbs.into_iter().max().unwrap_or(0),
            console::Alignment::Left,
            None,
        );
        output.raw(&format!(
            "  {} {}",
            output.paint(Style::new().bold(), &verb),
            output.safe(what)
        ));
    };
    for step in shown
        .iter()
        .take(if in_full { usize::MAX } else { FILES_LISTED })
    {
        line(step.verb(), &step.path.display().to_string());
        if !in_full {
            continue;
        }
        for change in &diff::of_step(step) {
            let style = if change.starts_with('-') {
                Style::new().red()
            } else {
                Style::new().green()
            };
            output.raw(&format!("      {}", output.paint(style, change)));
        }
    }
    if !in_full && shown.len() > FILES_LISTED {
        output.line(&format!(
            "  {}",
            t!("more-files", count = shown.len() - FILES_LISTED)
        ));
    }
    plan.trees
        .iter()
        .for_each(|tree| line("remove", &format!("{}/", tree.display())));
    plan.commands()
        .for_each(|command| line("run", &command.summary));
    plan.notes
        .iter()
        .for_each(|note| output.paragraph("  ! ", note));
}

fn record(output: &mut Output, plan: &Plan) {
    output.changed |= !plan.is_empty();
    let steps = plan
        .steps()
        .filter(|step| step.is_shown())
        .map(|step| json!({"action": step.verb(), "path": step.path, "diff": diff::of_step(step)}));
    let trees = plan
        .trees
        .iter()
        .map(|tree| json!({"action": "remove", "path": tree}));
    let commands = plan
        .commands()
        .map(|command| json!({"action": "run", "summary": command.summary}));
    if output.json {
        output.extend("changes", steps.chain(trees).chain(commands));
        output.extend("notes", plan.notes.iter().map(|note| json!(note)));
    }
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
