//! A gateway registers hooks once, when it starts. Before 0.22 it has only those of the profile
//! that starts it.

use serde_json::Value;

use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::host::config::registrar::is_on;
use crate::host::hermes::consent;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::profile::{DEFAULT, Profile};
use crate::i18n::notice;
use crate::sys::{fs, process};

pub const GATEWAY: Check = Check::new("gateway", Repair::Manual);
pub const MULTIPLEX: Check = Check::new("multiplex", Repair::Manual);

/// From here on the gateway of `default` serves every profile, each with its own hooks.
const SHARED_SINCE: &[u32] = &[0, 22];

const PID_FILE: &str = "gateway.pid";

fn is_shared(examined: &Examined) -> bool {
    examined.request.presence.version.is_at_least(SHARED_SINCE)
}

/// The profile whose gateway serves this one.
pub fn owner(examined: &Examined) -> Profile {
    if is_shared(examined) {
        examined.hermes.profile(DEFAULT)
    } else {
        examined.profile.clone()
    }
}

pub fn check(examined: &Examined) -> Vec<Finding> {
    let mut findings = Vec::new();
    let owner = owner(examined);
    match stale_gateway(&owner, &examined.profile) {
        Ok(None) => {}
        Ok(Some(pid)) => {
            findings.push(GATEWAY.warn(notice!("gateway-stale", pid, profile = owner.name)))
        }
        Err(error) => findings.push(GATEWAY.unknown(error)),
    }
    let config = &examined.registered.config;
    let multiplexes = is_on(config.get(&["multiplex_profiles"]))
        || is_on(config.get(&["gateway", "multiplex_profiles"]));
    if multiplexes && !is_shared(examined) {
        findings.push(MULTIPLEX.warn(notice!("multiplex")));
    }
    findings
}

/// The process id of the gateway that this profile has started, if it still runs.
pub fn running(owner: &Profile) -> Result<Option<i32>> {
    let record: Value = fs::read_json(&owner.directory.join(PID_FILE))?.unwrap_or_default();
    let pid = record["pid"].as_i64().or(record.as_i64());
    let pid = pid.and_then(|pid| i32::try_from(pid).ok());
    Ok(pid.filter(|pid| process::is_running(*pid)))
}

/// The process id of a gateway that is older than the hooks' settings.
fn stale_gateway(owner: &Profile, profile: &Profile) -> Result<Option<i32>> {
    let started = fs::modified(&owner.directory.join(PID_FILE));
    let changed = fs::modified(&profile.config_path()).max(fs::modified(&consent::path(profile)));
    Ok(running(owner)?.filter(|_| started < changed))
}
