//! Profiles that have no hooks.

use super::Subject;
use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::Hermes;
use crate::host::hermes::entries::AUDIT;
use crate::host::{Host, Survey};
use crate::i18n::notice;
use crate::text;

pub const PLACEMENT: Check = Check::new("placement", Repair::Manual);
pub const UNPROTECTED: Check = Check::new("unprotected", Repair::Manual);

/// Says whether the hooks are on the auditor alone, which makes every other finding an echo.
pub fn check(
    hermes: &Hermes,
    chosen: &[String],
    bare: &[String],
    auditor: Option<&Subject>,
    survey: &mut Survey,
) -> bool {
    let Some(first) = bare.iter().find(|name| *name != "default").or(bare.first()) else { return false };
    let install = format!("iris-setup install -p {first} --accept-hooks{}", hermes.flags());
    let nothing_protected = survey.sites.is_empty() && !survey.findings.iter().any(Finding::failed);
    let has_hooks = |auditor: &&Subject| {
        auditor.entries.iter().any(|entry| entry.is(&AUDIT) || (entry.is_ours() && !auditor.is_installed()))
    };
    if let Some(auditor) = auditor.filter(has_hooks).filter(|_| nothing_protected) {
        survey.findings.push(
            PLACEMENT.fail(auditor.name(), notice!("hooks-on-auditor", auditor = auditor.name(), command = install)),
        );
        return true;
    }
    let notice = notice!("unprotected", profiles = text::clip(&bare.join(", "), 200), command = install);
    // Most people who use named profiles never talk to the default one.
    let in_use = |name: &String| hermes.profile(name).config_path().exists() || name != "default";
    if nothing_protected || !chosen.is_empty() {
        survey.findings.push(UNPROTECTED.fail("", notice));
    } else if bare.iter().any(in_use) {
        survey.findings.push(UNPROTECTED.warn("", notice));
    }
    false
}
