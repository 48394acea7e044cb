//! `install`.

use std::path::{Path, PathBuf};

use crate::audit::Auditing;
use crate::cli::args::{Common, Hosts, InstallOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, chosen_hosts, conclusion, findings, prompt, targets};
use crate::doctor::{self, Prover};
use crate::error::{AtPath, Result};
use crate::host::{Adapter, Choice, Dialog, Host, HostSpec, registry};
use crate::i18n::{notice, t};
use crate::install::{self, Goal};
use crate::policy::edit::{self, Setting};
use crate::policy::in_force::InForce;
use crate::policy::project::FILE_NAME;
use crate::policy::{Policy, Setup, listing};
use crate::sys::env::Environment;
use crate::sys::fs;

pub fn run(common: &Common, options: &InstallOptions, output: &mut Output) -> AllWell {
    run_on(None, common, options, output)
}

/// `chosen` are the wizard's hosts.
pub fn run_on(
    chosen: Option<Vec<&'static Adapter>>,
    common: &Common,
    options: &InstallOptions,
    output: &mut Output,
) -> AllWell {
    let mut common = Common {
        dry_run: common.dry_run || options.check,
        ..common.clone()
    };
    prompt::require_yes(&common)?;
    let (mut goal, replayed) = starting_goal(&common)?;
    let meant = targets::hosts_meant(&common, &replayed);
    let is_named = matches!(meant, Ok(Some(Hosts::One(_))));
    let names_profiles = replayed.all_profiles || !replayed.profiles.is_empty();
    goal.is_replayed_for_all |= goal.replayed.is_some() && !is_named;
    let is_wizard = chosen.is_some();
    let adapters = match chosen {
        Some(chosen) => chosen,
        None => chosen_hosts::of(meant?, &common, options, names_profiles)?,
    };
    common.of_hosts = common.of_hosts.replaying(&replayed);
    let common = &common;
    let hosts = adapters
        .iter()
        .map(|adapter| targets::first_of(adapter, common));
    let hosts = hosts.collect::<Result<Vec<_>>>()?;
    let mut jobs = Vec::new();
    for host in hosts.iter().map(Box::as_ref) {
        host.installation().enter()?;
        let mut goal = goal.clone();
        if is_named && !is_wizard {
            warn_of_ignored(options, host.spec(), output);
        }
        complete(&mut goal, host, common, options, output)?;
        jobs.push((host, goal));
    }

    let is_first = hosts.iter().all(|host| !host.store().receipt().exists());
    let outcomes = install_all(common, output, &jobs)?;
    if common.dry_run || outcomes.iter().all(Result::is_err) {
        let changed = change::settle(output, outcomes)?.contains(&true);
        return Ok(!(changed && options.check));
    }
    let mut installed = Vec::new();
    let mut errors = Vec::new();
    for (job, outcome) in jobs.into_iter().zip(outcomes) {
        match outcome {
            Ok(_) => installed.push(job),
            Err(error) => errors.push(error),
        }
    }
    let examined = examine_all(options, output, &installed);
    errors.iter().for_each(|error| output.error(error));
    if is_first || is_wizard {
        conclusion::next_steps(output, &examined);
    }
    let is_well = conclusion::conclude(common, output, &examined, false);
    let only_waits = !is_named && examined.iter().all(conclusion::awaits_its_agent);
    Ok((is_well || only_waits) && errors.is_empty())
}

/// Says of each job whether there was anything to change, or why it was left out.
fn install_all(
    common: &Common,
    output: &mut Output,
    jobs: &[(&dyn Host, Goal)],
) -> Result<Vec<Result<bool>>> {
    let outcomes = change::converge(common, output, jobs)?;
    for ((host, goal), outcome) in jobs.iter().zip(&outcomes) {
        if matches!(outcome, Ok(true)) && !common.dry_run {
            take_baselines(output, *host, goal)?;
        }
    }
    let is_alone = jobs.len() == 1;
    let ids = jobs.iter().map(|(host, _)| host.spec().id);
    let waiting = ids.zip(outcomes.iter().map(Result::is_err));
    let waiting = Vec::from_iter(waiting.filter(|(_, has_failed)| !(is_alone && *has_failed)));
    chosen_hosts::note_waiting(common, &waiting).unwrap_or_else(|error| output.warn(&error.notice));
    if outcomes.iter().all(|outcome| matches!(outcome, Ok(false))) {
        output.line(&t!("nothing-to-change"));
    }
    Ok(outcomes)
}

/// Without profiles, a workspace is first seen when a session starts in it.
fn take_baselines(output: &Output, host: &dyn Host, goal: &Goal) -> Result<()> {
    if !host.spec().abilities.has_profiles {
        return Ok(());
    }
    let auditing = Auditing {
        host,
        policy: &goal.policy(host)?,
    };
    for workspace in host.workspaces(&goal.sites)? {
        // If this fails, the first audit takes the baseline.
        auditing
            .take_baseline(&workspace)
            .unwrap_or_else(|error| output.warn(&error.notice));
    }
    Ok(())
}

fn examine_all<'a>(
    options: &InstallOptions,
    output: &mut Output,
    jobs: &[(&'a dyn Host, Goal)],
) -> Vec<conclusion::Examined<'a>> {
    let mut found = Vec::new();
    for (host, goal) in jobs {
        output.raw("");
        let can_prove = || host.live_test_host().is_some() && host.require_program().is_ok();
        let is_live = options.live || (options.proves_what_it_can && can_prove());
        let live: Option<Prover> = is_live.then_some(conclusion::prove);
        let diagnosis = doctor::examine(*host, &goal.sites, None, live);
        findings::show(output, *host, &diagnosis.findings, false);
        found.push((*host, diagnosis.findings));
    }
    found
}

