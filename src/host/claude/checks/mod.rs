//! The doctor's checks that are particular to Claude Code.

mod entries;
mod loading;
mod neighbours;
mod switches;
mod version;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Claude;
use super::entries::{self as hooks, Entry, GATE};
use super::scope::read_settings;
use crate::edit::Document;
use crate::finding::{Check, Finding};
use crate::host::survey::{CONFIG, ENTRIES};
use crate::host::{GateHook, Host, SiteView, Survey};
use crate::i18n::notice;
use crate::policy::{Policy, Scope};
use crate::receipt::{Receipt, Role};
pub use switches::disabling_setting;

pub const CHECKS: &[&Check] =
    &[&switches::DISABLED, &switches::MANAGED_ONLY, &neighbours::TWICE, &neighbours::REWRITERS, &version::TOO_OLD];

/// A scope whose settings file Claude Code would load.
pub struct Subject<'a> {
    claude: &'a Claude,
    policy: &'a Policy,
    site: &'a str,
    settings: Document,
    version: Option<&'a str>,
}

const OF_EVERY_SCOPE: [fn(&Subject) -> Vec<Finding>; 4] =
    [entries::check, switches::check, neighbours::check, version::check];

/// The project whose sessions a site is for.
fn project_of<'a>(claude: &'a Claude, site: &'a str) -> &'a Path {
    site.split_once(' ').map_or(&claude.project, |(_, directory)| Path::new(directory))
}

/// The settings that a session for this site loads, weakest first, and whether each is managed.
fn loaded(claude: &Claude, site: &str) -> Vec<(PathBuf, bool, Document)> {
    let files = claude.settings_in_force(project_of(claude, site)).into_iter();
    files.filter_map(|(path, managed)| read_settings(&path).ok().map(|settings| (path, managed, settings))).collect()
}

impl Subject<'_> {
    fn ours(&self, event: &str) -> Vec<Entry> {
        hooks::all(&self.settings)
            .into_iter()
            .filter(|entry| entry.event == event && entry.hook().as_deref() == Some(event))
            .collect()
    }

    fn place_of(&self, entry: &Entry) -> String {
        format!("{}:{}", self.claude.settings_path(self.site).display(), entry.line(&self.settings))
    }

    fn fix_command(&self) -> String {
        format!("iris-setup doctor --fix{}", self.claude.flags())
    }

    /// Where a program that the settings name is now, which for a staged image is not where they say.
    fn located(&self, text: &str) -> String {
        text.replace(&self.claude.registered_binary(), &self.claude.store.binary().to_string_lossy())
    }

    fn view(&self) -> SiteView {
        let program = |entry: &Entry| PathBuf::from(self.located(&entry.words()[0]));
        let gate = self.ours(GATE).first().filter(|entry| program(entry).is_absolute()).map(|entry| GateHook {
            argv: match entry.value["args"].is_array() {
                true => entry.words().iter().map(|word| self.located(word)).collect(),
                false => vec!["/bin/sh".into(), "-c".into(), self.located(entry.command())],
            },
            script: program(entry),
            timeout: Duration::from_secs(entry.value["timeout"].as_u64().unwrap_or(600)),
        });
        let programs = hooks::events()
            .flat_map(|event| self.ours(event))
            .map(|entry| (program(&entry), true))
            .filter(|(path, _)| path.is_absolute());
        let heartbeats = [GATE, "PostToolUse", "UserPromptSubmit", "SubagentStop"].map(|event| (event, event)).into();
        SiteView { name: self.site.to_owned(), role: Role::Protected, gate, programs: programs.collect(), heartbeats }
    }
}

pub fn survey(claude: &Claude, chosen: &[String], policy: &Policy, receipt: &Receipt) -> Survey {
    let mut sites = chosen.to_vec();
    if sites.is_empty() {
        // A project that has been deleted has taken its settings with it.
        sites.extend(receipt.sites.keys().filter(|site| project_of(claude, site).is_dir()).cloned());
        sites.extend(claude.sites_with_hooks(policy).into_iter().filter(|site| !receipt.sites.contains_key(site)));
    }
    if sites.is_empty() {
        sites.extend(claude.own_sites().into_iter().take(1));
    }
    let version = claude.version(receipt);
    let mut survey =
        Survey { findings: vec![version::presence(claude, receipt, version.as_deref())], sites: Vec::new() };
    for site in &sites {
        let settings = match claude.settings(site) {
            Ok(settings) => settings,
            Err(error) => {
                survey.findings.push(CONFIG.fail(site, error.notice));
                continue;
            }
        };
        if !receipt.sites.contains_key(site) && !hooks::all(&settings).iter().any(Entry::is_ours) {
            let scope = Scope::ALL.into_iter().find(|scope| site.starts_with(scope.name())).unwrap_or(Scope::User);
            let command = format!("iris-setup install --host claude --scope {}", scope.name());
            survey.findings.push(
                ENTRIES
                    .fail(
                        site,
                        notice!("not-installed", path = claude.settings_path(site).display(), command = command),
                    )
                    .manual(),
            );
            continue;
        }
        let subject = Subject { claude, policy, site, settings, version: version.as_deref() };
        if let Some(dropped) = loading::check(&subject, receipt) {
            survey.findings.push(dropped);
            continue;
        }
        survey.findings.push(CONFIG.ok(site));
        survey.findings.extend(OF_EVERY_SCOPE.iter().flat_map(|check| check(&subject)));
        survey.sites.push(subject.view());
    }
    // Another file that is dropped does not stop our hooks; a managed one stops Claude Code itself.
    for (path, managed) in claude
        .settings_in_force(&claude.project)
        .into_iter()
        .filter(|(path, _)| sites.iter().all(|site| claude.settings_path(site) != *path))
    {
        survey.findings.extend(
            read_settings(&path)
                .err()
                .map(|error| if managed { CONFIG.fail("", error.notice) } else { CONFIG.warn("", error.notice) }),
        );
    }
    survey
}
