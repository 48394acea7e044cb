//! What an installation on Hermes consists of.

use std::path::Path;
use std::time::SystemTime;

use serde_json::json;

use super::auditor::{self, ConfigValues};
use super::consent::{self, Allowlist, Approval, Consent};
use super::daily;
use super::examined::replaced_list;
use super::hand_made;
use super::hooks::{self, LAUNCHERS, Launcher};
use super::profile::{Hermes, PLUGIN, Profile};
use super::roster;
use super::spec::SPEC;
use super::variables::Variables;
use crate::assets;
use crate::edit::{Document, Format, Refusal};
use crate::error::{Error, Result};
use crate::host::config::registrar::Registration;
use crate::host::config::wanted::{
    Addition, Edit, Footprint, InstallRun, OwnFile, Request, SharedFile, Shown, Unapproved, Wanted,
    WantedEntry, editing, merging,
};
use crate::i18n::{notice, t};
use crate::receipt::Role;
use crate::site::Site;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::text;

/// Any other value among copied model settings may be a credential.
const HARMLESS_SETTINGS: &[&str] = &[
    "command",
    "matcher",
    "timeout",
    "fail_closed",
    PLUGIN,
    "backend",
    "env_type",
    "default",
    "provider",
];

pub fn of(hermes: &Hermes, request: &Request, run: InstallRun) -> Result<Wanted> {
    let auditor = Site(request.policy.setup.auditor.clone());
    hermes.require_profile(&auditor.0, true)?;
    if request.receipt.sites.get(&auditor) == Some(&Role::Protected) {
        return Err(Error::usage(notice!("auditor-is-chosen", name = auditor)));
    }
    let mut wanted = Wanted {
        files: scripts(hermes.root()),
        ..Wanted::default()
    };
    let protected = request.sites.iter().filter(|site| **site != auditor);
    for site in protected.chain([&auditor]) {
        add_profile(hermes, &hermes.profile(&site.0), request, run, &mut wanted)?;
    }
    for (site, role) in &request.receipt.sites {
        let is_former = *role == Role::Auditor || hermes.profile(&site.0).is_gone();
        if is_former && !wanted.sites.contains_key(site) {
            wanted.retired.push(site.clone());
        }
    }
    let mut left_out = hermes.profile_names()?;
    left_out.retain(|name| {
        let profile = hermes.profile(name);
        let is_covered = wanted.sites.contains_key(&profile.site())
            || request.receipt.sites.contains_key(&profile.site());
        !is_covered && hermes.has_our_entries(&profile)
    });
    if !left_out.is_empty() {
        let profiles = text::clip(&left_out.join(", "), 200);
        wanted.notes.push(t!("note-left-out", profiles));
    }
    Ok(wanted)
}

pub fn footprint(hermes: &Hermes, request: &Request) -> Result<Footprint> {
    let mut footprint = Footprint {
        files: scripts(hermes.root()),
        ..Footprint::default()
    };
    for site in request.sites {
        let profile = &hermes.profile(&site.0);
        footprint.shared.push(consent::shared_file(profile));
        if request.policy.setup.plugin {
            footprint.files.extend(plugin_files(profile));
        }
        if profile.role(request.policy) == Role::Auditor
            || request.receipt.sites.get(site) == Some(&Role::Auditor)
        {
            let skill = auditor::skill_file(hermes, profile, request.receipt)?;
            footprint.files.extend(skill);
            footprint.shared.push(auditor::gitignore_file(profile));
            footprint.shared.push(auditor::dotenv_file(profile));
            let unschedule = daily::commands(hermes, profile, request.presence, None)?;
            footprint.commands.extend(unschedule);
        }
        footprint.shared.push(config_file(hermes, profile));
    }
    Ok(footprint)
}

fn scripts(root: &Path) -> Vec<OwnFile> {
    let launchers =
        LAUNCHERS.map(|launcher| OwnFile::text(launcher.path(root), None, launcher.source));
    let worker = root.join("scripts").join(hooks::WORKER);
    let worker = OwnFile::text(worker, None, assets::WORKER_LAUNCHER);
    launchers.into_iter().chain([worker]).collect()
}

fn plugin_files(profile: &Profile) -> impl Iterator<Item = OwnFile> {
    assets::PLUGIN.iter().map(|(name, text)| {
        let path = profile.plugin_directory().join(name);
        OwnFile::text(path, Some(profile.site()), text)
    })
}

fn add_profile(
    hermes: &Hermes,
    profile: &Profile,
    request: &Request,
    run: InstallRun,
    wanted: &mut Wanted,
) -> Result<()> {
    let policy = request.policy;
    let role = profile.role(policy);
    wanted.sites.insert(profile.site(), role);
    wanted.directories.push(profile.directory.clone());
    let run = InstallRun {
        consent: run.consent || roster::inherits_consent(hermes, profile, policy, request.receipt),
        ..run
    };
    add_consent(hermes.root(), profile, request, run, wanted)?;
    if !run.consent && hand_made::would_be_silenced(hermes, profile, request) {
        wanted.endangered.push(profile.site());
    }

    // Hermes asks no consent for a plugin, so we do.
    let code = profile.plugin_directory().join("__init__.py");
    let is_agreed = run.consent || request.receipt.written(hermes.root(), &code).is_some();
    let mut config = OurConfig {
        entries: hooks::entries(hermes.root(), role, policy),
        plugin: policy.setup.plugin && is_agreed,
        values: Vec::new(),
    };
    // Taken before any values are set, since those may be credentials.
    let snippet = config.clone().into_edit(profile, &hermes.installation.env)("").ok();
    if config.plugin {
        wanted.files.extend(plugin_files(profile));
    } else if policy.setup.plugin {
        let command = format!("plugin: plugins/{PLUGIN}/__init__.py");
        wanted.needs_consent.push(Unapproved {
            command,
            job: "plugin",
        });
    }
    if role == Role::Auditor {
        config.values = auditor::add(hermes, profile, request, wanted)?;
        let schedule = policy.audit.daily.as_deref();
        let commands = daily::commands(hermes, profile, request.presence, schedule)?;
        wanted.commands.extend(commands);
    }

    refuse_overlay(hermes, &config).map_err(|error| error.with_snippet(snippet.clone()))?;
    let mut file = config_file(hermes, profile);
    if config.values.iter().any(|(path, _)| path[0] != "terminal") {
        file.shown = Shown::ValuesOf(HARMLESS_SETTINGS);
        file.gets_credentials = true;
    }
    wanted.additions.push(Addition {
        file,
        snippet,
        add: unless_managed(hermes, profile, config),
    });
    Ok(())
}

