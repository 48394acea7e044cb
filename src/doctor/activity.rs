//! When each hook last fired for real. Probes and the hosts' own doctors leave no trace here.

use super::Examination;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::SiteView;
use crate::i18n::{notice, t};
use crate::journal::heartbeat;
use crate::sys::clock;

pub const ACTIVITY: Check = Check::new("activity", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let host = examination.host;
    let describe = |site: &SiteView| {
        let last = |hook| heartbeat::last(host.store(), host.heartbeat_name(&site.name), hook);
        if site.heartbeats.iter().all(|(hook, _)| last(hook).is_none()) {
            return ACTIVITY.finding(Status::Skipped, &site.name, notice!("activity-none"));
        }
        let times: Vec<_> = site
            .heartbeats
            .iter()
            .map(|(hook, event)| format!("{event} {}", last(hook).map_or_else(|| t!("never"), clock::ago)))
            .collect();
        ACTIVITY.finding(Status::Ok, &site.name, notice!("activity", times = times.join(", ")))
    };
    examination.sites.iter().filter(|site| !site.heartbeats.is_empty()).map(describe).collect()
}
