//! Settings that turn all hooks off, or all hooks on.

use super::Subject;
use crate::edit::dotenv;
use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::profile::{Profile, is_on};
use crate::i18n::notice;
use crate::sys::env;
use crate::text;

pub const SAFE_MODE: Check = Check::new("safe-mode", Repair::Manual);
pub const AUTO_ACCEPT: Check = Check::new("auto-accept", Repair::Manual);

/// The line of `.env` that turns safe mode on.
pub fn safe_mode_line(profile: &Profile) -> Option<usize> {
    dotenv::get(&profile.dotenv(), "HERMES_SAFE_MODE")
        .filter(|(_, value)| is_on(&(*value).into()))
        .map(|(line, _)| line)
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, path) = (subject.name(), subject.profile.dotenv_path());
    let in_file = safe_mode_line(&subject.profile).map(|line| {
        SAFE_MODE
            .fail(site, notice!("safe-mode-file", path = path.display(), line = line, quoted = text::shell_path(&path)))
    });
    let in_shell = || {
        env::var("HERMES_SAFE_MODE")
            .filter(|value| is_on(&value.as_str().into()))
            .map(|_| SAFE_MODE.fail(site, notice!("safe-mode-shell")))
    };
    let mut findings = SAFE_MODE.ok_unless(site, in_file.or_else(in_shell));
    if is_on(subject.config.get(&["hooks_auto_accept"])) {
        findings.push(AUTO_ACCEPT.warn(site, notice!("auto-accept", profile = site)));
    }
    findings
}
