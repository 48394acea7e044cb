//! What an installation on Hermes consists of.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::consent::{self, Approval, Mandate};
use super::entries::{self, HOOKS, Hook, WORKER_SCRIPT};
use super::profile::{self, Profile};
use super::{Hermes, auditor, daily};
use crate::assets;
use crate::edit::{Document, Format, Refusal};
use crate::error::{Error, Result};
use crate::host::wanted::{Edit, editing};
use crate::host::{Host, OwnFile, Request, SharedFile, Shown, Wanted};
use crate::i18n::{notice, t};
use crate::receipt::Role;
use crate::sys::fs;
use crate::text;

pub const PLUGIN: &str = "iris-guard";
/// Any other value among copied model settings may be a credential.
const HARMLESS_SETTINGS: &[&str] =
    &["command", "matcher", "timeout", "fail_closed", PLUGIN, "backend", "env_type", "default", "provider"];

pub fn of(hermes: &Hermes, request: &Request) -> Result<Wanted> {
    let scripts = hermes.root.join("scripts");
    let mut wanted = Wanted { host_program: hermes.program(request.receipt), ..Wanted::default() };
    wanted.files.extend(HOOKS.map(|hook| OwnFile::text(hook.path(&hermes.root), None, hook.source)));
    wanted.files.push(OwnFile::text(scripts.join(WORKER_SCRIPT), None, assets::WORKER_LAUNCHER));
    let auditor = &request.policy.setup.auditor;
    if !request.removing {
        hermes.require_profile(auditor, true)?;
        if request.receipt.protected().any(|name| name == auditor) {
            return Err(Error::usage(notice!("auditor-is-chosen", name = auditor)));
        }
    }
    let role_of = |name: &String| if name == auditor { Role::Auditor } else { Role::Protected };
    wanted.sites = request.sites.iter().map(|name| (name.clone(), role_of(name))).collect();
    if !request.removing && !request.sites.contains(auditor) {
        wanted.sites.push((auditor.clone(), Role::Auditor));
    }
    for (name, role) in wanted.sites.clone() {
        add_profile(hermes, &hermes.profile(&name), role, request, &mut wanted)?;
    }
    if !request.removing {
        retire_former_sites(hermes, request, &mut wanted)?;
        wanted.notes.extend(left_out_note(hermes, request));
    }
    Ok(wanted)
}

/// A former auditor, and a profile that has been deleted.
fn retire_former_sites(hermes: &Hermes, request: &Request, wanted: &mut Wanted) -> Result<()> {
    for (name, role) in &request.receipt.sites {
        let is_wanted = wanted.sites.iter().any(|(site, _)| site == name);
        if !is_wanted && (*role == Role::Auditor || hermes.is_gone(name)) {
            let mut retired = Wanted { host_program: wanted.host_program.clone(), ..Wanted::default() };
            add_profile(hermes, &hermes.profile(name), *role, &Request { removing: true, ..*request }, &mut retired)?;
            wanted.commands.extend(retired.commands);
            wanted.retired.insert(name.clone(), retired.edits);
        }
    }
    Ok(())
}

fn left_out_note(hermes: &Hermes, request: &Request) -> Option<String> {
    let is_covered = |name: &String| {
        *name == request.policy.setup.auditor
            || request.sites.contains(name)
            || request.receipt.sites.contains_key(name)
    };
    let mut left_out = hermes.profile_names();
    left_out.retain(|name| !is_covered(name) && hermes.has_our_hooks(name));
    (!left_out.is_empty()).then(|| t!("note-left-out", profiles = text::clip(&left_out.join(", "), 200)))
}

fn add_profile(hermes: &Hermes, profile: &Profile, role: Role, request: &Request, wanted: &mut Wanted) -> Result<()> {
    let (root, policy) = (&hermes.root, request.policy);
    let hooks = entries::hooks_for(role, policy);
    let mandate = match request.receipt.sites.contains_key(&profile.name) {
        _ if request.consent => Mandate::Grant,
        true => Mandate::Refresh,
        false => Mandate::None,
    };
    let unapproved = hooks.iter().filter(|hook| !consent::is_given(profile, hook.event, &hook.command(root)));
    wanted.needs_consent.extend(unapproved.map(|hook| format!("{}: {}", hook.event, hook.command(root))));
    let approvals = hooks.iter().map(|hook| Approval {
        event: hook.event,
        command: hook.command(root),
        modified: modified(hermes, hook, request.now),
    });
    wanted.edits.push(consent::shared_file(profile, approvals.collect(), mandate, request.now));

    // Hermes asks no consent for a plugin, so we do.
    let code = profile.plugin_directory().join("__init__.py");
    let plugin_agreed = request.consent || request.receipt.written(root, &code).is_some();
    if policy.setup.plugin && plugin_agreed {
        wanted.files.push(OwnFile::text(
            code.with_file_name("plugin.yaml"),
            Some(&profile.name),
            assets::PLUGIN_MANIFEST,
        ));
        wanted.files.push(OwnFile::text(code, Some(&profile.name), assets::PLUGIN_CODE));
    } else if policy.setup.plugin {
        wanted.needs_consent.push(format!("plugin: plugins/{PLUGIN}/__init__.py"));
    }

    let settings = if role == Role::Auditor { auditor::add(hermes, profile, request, wanted)? } else { Vec::new() };
    if role == Role::Auditor || request.removing {
        daily::add(hermes, profile, request, wanted);
    }
    let entries = hooks.iter().map(|hook| (hook.event, hook.entry(root, role, policy))).collect();
    let config = Config { entries, plugin: policy.setup.plugin && plugin_agreed, settings };
    if !request.removing {
        refuse_overlay(&config)?;
        wanted.directories.push(profile.directory.clone());
    }
    wanted.edits.push(config.shared_file(profile));
    Ok(())
}

