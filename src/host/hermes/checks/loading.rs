//! Hermes takes the directory for a profile and loads its config, and nobody else can change them.

use std::path::PathBuf;

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::config::survey::CONFIG;
use crate::host::hermes::consent;
use crate::host::hermes::examined::Examined;
use crate::i18n::notice;
use crate::sys::fs;
use crate::{edit, text};

pub const DELETED: Check = Check::new("deleted-profile", Repair::Manual);
pub const SETTINGS_MODE: Check = Check::new("settings-mode", Repair::Manual);

/// From here on a duplicate key voids a config, and a deleted profile stays deleted.
const STRICT_SINCE: &[u32] = &[0, 22];

pub fn check(examined: &Examined) -> Vec<Finding> {
    let mut findings = vec![duplicate_key(examined).unwrap_or_else(|| CONFIG.ok())];
    findings.extend(deleted(examined));
    findings.extend(writable_by_all(examined));
    findings
}

fn duplicate_key(examined: &Examined) -> Option<Finding> {
    let version = &examined.request.presence.version;
    if version.is_before(STRICT_SINCE) {
        return None;
    }
    let (key, line) = edit::repeated_yaml_key(&examined.registered.config.text())?;
    let path = examined.registered.path.display();
    let notice = notice!("config-voided", path, line, key);
    Some(CONFIG.finding(Status::fail_if(version.known().is_some()), notice))
}

fn deleted(examined: &Examined) -> Option<Finding> {
    let name = &examined.profile.name;
    let marker = examined.hermes.root().join("profiles/.deleted").join(name);
    if !marker.exists() || examined.request.presence.version.is_before(STRICT_SINCE) {
        return None;
    }
    let quoted = text::shell_path(&marker);
    Some(DELETED.fail(notice!("profile-deleted", profile = name, quoted)))
}

/// Group-writable is fine: under the common umask 002, the group holds only the owner.
fn writable_by_all(examined: &Examined) -> impl Iterator<Item = Finding> {
    let profile = &examined.profile;
    let paths = [
        profile.directory.clone(),
        profile.config_path(),
        profile.dotenv_path(),
        consent::path(profile),
    ];
    let is_open = |path: &PathBuf| {
        (path.is_file() || path.is_dir()) && fs::mode(path).is_some_and(|mode| mode & 0o002 != 0)
    };
    paths.into_iter().filter(is_open).map(|path| {
        let quoted = text::shell_path(&path);
        let notice = notice!("writable-by-others", path, quoted);
        SETTINGS_MODE.fail(notice).about(fs::name_of(&path))
    })
}
