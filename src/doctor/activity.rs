//! When each hook last fired for real. Probes and the hosts' own doctors leave no trace here.

use super::examination::Examination;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{HookSpec, Host, SiteView};
use crate::i18n::{notice, t};
use crate::journal::heartbeat;
use crate::sys::clock;

pub const ACTIVITY: Check = Check::new("activity", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let watched = examination
        .sites
        .iter()
        .filter(|view| !view.watched.is_empty());
    watched
        .map(|view| describe(examination.host, view).at(&view.site))
        .collect()
}

fn describe(host: &dyn Host, view: &SiteView) -> Finding {
    let last = |hook: &HookSpec| {
        heartbeat::last(
            host.store(),
            host.spec().heartbeat_name(&view.site.0),
            hook.name,
        )
    };
    if view.watched.iter().all(|hook| last(hook).is_none()) {
        return ACTIVITY.finding(Status::Skipped, notice!("activity-none"));
    }
    let when = |hook: &&HookSpec| {
        format!(
            "{} {}",
            hook.event,
            last(hook).map_or_else(|| t!("never"), clock::ago)
        )
    };
    let times: Vec<_> = view.watched.iter().map(when).collect();
    ACTIVITY.finding(Status::Ok, notice!("activity", times = times.join(", ")))
}