/// The modification time that a launcher will have once the plan is applied.
fn modified(hermes: &Hermes, hook: &Hook, now: SystemTime) -> SystemTime {
    let path = hook.path(&hermes.root);
    let current = fs::read(&path).ok().flatten().is_some_and(|bytes| bytes == hook.source.as_bytes());
    fs::Attributes::of(&path).and_then(|attributes| attributes.modified).filter(|_| current).unwrap_or(now)
}

/// An administrator's list for an event replaces the user's, and ours with it.
fn refuse_overlay(config: &Config) -> Result<()> {
    let path = profile::overlay_path();
    let Ok(overlay) = profile::read_config(&path) else { return Ok(()) };
    let has_ours = |event: &str| entries::all(&overlay).iter().any(|entry| entry.event == event && entry.is_ours());
    match config
        .entries
        .iter()
        .find(|(event, _)| overlay.keys(&["hooks"]).contains(&event.to_string()) && !has_ours(event))
    {
        Some((event, _)) => {
            let notice = notice!(
                "managed-overlay",
                path = path.display(),
                line = overlay.line(&["hooks", event]),
                event = event
            );
            Err(Error::from(notice).with_snippet(Some(config.snippet())))
        }
        None => Ok(()),
    }
}

/// Our part of a profile's `config.yaml`.
#[derive(Default)]
struct Config {
    entries: Vec<(&'static str, Value)>,
    plugin: bool,
    /// Other values to set, each at a path.
    settings: Vec<(Vec<&'static str>, Value)>,
}

impl Config {
    fn apply(&self, config: &mut Document) -> std::result::Result<(), Refusal> {
        self.settings.iter().try_for_each(|(path, value)| config.set(path, value))?;
        entries::converge(config, &self.entries)?;
        let position =
            |config: &Document, list| config.items(&["plugins", list]).iter().position(|name| name == PLUGIN);
        let unwanted_in = if self.plugin { "disabled" } else { "enabled" };
        if self.plugin && position(config, "enabled").is_none() {
            config.append(&["plugins", "enabled"], &json!(PLUGIN))?;
        }
        position(config, unwanted_in)
            .map_or(Ok(()), |index| config.remove(&["plugins", unwanted_in, &index.to_string()]))
    }

    fn snippet(&self) -> String {
        let ours = Config { entries: self.entries.clone(), plugin: self.plugin, settings: Vec::new() };
        Document::parse(Format::Yaml, "")
            .and_then(|mut empty| ours.apply(&mut empty).map(|()| empty.text()))
            .unwrap_or_default()
    }

    fn shared_file(self, profile: &Profile) -> SharedFile {
        let (path, snippet) = (profile.config_path(), Some(self.snippet()));
        // A managed config that already has our entries needs no edit, and is no obstacle.
        let unless_managed = |edit: Edit| -> Edit {
            let (path, marker) = (path.clone(), profile.managed_by());
            Box::new(move |text| match (edit(text)?, &marker) {
                (edited, Some(marker)) if edited != text => {
                    Err(notice!("managed-profile", path = path.display(), marker = marker).into())
                }
                (edited, _) => Ok(edited),
            })
        };
        let copies_model = self.settings.iter().any(|(path, _)| path[0] != "terminal");
        let shown = if copies_model { Shown::ValuesOf(HARMLESS_SETTINGS) } else { Shown::All };
        let strip = editing(&path, Format::Yaml, |config| Config::default().apply(config));
        let add = unless_managed(editing(&path, Format::Yaml, move |config| self.apply(config)));
        SharedFile {
            strip: unless_managed(strip),
            snippet,
            shown,
            ..SharedFile::new(path.clone(), Some(&profile.name), add)
        }
    }
}
