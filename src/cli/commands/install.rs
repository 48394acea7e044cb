//! `install`.

use std::path::{Path, PathBuf};

use crate::audit::Auditing;
use crate::cli::args::{Common, InstallOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, conclusion, findings, prompt, targets};
use crate::doctor::{self, Prover};
use crate::error::{AtPath, Error, Result};
use crate::host::{Adapter, Choice, Dialog, Host, HostSpec, registry};
use crate::i18n::{notice, t};
use crate::install::Goal;
use crate::policy::edit::Setting;
use crate::policy::{Policy, Setup};
use crate::sys::env::Environment;

pub fn run(common: &Common, options: &InstallOptions, output: &mut Output) -> AllWell {
    let mut common = Common {
        dry_run: common.dry_run || options.check,
        ..common.clone()
    };
    prompt::require_mandate(&common)?;
    let (mut goal, replayed) = starting_goal(&common)?;
    let adapter = host_of(&common, &replayed)?;
    common.of_hosts = common.of_hosts.replaying(&replayed);
    let common = &common;
    let host = &*targets::first_of(adapter, common)?;
    host.installation().enter()?;
    warn_of_ignored(common, options, host.spec(), output);
    complete(&mut goal, host, common, options, output)?;

    let changed = change::converge(common, output, host, goal.clone())?;
    if !changed {
        output.line(&t!("nothing-to-change"));
    }
    if common.dry_run {
        return Ok(!(changed && options.check));
    }
    // Without profiles, a workspace is first seen when a session starts in it.
    if changed && host.spec().abilities.has_profiles {
        let auditing = Auditing {
            host,
            policy: &goal.policy(host)?,
        };
        for workspace in host.workspaces(&goal.sites)? {
            // The first audit takes it instead.
            auditing
                .take_baseline(&workspace)
                .unwrap_or_else(|error| output.warn(&error.notice));
        }
    }
    output.raw("");
    let live: Option<Prover> = options.live.then_some(conclusion::prove);
    let diagnosis = doctor::examine(host, &goal.sites, None, live);
    findings::show(output, host, &diagnosis.findings, false);
    let live_command = host.installation().command_line("doctor --live");
    Ok(conclusion::conclude(
        output,
        &diagnosis.findings,
        false,
        &live_command,
    ))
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
    let answers = Policy::parse(&text, path)?.setup;
    goal.replayed = Some(text);
    Ok((goal, answers))
}

fn host_of(common: &Common, replayed: &Setup) -> Result<&'static Adapter> {
    match (targets::named_host(common)?, &replayed.host) {
        (Some(named), _) => Ok(named),
        (None, None) => Ok(registry::default()),
        (None, Some(id)) => registry::find(id).ok_or_else(|| {
            let known = registry::HOSTS.map(|adapter| adapter.spec.id).join(", ");
            Error::from(notice!("host-unknown", id = id, known = known))
        }),
    }
}

fn warn_of_ignored(common: &Common, options: &InstallOptions, host: &HostSpec, output: &Output) {
    let mut given = options.of_hosts.given();
    if common.accept_hooks {
        given.push("--accept-hooks");
    }
    let features = options
        .enable
        .iter()
        .filter(|feature| !(feature.works_on)(host));
    let of_other_hosts = given
        .into_iter()
        .filter(|option| !host.takes(option))
        .map(String::from);
    for option in of_other_hosts.chain(features.map(|feature| format!("--enable {}", feature.name)))
    {
        output.warn(&notice!("option-ignored", option = option, by = host.title));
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
    goal.settings.extend(
        options
            .enable
            .iter()
            .map(|feature| (feature.key, Some(feature.value(true)))),
    );
    goal.settings.extend(
        options
            .disable
            .iter()
            .map(|feature| (feature.key, Some(feature.value(false)))),
    );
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
    let choice = match host.chooser() {
        Some(chooser) => chooser.choose(&common.of_hosts, &options.of_hosts, &policy, dialog)?,
        None => Choice {
            sites: host.sites()?,
            ..Choice::default()
        },
    };
    goal.sites = choice.sites;
    goal.settings.extend(choice.settings);
    if let Some(given) = &options.of_hosts.instructions_file {
        goal.settings
            .push(instructions_file(&common.env, given, choice.memory_file)?);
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
