//! Profiles that have no hooks.

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::hermes::hooks::AUDIT;
use crate::host::hermes::profile::{DEFAULT, Hermes, Profile};
use crate::host::hermes::subject::Subject;
use crate::i18n::notice;
use crate::text;

pub const PLACEMENT: Check = Check::new("placement", Repair::Manual);
pub const UNPROTECTED: Check = Check::new("unprotected", Repair::Manual);

fn install_command(hermes: &Hermes, bare: &[Profile]) -> Option<String> {
    let first = bare
        .iter()
        .find(|profile| profile.name != DEFAULT)
        .or(bare.first())?;
    Some(
        hermes
            .installation
            .command_line(&format!("install -p {} --accept-hooks", first.name)),
    )
}

/// With no other profile protected, hooks on the auditor were meant for one.
pub fn check_placement(auditor: Option<&Subject>, bare: &[Profile]) -> Option<Finding> {
    let auditor = auditor?;
    let command = install_command(auditor.hermes, bare)?;
    let is_hand_made = auditor.registered.has_ours() && !auditor.is_installed();
    if !is_hand_made && auditor.registered.entry_of(AUDIT.hook).is_none() {
        return None;
    }
    Some(PLACEMENT.fail(notice!(
        "hooks-on-auditor",
        auditor = auditor.profile.name,
        command = command
    )))
}

pub fn check(hermes: &Hermes, bare: &[Profile], is_grave: bool) -> Option<Finding> {
    // Most people who use named profiles never talk to the default one.
    let in_use = |profile: &Profile| profile.name != DEFAULT || profile.config_path().exists();
    if !is_grave && !bare.iter().any(in_use) {
        return None;
    }
    let command = install_command(hermes, bare)?;
    let names: Vec<_> = bare.iter().map(|profile| profile.name.as_str()).collect();
    let notice = notice!(
        "unprotected",
        profiles = text::clip(&names.join(", "), 200),
        command = command
    );
    Some(UNPROTECTED.finding(Status::fail_if(is_grave), notice))
}
