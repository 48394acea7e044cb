//! Showing a plan, getting a yes, and applying it. Every command that writes goes through here.

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::args::Common;
use super::output::Output;
use super::{preview, prompt};
use crate::error::{ErrorKind, Result};
use crate::host::Host;
use crate::i18n::{notice, t};
use crate::install::{self, Goal, Plan, diff};
use crate::policy::in_force::InForce;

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

fn refuse_to_unprotect(output: &mut Output, plan: &Plan) -> Result<()> {
    if plan.endangered.is_empty() {
        return Ok(());
    }
    preview::notes(output, plan);
    let sites: Vec<_> = plan.endangered.iter().map(|site| site.0.as_str()).collect();
    Err(notice!("would-unprotect", sites = sites.join(", ")).into())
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
    if !common.dry_run {
        refuse_to_unprotect(output, &plan)?;
    }
    if !plan.is_empty() {
        output.heading(&t!(if common.dry_run {
            "plan-dry-run"
        } else {
            "plan"
        }));
        if prompt::is_possible(common) && !common.dry_run {
            preview::by_site(output, host, &plan);
        } else {
            preview::by_file(output, &plan, common.dry_run);
        }
    }
    if common.dry_run && !common.accept_hooks && !plan.needs_consent.is_empty() {
        output.paragraph("  ! ", &t!("note-needs-consent"));
    }
    if common.dry_run || plan.is_empty() {
        record(output, &plan);
        return Ok(!plan.is_empty());
    }
    let show_diff = || preview::by_file(output, &plan, true);
    if prompt::is_possible(common) && !prompt::confirm_or_look(&t!("ask-apply"), &show_diff)? {
        return Err(prompt::cancelled());
    }
    apply(output, host, make_plan)?;
    Ok(true)
}

fn apply(output: &mut Output, host: &dyn Host, make_plan: &dyn Fn() -> Result<Plan>) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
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
    Ok(())
}

/// Shows and applies the plan for an install or a repair.
pub fn converge(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    mut goal: Goal,
) -> Result<bool> {
    prepare(common, output, host, &mut goal)?;
    let changed = make(common, output, host, &|| install::converge(host, &goal))?;
    if changed && !common.dry_run {
        say_when_it_takes_effect(output, host);
    }
    Ok(changed)
}

/// Shows a person the plans for several hosts, and applies them on one yes. Says of each whether it
/// had anything to do, or why it could not be done.
pub fn converge_together(
    common: &Common,
    output: &mut Output,
    jobs: &mut [(&dyn Host, Goal)],
) -> Result<Vec<Result<bool>>> {
    output.field("dry_run", false.into());
    let mut plans = Vec::new();
    for (host, goal) in jobs.iter_mut() {
        let plan =
            prepare(common, output, *host, goal).and_then(|()| install::converge(*host, goal));
        match plan.and_then(|plan| refuse_to_unprotect(output, &plan).map(|()| plan)) {
            Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
            plan => plans.push(plan),
        }
    }
    for ((host, _), plan) in jobs.iter().zip(&plans) {
        output.heading(host.spec().title);
        match plan {
            Ok(plan) if plan.is_empty() => output.line(&t!("nothing-to-change")),
            Ok(plan) => preview::by_site(output, *host, plan),
            Err(error) => output.paragraph("  ! ", &error.notice.message()),
        }
    }
    let changing = || plans.iter().flatten().filter(|plan| !plan.is_empty());
    let show_diff = || changing().for_each(|plan| preview::by_file(output, plan, true));
    if changing().next().is_some() && !prompt::confirm_or_look(&t!("ask-apply"), &show_diff)? {
        return Err(prompt::cancelled());
    }
    let carry_out = |((host, goal), plan): (&(&dyn Host, Goal), Result<Plan>)| {
        if plan?.is_empty() {
            return Ok(false);
        }
        apply(output, *host, &|| install::converge(*host, goal))?;
        say_when_it_takes_effect(output, *host);
        Ok(true)
    };
    Ok(jobs.iter().zip(plans).map(carry_out).collect())
}

/// One host's broken config has not kept the others from their turn. The first error ends the
/// command, and the rest are shown as warnings.
pub fn settle<T>(output: &Output, outcomes: Vec<Result<T>>) -> Result<Vec<T>> {
    for error in outcomes
        .iter()
        .filter_map(|outcome| outcome.as_ref().err())
        .skip(1)
    {
        output.warn(&error.notice);
    }
    outcomes.into_iter().collect()
}

/// Takes over what was made by hand, and asks for consent if a person is there to give it.
fn prepare(common: &Common, output: &Output, host: &dyn Host, goal: &mut Goal) -> Result<()> {
    install::adopt(host, goal)?;
    if goal.consent || common.dry_run || !prompt::is_possible(common) {
        return Ok(());
    }
    let commands = install::converge(host, goal)?.needs_consent;
    if !commands.is_empty() {
        output.paragraph("", &t!("consent-intro", host = host.spec().title));
        commands
            .iter()
            .for_each(|command| output.line(&format!("  {command}")));
        goal.consent = prompt::confirm(&t!("ask-consent"), None)?;
    }
    Ok(())
}

pub fn say_when_it_takes_effect(output: &Output, host: &dyn Host) {
    output.paragraph("", &t!(&format!("restart-{}", host.spec().id)));
}
