//! Profiles that have no hooks.

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::config::survey::ACTIVE_PROFILE;
use crate::host::config::wanted::Request;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::hooks::AUDIT;
use crate::host::hermes::profile::{DEFAULT, Hermes, Profile};
use crate::i18n::notice;
use crate::text;

pub const PLACEMENT: Check = Check::new("placement", Repair::Manual);
pub const UNPROTECTED: Check = Check::new("unprotected", Repair::Manual);

fn install_command(hermes: &Hermes, unprotected: &[Profile]) -> Option<String> {
    let named = unprotected.iter().find(|profile| profile.name != DEFAULT);
    let first = &named.or(unprotected.first())?.name;
    let words = match unprotected
        .iter()
        .filter(|it| hermes.is_in_use(&it.name))
        .count()
    {
        0 | 1 => format!("install -p {first} --accept-hooks"),
        _ => "install --all-profiles --accept-hooks".to_owned(),
    };
    Some(hermes.installation.command_line(&words))
}

/// If only the auditor has hooks, they were probably meant for another profile.
pub fn check_placement(auditor: Option<&Examined>, unprotected: &[Profile]) -> Option<Finding> {
    let auditor = auditor?;
    let command = install_command(auditor.hermes, unprotected)?;
    let is_hand_made = auditor.registered.has_ours() && !auditor.is_installed();
    if !is_hand_made && auditor.registered.entry_of(AUDIT.hook).is_none() {
        return None;
    }
    let notice = notice!("hooks-on-auditor", auditor = auditor.profile.name, command);
    Some(PLACEMENT.fail(notice))
}

/// The profile that a plain `hermes` opens, whichever were asked about.
pub fn check_active(hermes: &Hermes, request: &Request) -> Option<Finding> {
    let profile = match hermes.active_profile() {
        Ok(name) => hermes.profile(&name),
        Err(error) => return Some(ACTIVE_PROFILE.unknown(error)),
    };
    if !profile.directory.is_dir() || !hermes.is_in_use(&profile.name) {
        return None;
    }
    // With a config that does not load, Hermes has no hooks.
    if Examined::read(hermes, request, profile.clone()).is_ok_and(|examined| examined.has_hooks()) {
        return None;
    }
    let command = install_command(hermes, std::slice::from_ref(&profile))?;
    let notice = notice!("active-profile", profile = profile.name, command);
    Some(ACTIVE_PROFILE.warn(notice).at(&profile.site()))
}

pub fn check(hermes: &Hermes, unprotected: &[Profile], is_grave: bool) -> Option<Finding> {
    if !is_grave && !unprotected.iter().any(|it| hermes.is_in_use(&it.name)) {
        return None;
    }
    let command = install_command(hermes, unprotected)?;
    let names = Vec::from_iter(unprotected.iter().map(|profile| profile.name.as_str()));
    let profiles = text::clip(&names.join(", "), 200);
    let notice = notice!("unprotected", profiles, command);
    Some(UNPROTECTED.finding(Status::fail_if(is_grave), notice))
}