/// The goal that the common options give, and the answers in the file that `--config` names.
pub fn starting_goal(common: &Common) -> Result<(Goal, Setup)> {
    let mut goal = Goal {
        consent: common.accept_hooks,
        ..Goal::default()
    };
    if let Some(lang) = common.lang {
        goal.settings.push(("lang", Some(lang.to_string().into())));
    }
    let Some(path) = &common.config else {
        return Ok((goal, Setup::default()));
    };
    let text = std::fs::read_to_string(path).at(path)?;
    let policy = Policy::parse_for("", &text, path)?;
    registry::require_known_hosts(&policy, path)?;
    goal.replayed = Some(text);
    // A file with `[hosts.*]` tables is written for every host.
    goal.is_replayed_for_all = !policy.hosts.is_empty();
    Ok((goal, policy.setup))
}

fn warn_of_ignored(options: &InstallOptions, host: &HostSpec, output: &Output) {
    let mut given = options.of_hosts.given();
    given.retain(|option| !host.takes(option));
    let mut ignored = Vec::from_iter(given.into_iter().map(String::from));
    let features = options.enable.iter().filter(|it| !(it.works_on)(host));
    ignored.extend(features.map(|feature| format!("--enable {}", feature.name)));
    for option in ignored {
        output.warn(&notice!("option-ignored", option, by = host.title));
    }
}

/// Adds the sites and the settings that the options choose.
fn complete(
    goal: &mut Goal,
    host: &dyn Host,
    common: &Common,
    options: &InstallOptions,
    output: &Output,
) -> Result<()> {
    for (features, is_on) in [(&options.enable, true), (&options.disable, false)] {
        let settings = features.iter().map(|it| (it.key, Some(it.value(is_on))));
        goal.settings.extend(settings);
    }
    if let Some(cooldown) = &options.cooldown {
        goal.settings
            .push(("audit.cooldown", Some(cooldown.into())));
    }
    let policy = goal.policy(host)?;
    // A file with no host is replayed to the default one.
    if policy.setup.host.is_some() || host.spec().id != registry::default().spec.id {
        goal.settings
            .push(("setup.host", Some(host.spec().id.into())));
    }
    let can_ask = !common.dry_run && prompt::is_possible(common);
    let dialog: Option<&dyn Dialog> = if can_ask { Some(output) } else { None };
    let mut choice = match host.chooser() {
        Some(chooser) => chooser.choose(&common.of_hosts, &options.of_hosts, &policy, dialog)?,
        None => Choice {
            sites: host.sites()?,
            ..Choice::default()
        },
    };
    if let Some(project) = &choice.shared_project {
        share_policy(goal, host, project)?;
        // The chosen settings rest on `--config`, which has not become the person's policy.
        if common.config.is_some() && goal.replayed.is_none() {
            choice.settings.clear();
        }
    }
    if let Some(path) = common.config.as_ref().filter(|_| goal.replayed.is_some()) {
        let note = note_on_dropped(goal, host, path)?;
        goal.notes.extend(note);
    }
    goal.sites = choice.sites;
    goal.dropped = choice.dropped;
    goal.settings.extend(choice.settings);
    if let Some(given) = &options.of_hosts.instructions_file {
        goal.settings
            .push(instructions_file(&common.env, given, choice.memory_file)?);
    }
    Ok(())
}

/// A file that is replayed takes the place of the whole policy, `allow --always` included.
fn note_on_dropped(goal: &Goal, host: &dyn Host, file: &Path) -> Result<Option<String>> {
    let others = install::followers(&[host]);
    let others = others.iter().filter(|_| goal.is_replayed_for_all);
    let mut dropped = Vec::new();
    for host in [host].into_iter().chain(others.map(Box::as_ref)) {
        let now = InForce::of(host.store()).policy;
        let mut lines = listing::dropped(&now.gate, &goal.policy(host)?.gate);
        lines.retain(|line| !dropped.contains(line));
        dropped.extend(lines);
    }
    let (path, entries) = (host.store().policy(), dropped.join("; "));
    Ok((!dropped.is_empty()).then(|| t!("note-entries-dropped", file, path, entries)))
}

/// A policy for a project goes into the project. It is the person's too only if they have none.
fn share_policy(goal: &mut Goal, host: &dyn Host, project: &Path) -> Result<()> {
    let Some(source) = &goal.replayed else {
        return Ok(());
    };
    let path = project.join(FILE_NAME);
    let shared = edit::for_a_project(source);
    let existing = fs::read_text(&path)?;
    if existing.as_ref() != Some(source) && !(shared.is_empty() && existing.is_none()) {
        if existing.as_ref().is_some_and(|text| *text != shared) {
            goal.notes.push(t!("note-project-policy-replaced", path));
        }
        goal.project_policy = Some((path.clone(), shared));
    }
    let own = host.store().policy();
    if install::present_policy(host)?.is_none() {
        goal.notes.push(t!("note-own-policy-made", own));
        return Ok(());
    }
    (goal.replayed, goal.is_replayed_for_all) = (None, false);
    if goal.project_policy.is_some() || existing.is_none() {
        goal.notes.push(t!("note-own-policy-kept", own, path));
    }
    Ok(())
}

fn instructions_file(env: &Environment, given: &str, usual: Option<PathBuf>) -> Result<Setting> {
    let key = "guards.instructions_file";
    let path = match given {
        "off" => return Ok((key, None)),
        "auto" => usual.as_deref().unwrap_or(Path::new("AGENTS.md")),
        path => Path::new(path),
    };
    Ok((key, Some(env.absolute(path)?.display().to_string().into())))
}
