//! A gateway registers hooks once, when it starts, and only those of the profile that starts it.

use serde_json::Value;

use super::Subject;
use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::consent;
use crate::host::hermes::profile::is_on;
use crate::i18n::notice;
use crate::sys::{fs, process};

pub const GATEWAY: Check = Check::new("gateway", Repair::Manual);
pub const MULTIPLEX: Check = Check::new("multiplex", Repair::Manual);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, pid_file) = (subject.name(), subject.profile.directory.join("gateway.pid"));
    let record: Value = serde_json::from_slice(&std::fs::read(&pid_file).unwrap_or_default()).unwrap_or_default();
    let pid = record["pid"]
        .as_i64()
        .or(record.as_i64())
        .and_then(|pid| i32::try_from(pid).ok())
        .filter(|pid| process::is_running(*pid));
    let changed = [subject.profile.config_path(), consent::path(&subject.profile)]
        .iter()
        .filter_map(|path| fs::modified(path))
        .max();
    let stale = pid
        .filter(|_| fs::modified(&pid_file) < changed)
        .map(|pid| GATEWAY.warn(site, notice!("gateway-stale", pid = pid, profile = site)));
    let multiplexes = is_on(subject.config.get(&["multiplex_profiles"]))
        || is_on(subject.config.get(&["gateway", "multiplex_profiles"]));
    stale.into_iter().chain(multiplexes.then(|| MULTIPLEX.warn(site, notice!("multiplex")))).collect()
}
