//! The doctor's checks that are particular to Hermes.

mod auditor;
mod consent;
mod coverage;
mod daily;
mod entries;
mod events;
mod gateway;
mod paths;
mod plugin;
mod switches;

use std::path::PathBuf;
use std::time::Duration;

use super::Hermes;
use super::entries::{self as hooks, Entry, GATE, Hook};
use super::profile::{self, Profile};
use crate::edit::Document;
use crate::finding::{Check, Finding, Status};
use crate::host::survey::{CONFIG, HOST};
use crate::host::{GateHook, Host, SiteView, Survey};
use crate::i18n::notice;
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};
use crate::sys::env;
pub use switches::safe_mode_line;

pub const CHECKS: &[&Check] = &[
    &coverage::PLACEMENT,
    &coverage::UNPROTECTED,
    &consent::CONSENT,
    &switches::SAFE_MODE,
    &switches::AUTO_ACCEPT,
    &auditor::BACKEND,
    &auditor::SKILL,
    &auditor::RECURSION,
    &auditor::MODEL,
    &daily::DAILY,
    &gateway::GATEWAY,
    &gateway::MULTIPLEX,
    &plugin::PLUGIN,
    &plugin::SURFACES,
];

/// A profile whose config parses.
pub struct Subject<'a> {
    hermes: &'a Hermes,
    policy: &'a Policy,
    receipt: &'a Receipt,
    profile: Profile,
    role: Role,
    config: Document,
    /// The entries that Hermes would register.
    entries: Vec<Entry>,
    version: Option<&'a str>,
}

const OF_EVERY_PROFILE: [fn(&Subject) -> Vec<Finding>; 7] =
    [events::check, entries::check, paths::check, consent::check, switches::check, plugin::check, gateway::check];

/// A profile's entries, after an administrator's lists have replaced its own.
pub fn effective_entries(config: &Document) -> Vec<Entry> {
    let Ok(overlay) = profile::read_config(&profile::overlay_path()) else { return hooks::all(config) };
    let replaced = overlay.keys(&["hooks"]);
    hooks::all(config)
        .into_iter()
        .filter(|entry| !replaced.contains(&entry.event))
        .chain(hooks::all(&overlay))
        .collect()
}

/// Our gate or, failing that, a hand-made one under another name: a script that can answer "block".
pub fn gate_among(entries: &[Entry]) -> Option<&Entry> {
    let can_block =
        |entry: &&Entry| std::fs::read_to_string(script_path(entry)).is_ok_and(|script| script.contains("block"));
    entries
        .iter()
        .find(|entry| entry.is(&GATE))
        .or_else(|| entries.iter().filter(|entry| entry.event == GATE.event).find(can_block))
}

fn script_path(entry: &Entry) -> PathBuf {
    let script = PathBuf::from(hooks::script_of(&entry.command).replace("$HOME", "~"));
    env::with_home(&script).unwrap_or(script)
}

impl Subject<'_> {
    fn name(&self) -> &str {
        &self.profile.name
    }

    fn is_installed(&self) -> bool {
        self.receipt.sites.contains_key(self.name())
    }

    fn gate(&self) -> Option<&Entry> {
        gate_among(&self.entries).filter(|gate| gate.is_ours() || !self.is_installed())
    }

    /// The entry that does a hook's job.
    fn entry_for(&self, hook: &Hook) -> Option<&Entry> {
        if *hook == GATE { self.gate() } else { self.entries.iter().find(|entry| entry.is(hook)) }
    }

    /// The hooks that this profile should have, each with its entry if it has one.
    fn hooks(&self) -> Vec<(&'static Hook, Option<&Entry>)> {
        hooks::hooks_for(self.role, self.policy).into_iter().map(|hook| (hook, self.entry_for(hook))).collect()
    }

    fn place_of(&self, entry: &Entry) -> String {
        format!("{}:{}", self.profile.config_path().display(), entry.line(&self.config))
    }

    fn fix_command(&self) -> String {
        format!("iris-setup doctor --fix -p {}{}", self.name(), self.hermes.flags())
    }

    fn view(&self) -> SiteView {
        let runnable = |entry: &&Entry| {
            consent::is_in_force(self, entry) && paths::fault(entry).is_none_or(|fault| fault.runs_anyway)
        };
        let gate = self.gate().filter(runnable).map(|entry| {
            let mut argv = hooks::words(&entry.command);
            if argv.first().is_some_and(|program| program.starts_with('~')) {
                argv[0] = script_path(entry).display().to_string();
            }
            GateHook {
                argv,
                script: script_path(entry),
                timeout: Duration::from_secs(entry.value["timeout"].as_u64().unwrap_or(60).clamp(1, 300)),
            }
        });
        let registered: Vec<_> = self.hooks().into_iter().filter_map(|(hook, entry)| Some((hook, entry?))).collect();
        let program = |(_, entry): &(_, &Entry)| {
            (script_path(entry), hooks::words(&entry.command).first() == Some(&hooks::script_of(&entry.command)))
        };
        SiteView {
            name: self.name().to_owned(),
            role: self.role,
            gate,
            programs: registered.iter().map(program).filter(|(path, _)| path.is_absolute()).collect(),
            heartbeats: registered
                .iter()
                .filter(|_| self.is_installed())
                .map(|(hook, _)| (hook.name, hook.event))
                .collect(),
        }
    }
}

