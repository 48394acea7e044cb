//! A profile as Hermes would load it.

use super::consent::Allowlist;
use super::entries::script_of;
use super::hooks::{self, GATE};
use super::profile::{Hermes, Profile};
use super::spec::SPEC;
use super::variables::Variables;
use crate::error::Result;
use crate::host::config::registered::Registered;
use crate::host::config::registrar::{Registration, is_on};
use crate::host::config::survey::{GateHook, SiteView};
use crate::host::config::wanted::Request;
use crate::host::spec::HookSpec;
use crate::i18n::{Notice, notice};
use crate::receipt::Role;
use crate::sys::fs;

/// A profile whose config parses.
pub struct Examined<'a> {
    pub hermes: &'a Hermes,
    pub request: &'a Request<'a>,
    pub profile: Profile,
    pub registered: Registered,
    pub allowlist: Result<Allowlist>,
}

/// A script that is not named by an absolute path.
pub struct PathFlaw {
    pub word: String,
    /// It works as long as `HOME` is what it is now, which in a container or service it often is
    /// not.
    pub runs_anyway: bool,
}

impl PathFlaw {
    pub fn of(entry: &Registration) -> Option<PathFlaw> {
        let word = script_of(entry.value["command"].as_str()?);
        let is_program_on_path = !word.contains(['/', '.']);
        if word.starts_with('/') || is_program_on_path {
            return None;
        }
        let runs_anyway = script_of(&entry.command).starts_with('/')
            || (word.starts_with('~') && !entry.is_interpreted);
        Some(PathFlaw { word, runs_anyway })
    }
}

/// The administrator's config for a profile, whose `.env` may say where that is.
pub fn overlay_of(hermes: &Hermes, profile: &Profile) -> Result<Registered> {
    Variables::as_far_as_readable(hermes, profile).overlay(hermes)
}

/// Says where the administrator's config has a list for this event, if it has one.
pub fn replaced_list(overlay: &Registered, event: &str) -> Option<Notice> {
    let is_replaced = overlay.config.keys(&["hooks"]).contains(&event.into());
    let line = is_replaced.then(|| overlay.config.line(&["hooks", event]))?;
    Some(notice!("managed-overlay", path = overlay.path, line, event))
}

/// A profile's entries, after an administrator's lists have replaced its own.
fn in_force(hermes: &Hermes, profile: &Profile) -> Result<Registered> {
    let mut registered = hermes.registered(profile)?;
    if let Ok(overlay) = overlay_of(hermes, profile) {
        let replaced = overlay.config.keys(&["hooks"]);
        let entries = &mut registered.entries;
        entries.retain(|entry| !replaced.contains(&entry.event));
        entries.extend(overlay.entries);
    }
    Ok(registered)
}

impl<'a> Examined<'a> {
    pub fn read(
        hermes: &'a Hermes,
        request: &'a Request,
        profile: Profile,
    ) -> Result<Examined<'a>> {
        let registered = in_force(hermes, &profile)?;
        Ok(Examined {
            hermes,
            request,
            allowlist: Allowlist::of(&profile),
            profile,
            registered,
        })
    }

    pub fn role(&self) -> Role {
        self.profile.role(self.request.policy)
    }

    pub fn is_installed(&self) -> bool {
        let recorded = &self.request.receipt.sites;
        recorded.contains_key(&self.registered.site)
    }

    pub fn command_line(&self, words: &str) -> String {
        self.hermes.installation.command_line(words)
    }

    /// True also if an administrator's lists have replaced the profile's hooks.
    pub fn has_hooks(&self) -> bool {
        let env = &self.hermes.installation.env;
        let own = SPEC.registrar.entries(&self.registered.config, env);
        self.gate().is_some() || own.iter().any(Registration::is_ours)
    }

    /// Our gate or else a hand-made one under another name: a script that can answer "block".
    pub fn gate(&self) -> Option<&Registration> {
        let can_block = |entry: &&Registration| {
            entry.event == GATE.hook.event
                && fs::read_lossily(&entry.script).is_ok_and(|script| script.contains("block"))
        };
        let ours = self.registered.entry_of(GATE.hook);
        let gate = ours.or_else(|| self.registered.entries.iter().find(can_block));
        gate.filter(|gate| gate.is_ours() || !self.is_installed())
    }

    /// The entry that does a hook's job.
    pub fn entry_for(&self, hook: &HookSpec) -> Option<&Registration> {
        if hook.is_gate() {
            self.gate()
        } else {
            self.registered.entry_of(hook)
        }
    }

    /// The wanted hooks that are registered, each with its entry.
    pub fn present(&self) -> impl Iterator<Item = (&'static HookSpec, &Registration)> {
        let launchers = hooks::launchers_for(self.role(), self.request.policy).iter();
        launchers.filter_map(|launcher| Some((launcher.hook, self.entry_for(launcher.hook)?)))
    }

    pub fn accepts_every_hook(&self) -> bool {
        is_on(self.registered.config.get(&["hooks_auto_accept"]))
    }

    /// Whether Hermes would run this command without asking.
    pub fn approves(&self, event: &str, command: &str) -> bool {
        let approves = |allowlist: &Allowlist| allowlist.approves(event, command);
        self.accepts_every_hook() || self.allowlist.as_ref().is_ok_and(approves)
    }

    pub fn has_consent(&self, entry: &Registration) -> bool {
        self.approves(&entry.event, &entry.command)
    }

    pub fn would_start(&self, entry: &Registration) -> bool {
        self.has_consent(entry) && PathFlaw::of(entry).is_none_or(|flaw| flaw.runs_anyway)
    }

    pub fn view(&self) -> SiteView {
        let runs = |entry: &&Registration| self.would_start(entry);
        let entries = self.present().map(|(_, entry)| entry);
        let entries = entries.filter(|entry| entry.script.is_absolute());
        let watched = if self.is_installed() {
            self.present().map(|(hook, _)| hook).collect()
        } else {
            Vec::new()
        };
        SiteView {
            site: self.profile.site(),
            role: self.role(),
            gate: self.gate().filter(runs).map(GateHook::of),
            entries: entries.cloned().collect(),
            watched,
        }
    }
}
