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

const ONE_INSTALL: std::time::Duration = std::time::Duration::from_secs(10);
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
    match stale_gateway(&owner, examined) {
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
fn stale_gateway(owner: &Profile, examined: &Examined) -> Result<Option<i32>> {
    let (profile, store) = (&examined.profile, &examined.hermes.installation.store);
    let started = fs::modified(&owner.directory.join(PID_FILE));
    // Hermes writes its config in ordinary use. A write of ours is followed by the receipt.
    let receipt = fs::modified(&store.receipt());
    let by_us = fs::modified(&profile.config_path())
        .filter(|time| Some(*time) <= receipt && receipt < Some(*time + ONE_INSTALL));
    let plugin = fs::list_ending(&profile.plugin_directory(), ".py")?;
    let loaded = plugin.into_iter().chain([consent::path(profile)]);
    let changed = loaded
        .map(|path| fs::modified(&path))
        .chain([by_us])
        .max()
        .flatten();
    Ok(running(owner)?.filter(|_| started < changed))
}
