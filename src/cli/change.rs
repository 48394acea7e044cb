//! Showing a plan, getting a yes, and applying it. Every command that writes goes through here.

use std::path::Path;

use console::Style;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::args::Common;
use super::output::Output;
use super::{preview, prompt, targets};
use crate::error::{ErrorKind, Result};
use crate::host::{Host, Unapproved};
use crate::i18n::{notice, t};
use crate::install::{self, Failure, Goal, Job, MakePlans, Plan, diff};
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

/// Shows one host's plan and, unless this is a dry run, applies it. Says whether it had anything to do.
pub fn make(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    make_plan: &dyn Fn() -> Result<Plan>,
) -> Result<bool> {
    output.field("dry_run", common.dry_run.into());
    let plans = [make_plan()?];
    show(common, output, host, &plans[0]);
    carry_out(common, output, &[host], &plans, &|| Ok(vec![make_plan()?]))?;
    Ok(!plans[0].is_empty())
}

fn show(common: &Common, output: &Output, host: &dyn Host, plan: &Plan) {
    if !plan.is_empty() {
        output.heading(&t!(if common.dry_run {
            "plan-dry-run"
        } else {
            "plan"
        }));
        if prompt::is_possible(common) && !common.dry_run {
            preview::by_site(output, host, plan);
        } else {
            preview::by_file(output, plan, common.dry_run);
        }
    }
    if common.dry_run && !common.accept_hooks && !plan.needs_consent.is_empty() {
        output.paragraph("  ! ", &t!("note-needs-consent"));
    }
}