pub fn survey(hermes: &Hermes, chosen: &[String], policy: &Policy, receipt: &Receipt) -> Survey {
    let program = hermes.program(receipt);
    let version = program.as_ref().and_then(|program| hermes.version(program));
    let mut survey = Survey::default();
    survey.findings.push(match (&program, &version) {
        (None, _) => HOST.warn("", notice!("hermes-missing")),
        (Some(program), None) => {
            HOST.finding(Status::Unknown, "", notice!("host-version-unknown", program = program.display()))
        }
        (_, Some(version)) => HOST.finding(Status::Ok, "", notice!("host-version", host = "Hermes", version = version)),
    });
    let (mut unprotected, mut auditor_subject) = (Vec::new(), None);
    let auditor = &policy.setup.auditor;
    for name in
        hermes.profile_names().into_iter().filter(|name| chosen.is_empty() || chosen.contains(name) || name == auditor)
    {
        let (profile, role) = (hermes.profile(&name), if name == *auditor { Role::Auditor } else { Role::Protected });
        let config = match profile.config() {
            Ok(config) => config,
            Err(error) => {
                // Every other finding for this profile would be an echo.
                let concerns_us =
                    receipt.sites.contains_key(&name) || receipt.sites.is_empty() || chosen.contains(&name);
                survey.findings.push(CONFIG.finding(
                    if concerns_us { Status::Fail } else { Status::Warn },
                    &name,
                    error.notice,
                ));
                continue;
            }
        };
        let entries = effective_entries(&config);
        let subject = Subject { hermes, policy, receipt, profile, role, config, entries, version: version.as_deref() };
        let has_hooks = subject.gate().is_some() || hooks::all(&subject.config).iter().any(Entry::is_ours);
        if role == Role::Auditor {
            auditor_subject = Some(subject);
        } else if has_hooks || receipt.sites.get(&name) == Some(&Role::Protected) {
            examine(&subject, &mut survey);
        } else {
            unprotected.push(name);
        }
    }
    let misplaced = coverage::check(hermes, chosen, &unprotected, auditor_subject.as_ref(), &mut survey);
    let audits = |site: &SiteView| {
        !receipt.sites.is_empty() || site.programs.iter().any(|(path, _)| path.ends_with(hooks::AUDIT.script))
    };
    if !misplaced && (survey.sites.iter().any(audits) || chosen.contains(auditor)) {
        match &auditor_subject {
            Some(subject) => {
                // The guide puts no gate on the auditor.
                if subject.is_installed() {
                    examine(subject, &mut survey);
                }
                survey.findings.extend([auditor::check(subject), daily::check(subject)].concat());
            }
            None => survey.findings.extend(auditor::check_exists(hermes, auditor)),
        }
    }
    survey
}

fn examine(subject: &Subject, survey: &mut Survey) {
    survey.findings.push(CONFIG.ok(subject.name()));
    survey.findings.extend(OF_EVERY_PROFILE.iter().flat_map(|check| check(subject)));
    survey.sites.push(subject.view());
}
