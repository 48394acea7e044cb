//! Hooks that were set up by hand under our scripts' names.

use std::path::Path;

use super::entries::launcher_of;
use super::examined::Examined;
use super::hooks::{self, GATE, WORKER};
use super::profile::{Hermes, Profile};
use crate::assets;
use crate::error::Result;
use crate::host::choosing::chooser::HandMade;
use crate::host::config::registrar::Registration;
use crate::host::config::survey::GateHook;
use crate::host::config::wanted::Request;
use crate::host::presence::Presence;
use crate::policy::Policy;
use crate::receipt::Receipt;
use crate::site::Site;
use crate::sys::fs;

fn runs(examined: &Examined, entry: &Registration) -> bool {
    examined.would_start(entry) && entry.script.is_file()
}

pub fn find(hermes: &Hermes, sites: &[Site]) -> Result<HandMade> {
    let receipt = Receipt::load(&hermes.installation.store)?;
    let request = Request {
        sites,
        policy: &Policy::default(),
        receipt: &receipt,
        presence: &Presence::default(),
    };
    let is_by_hand = |script: &Path, ours: &str| {
        script.is_file()
            && receipt.written(hermes.root(), script).is_none()
            && !matches!(fs::holds(script, ours.as_bytes()), Ok(true))
    };
    let mut found = HandMade::default();
    for profile in hermes.profiles()? {
        // Hermes runs no hook from a config that does not load.
        let Ok(examined) = Examined::read(hermes, &request, profile) else {
            continue;
        };
        for entry in &examined.registered.entries {
            let Some(launcher) = launcher_of(&entry.command) else {
                continue;
            };
            let is_replaced = sites.contains(&examined.profile.site())
                || entry.script == launcher.path(hermes.root());
            if !is_replaced || !is_by_hand(&entry.script, launcher.source) {
                continue;
            }
            found.scripts.insert(entry.script.clone());
            let worker = entry.script.with_file_name(WORKER);
            if is_by_hand(&worker, assets::WORKER_LAUNCHER) {
                found.scripts.insert(worker);
            }
            if *launcher == GATE && entry.event == GATE.hook.event && runs(&examined, entry) {
                found.gate = Some(GateHook::of(entry));
            }
        }
    }
    Ok(found)
}

/// Whether a hook that runs today would give way to an entry that lacks consent.
pub fn would_be_silenced(hermes: &Hermes, profile: &Profile, request: &Request) -> bool {
    let Ok(examined) = Examined::read(hermes, request, profile.clone()) else {
        return false;
    };
    let launchers = hooks::launchers_for(examined.role(), request.policy);
    launchers.iter().any(|launcher| {
        let mut entries = examined.registered.copies_of(launcher.hook);
        entries.any(|entry| runs(&examined, entry))
            && !examined.approves(launcher.hook.event, &launcher.command(hermes.root()))
    })
}
