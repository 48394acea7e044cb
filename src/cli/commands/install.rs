//! `install`.

use std::path::{Path, PathBuf};

use toml_edit::Value;

use crate::audit::Auditing;
use crate::cli::args::{Common, Install};
use crate::cli::output::Output;
use crate::cli::{AllWell, change, findings, prompt, targets};
use crate::doctor;
use crate::error::{AtPath, Error, Result};
use crate::host::{Hermes, Host};
use crate::i18n::{notice, t};
use crate::install::Goal;
use crate::policy::edit::Setting;
use crate::policy::{HostKind, Policy, Scope, Setup};
use crate::sys::env;

pub fn run(common: &Common, options: &Install, output: &mut Output) -> AllWell {
    let common = &Common { dry_run: common.dry_run || options.check, ..common.clone() };
    prompt::require_mandate(common)?;
    let (mut goal, replayed) = starting_goal(common)?;
    goal.settings.extend(settings(options));
    let host: Box<dyn Host> = match targets::named_host(common)?.or(replayed.host).unwrap_or(HostKind::Hermes) {
        HostKind::Hermes => Box::new(for_hermes(common, options, &replayed, &mut goal)?),
        HostKind::Claude => {
            let scope = common
                .scope
                .or(common.destdir.as_ref().map(|_| Scope::Managed))
                .or(replayed.scope)
                .unwrap_or(Scope::User);
            let claude = targets::claude(common, Some(scope))?;
            targets::enter(&claude)?;
            goal.sites = vec![claude.site(scope)];
            // Installing into a second scope does not change which one is replayed.
            let scope_name = goal.policy(&claude)?.1.setup.scope.unwrap_or(scope).name();
            goal.settings.extend([("setup.host", Some("claude".into())), ("setup.scope", Some(scope_name.into()))]);
            goal.settings.extend(instructions_file(options, claude.memory_file(scope))?);
            Box::new(claude)
        }
    };
    let changed = change::converge(common, output, &*host, goal.clone())?;
    if !changed {
        output.line(&t!("nothing-to-change"));
    }
    if common.dry_run {
        return Ok(!(changed && options.check));
    }
    let (_, policy) = goal.policy(&*host)?;
    for site in goal.sites.iter().filter(|_| changed && host.kind() == HostKind::Hermes) {
        Auditing { host: &*host, policy: &policy }.take_baseline(site);
    }
    output.raw("");
    let diagnosis = doctor::examine(&*host, &goal.sites, None);
    findings::show(output, &*host, &diagnosis.findings, false);
    Ok(findings::conclude(output, &diagnosis.findings, false))
}

/// The goal that the common options give, and the answers in the file that `--config` names.
pub fn starting_goal(common: &Common) -> Result<(Goal, Setup)> {
    let replayed = common
        .config
        .as_ref()
        .map(|path| std::fs::read_to_string(path).at(path).map(|text| (text, path)))
        .transpose()?;
    let setup = replayed.as_ref().map(|(text, path)| Policy::parse(text, path)).transpose()?.unwrap_or_default().setup;
    let settings = Vec::from_iter(common.lang.map(|lang| ("lang", Some(lang.code().into()))));
    Ok((
        Goal { consent: common.accept_hooks, replayed: replayed.map(|(text, _)| text), settings, ..Goal::default() },
        setup,
    ))
}

fn settings(options: &Install) -> Vec<Setting> {
    let switches = [(&options.enable, true), (&options.disable, false)].into_iter();
    let switches =
        switches.flat_map(|(features, on)| features.iter().map(move |feature| (feature.key, Some(on.into()))));
    switches.chain(options.cooldown.as_deref().map(|cooldown| ("audit.cooldown", Some(cooldown.into())))).collect()
}

fn instructions_file(options: &Install, usual: PathBuf) -> Result<Option<Setting>> {
    let path = match options.instructions_file.as_deref() {
        None => return Ok(None),
        Some("off") => None,
        Some("auto") => Some(env::absolute(&usual)?),
        Some(path) => Some(env::absolute(Path::new(path))?),
    };
    Ok(Some(("guards.instructions_file", path.map(|path| Value::from(path.display().to_string())))))
}

fn for_hermes(common: &Common, options: &Install, replayed: &Setup, goal: &mut Goal) -> Result<Hermes> {
    let hermes = Hermes::locate(common.hermes_home.as_deref())?;
    targets::enter(&hermes)?;
    let text = |key, value: &Option<String>| value.as_deref().map(|value| (key, Some(Value::from(value))));
    goal.settings.extend(
        text("setup.auditor", &common.auditor).into_iter().chain(text("setup.model_from", &options.auditor_model_from)),
    );
    goal.settings.extend((options.plugin || options.no_plugin).then(|| ("setup.plugin", Some(options.plugin.into()))));
    goal.settings.extend(
        options.daily_audit.as_deref().map(|schedule| ("audit.daily", (schedule != "off").then(|| schedule.into()))),
    );
    goal.settings.extend(instructions_file(options, "AGENTS.md".into())?);

    let setup = goal.policy(&hermes)?.1.setup;
    goal.sites = match (&common.profiles[..], &replayed.profiles[..]) {
        _ if common.all_profiles => hermes.profile_names().into_iter().filter(|name| *name != setup.auditor).collect(),
        ([], []) => vec![hermes.active_profile()],
        ([], named) | (named, _) => named.to_vec(),
    };
    goal.sites.sort();
    goal.sites.dedup();
    goal.sites.iter().try_for_each(|name| hermes.require_profile(name, options.create_profile))?;
    options.auditor_model_from.iter().try_for_each(|name| hermes.require_profile(name, false))?;
    hermes.require_profile(&setup.auditor, true)?;
    if goal.sites.contains(&setup.auditor) {
        return Err(Error::usage(notice!("auditor-is-chosen", name = setup.auditor)));
    }

    let offer = hermes
        .foreign_backend(&setup.auditor)
        .filter(|_| !setup.local_auditor && !common.dry_run && prompt::is_possible(common));
    let ask = |backend: String| {
        prompt::confirm(&t!("ask-local-auditor", auditor = setup.auditor, backend = backend), Some(true))
    };
    if options.local_auditor || offer.map_or(Ok(false), ask)? {
        goal.settings.push(("setup.local_auditor", Some(true.into())));
    }
    Ok(hermes)
}