fn add_consent(
    root: &Path,
    profile: &Profile,
    request: &Request,
    run: InstallRun,
    wanted: &mut Wanted,
) -> Result<()> {
    let allowlist = Allowlist::of(profile)?;
    let mut approvals = Vec::new();
    for launcher in hooks::launchers_for(profile.role(request.policy), request.policy) {
        let event = launcher.hook.event;
        let command = launcher.command(root);
        if !allowlist.approves(event, &command) {
            wanted
                .needs_consent
                .push(Unapproved::to(launcher.hook, &command));
        }
        approvals.push(Approval {
            event,
            command,
            modified: modified(root, launcher, run.now)?,
        });
    }
    let consent = if run.consent {
        Consent::Grant
    } else if request.receipt.sites.contains_key(&profile.site()) {
        Consent::Refresh
    } else {
        Consent::None
    };
    let addition = consent::addition(profile, approvals, consent, run.now);
    wanted.additions.push(addition);
    Ok(())
}

/// The modification time that a launcher will have once the plan is applied.
fn modified(root: &Path, launcher: &Launcher, now: SystemTime) -> Result<SystemTime> {
    let path = launcher.path(root);
    if !fs::holds(&path, launcher.source.as_bytes())? {
        return Ok(now);
    }
    let modified = fs::Attributes::of(&path).and_then(|it| it.modified);
    Ok(modified.unwrap_or(now))
}

/// An administrator's list for an event replaces the user's, and ours with it.
fn refuse_overlay(hermes: &Hermes, config: &OurConfig) -> Result<()> {
    // Hermes ignores one that does not load, and the doctor names it.
    let Ok(overlay) = Variables::of_shell(hermes).overlay(hermes) else {
        return Ok(());
    };
    for (hook, _) in &config.entries {
        let is_ours = |entry: &Registration| entry.event == hook.event && entry.is_ours();
        if !overlay.entries.iter().any(is_ours)
            && let Some(notice) = replaced_list(&overlay, hook.event)
        {
            return Err(notice.into());
        }
    }
    Ok(())
}

fn config_file(hermes: &Hermes, profile: &Profile) -> SharedFile {
    let path = profile.config_path();
    let env = hermes.installation.env.clone();
    let give_back = merging(&path, Format::Yaml, move |config, original| {
        let entries = SPEC.registrar.entries(original, &env);
        let mut ours = entries.iter().filter(|entry| entry.is_ours());
        ours.try_for_each(|entry| SPEC.registrar.add(config, &entry.event, &entry.value))
    });
    let strip = unless_managed(hermes, profile, OurConfig::default());
    SharedFile {
        give_back: Some(give_back),
        ..SharedFile::new(path, Some(profile.site()), strip)
    }
}

/// A managed config that is already as wanted needs no edit, and is no obstacle.
fn unless_managed(hermes: &Hermes, profile: &Profile, config: OurConfig) -> Edit {
    let edit = config.into_edit(profile, &hermes.installation.env);
    let Some(marker) = hermes.manager_of(profile) else {
        return edit;
    };
    let refusal = notice!("managed-profile", path = profile.config_path(), marker);
    Box::new(move |text| {
        if edit(text)? == text {
            Ok(text.to_owned())
        } else {
            Err(refusal.clone().into())
        }
    })
}

/// Our part of a profile's `config.yaml`.
#[derive(Clone, Default)]
struct OurConfig {
    entries: Vec<WantedEntry>,
    plugin: bool,
    values: ConfigValues,
}

impl OurConfig {
    fn into_edit(self, profile: &Profile, env: &Environment) -> Edit {
        let env = env.clone();
        editing(&profile.config_path(), Format::Yaml, move |config| {
            self.apply(config, &env)
        })
    }

    fn apply(&self, config: &mut Document, env: &Environment) -> Result<(), Refusal> {
        for (path, value) in &self.values {
            config.set(path, value)?;
        }
        SPEC.registrar.converge(config, env, &self.entries)?;
        let position = |config: &Document, list| {
            let names = config.items(&["plugins", list]);
            names.iter().position(|name| name == PLUGIN)
        };
        if self.plugin && position(config, "enabled").is_none() {
            config.append(&["plugins", "enabled"], &json!(PLUGIN))?;
        }
        let unwanted_in = if self.plugin { "disabled" } else { "enabled" };
        match position(config, unwanted_in) {
            Some(index) => config.remove(&["plugins", unwanted_in, &index.to_string()]),
            None => Ok(()),
        }
    }
}
