//! Settings that turn all hooks off, or all hooks on.

use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::host::config::registrar::is_on;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::layout::SAFE_MODE_VARIABLE;
use crate::host::hermes::variables::Variables;
use crate::i18n::notice;
use crate::sys::fs;
use crate::text;

pub const SAFE_MODE: Check = Check::new("safe-mode", Repair::Manual);
pub const AUTO_ACCEPT: Check = Check::new("auto-accept", Repair::Manual);

pub fn check(examined: &Examined) -> Vec<Finding> {
    let mut findings = vec![safe_mode(examined).unwrap_or_else(|error| SAFE_MODE.unknown(error))];
    if examined.accepts_every_hook() {
        findings.push(AUTO_ACCEPT.warn(notice!("auto-accept", profile = examined.profile.name)));
    }
    findings
}

fn safe_mode(examined: &Examined) -> Result<Finding> {
    let variables = Variables::of(examined.hermes, &examined.profile)?;
    let switch = variables.get(SAFE_MODE_VARIABLE);
    let Some(switch) = switch.filter(|switch| is_on(&switch.value.as_str().into())) else {
        return Ok(SAFE_MODE.ok());
    };
    let Some((path, line)) = &switch.origin else {
        return Ok(SAFE_MODE.fail(notice!("safe-mode-shell")));
    };
    // `sed` would cut a character of UTF-16 in half.
    let is_utf16 = fs::read(path)?.is_some_and(|bytes| bytes.contains(&0));
    let id = if is_utf16 {
        "safe-mode-utf16"
    } else {
        "safe-mode-file"
    };
    let quoted = text::shell_path(path);
    Ok(SAFE_MODE.fail(notice!(id, path, line, quoted)))
}