/// Gets one yes for the plans that have been shown, and applies them in one transaction.
fn carry_out(
    common: &Common,
    output: &mut Output,
    hosts: &[&dyn Host],
    shown: &[Plan],
    make_plans: MakePlans,
) -> Result<()> {
    if common.dry_run || shown.iter().all(Plan::is_empty) {
        shown.iter().for_each(|plan| record(output, plan));
        remember_policy(output, if common.dry_run { &[] } else { hosts });
        return Ok(());
    }
    let show_diff = || {
        for plan in shown {
            preview::by_file(output, plan, true);
        }
    };
    if prompt::is_possible(common) && !prompt::confirm_or_look(&t!("ask-apply"), &show_diff)? {
        return Err(prompt::cancelled());
    }
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    let applied = install::apply(hosts, make_plans, &|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let mut backups = Vec::new();
    for plan in applied? {
        record(output, &plan);
        backups.extend(plan.backup.filter(|backup| backup.exists()));
    }
    remember_policy(output, hosts);
    match Vec::from_iter(backups.iter().map(|path| path.to_string_lossy())).join(", ") {
        paths if paths.is_empty() => output.line(&t!("applied")),
        paths => output.line(&t!("applied-with-backup", path = paths)),
    }
    Ok(())
}

fn remember_policy(output: &Output, hosts: &[&dyn Host]) {
    // After an uninstall, the policy is that of the hosts that stay.
    let others = install::followers(hosts);
    let all = hosts.iter().copied().chain(others.iter().map(|it| &**it));
    for store in all.map(|host| host.store()) {
        match InForce::of(store).remember(store) {
            Ok(changed_keys) => crate::journal::note_policy_change(store, &changed_keys),
            Err(error) => output.warn(&error.notice),
        }
    }
}

/// Shows and applies an install or a repair, which the user's other hosts follow where they must.
/// Says of each job whether it had anything to do, or why it was left out.
pub fn converge(
    common: &Common,
    output: &mut Output,
    asked: &[(&dyn Host, Goal)],
) -> Result<Vec<Result<bool>>> {
    output.field("dry_run", common.dry_run.into());
    let others = install::followers(&Vec::from_iter(asked.iter().map(|(host, _)| *host)));
    let mut outcomes = Vec::from_iter(asked.iter().map(|_| Ok(false)));
    // Each job with its place in `asked`.
    let (mut jobs, mut places) = (Vec::new(), Vec::new());
    for (place, (host, mut goal)) in asked.iter().cloned().enumerate() {
        match unless_cancelled(prepare(common, output, host, &mut goal))? {
            Err(error) => outcomes[place] = Err(error),
            Ok(()) => {
                let goal = Some(goal);
                jobs.push(Job { host, goal });
                places.push(place);
            }
        }
    }
    jobs.extend(others.iter().map(|host| Job {
        host: &**host,
        goal: None,
    }));
    let plans = loop {
        if places.is_empty() {
            return Ok(outcomes);
        }
        match safe_plans(common, output, &jobs) {
            Ok(plans) => break plans,
            Err((index, error)) => {
                let host = jobs.remove(index).host;
                if index < places.len() {
                    outcomes[places.remove(index)] = Err(error);
                } else {
                    let note = t!("note-left-behind", host = host.spec().title, cause = error);
                    output.note("  ! ", note);
                }
            }
        }
    };
    let hosts = Vec::from_iter(jobs.iter().map(|job| job.host));
    let changing = Vec::from_iter(hosts.iter().zip(&plans).filter(|(_, it)| !it.is_empty()));
    for (host, plan) in hosts.iter().zip(&plans) {
        if !plan.is_empty() && (asked.len() > 1 || changing.len() > 1) {
            output.heading(host.spec().title);
        }
        show(common, output, *host, plan);
    }
    let make_plans = || install::converge(&jobs).map_err(|(_, error)| error);
    carry_out(common, output, &hosts, &plans, &make_plans)?;
    for (host, plan) in changing.into_iter().filter(|_| !common.dry_run) {
        // The hooks read the policy, and start the binary, anew at each call.
        let is_hosts = |path: &Path| {
            path.starts_with(host.root()) && !path.starts_with(&host.store().installed)
        };
        if plan
            .steps()
            .any(|step| step.is_shown() && (step.site.is_some() || is_hosts(&step.path)))
        {
            say_when_it_takes_effect(output, *host);
        }
    }
    let others_change = plans[places.len()..].iter().any(|plan| !plan.is_empty());
    for (place, plan) in places.into_iter().zip(&plans) {
        outcomes[place] = Ok(others_change || !plan.is_empty());
    }
    Ok(outcomes)
}

/// The plans, unless one would put hooks without consent in the place of working ones.
fn safe_plans(common: &Common, output: &Output, jobs: &[Job]) -> Result<Vec<Plan>, Failure> {
    let plans = install::converge(jobs)?;
    match plans.iter().position(|plan| !plan.endangered.is_empty()) {
        Some(index) if !common.dry_run => {
            preview::notes(output, &plans[index]);
            let sites = Vec::from_iter(plans[index].endangered.iter().map(|site| &*site.0));
            let notice = notice!("would-unprotect", sites = sites.join(", "));
            Err((index, notice.into()))
        }
        _ => Ok(plans),
    }
}

/// A cancelled question ends the command at once. Any other error is kept for [`settle`], so that
/// one host's broken config does not stop the others.
pub fn unless_cancelled<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
        outcome => Ok(outcome),
    }
}

/// Returns the hosts' first error, and shows the rest as warnings.
pub fn settle<T>(output: &Output, outcomes: Vec<Result<T>>) -> Result<Vec<T>> {
    let mut errors = Vec::from_iter(outcomes.iter().filter_map(|it| it.as_ref().err()));
    // Hosts that share a broken policy all give the same error.
    errors.dedup_by_key(|error| error.to_string());
    for error in errors.iter().skip(1) {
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
    let commands = install::plan_alone(host, goal)?.needs_consent;
    if !commands.is_empty() {
        output.paragraph("", &t!("consent-intro", host = host.spec().title));
        for Unapproved { command, job } in commands {
            output.paragraph("  ", &t!("hook-job", job));
            output.raw(&format!(
                "      {}",
                output.paint(Style::new().dim(), &output.safe(&command))
            ));
        }
        goal.consent = prompt::confirm(&t!("ask-consent"), None)?;
    }
    Ok(())
}

pub fn say_when_it_takes_effect(output: &Output, host: &dyn Host) {
    if !targets::is_only_prepared(host) && host.root().exists() {
        output.paragraph("", &t!(&format!("restart-{}", host.spec().id)));
    }
}
