//! When each hook last fired for real. Probes and the hosts' own doctors leave no trace here.

use super::examination::Examination;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{HookSpec, Host, SiteView};
use crate::i18n::{notice, t};
use crate::journal::heartbeat;
use crate::sys::clock;

pub const ACTIVITY: Check = Check::new("activity", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let mut findings = Vec::new();
    for view in examination.sites.iter().filter(|it| !it.watched.is_empty()) {
        findings.push(describe(examination.host, view).at(&view.site));
    }
    findings
}

fn describe(host: &dyn Host, view: &SiteView) -> Finding {
    let site = host.spec().heartbeat_name(&view.site.0);
    let last = |hook: &HookSpec| heartbeat::last(host.store(), site, hook.name);
    if view.watched.iter().all(|hook| last(hook).is_none()) {
        return ACTIVITY.finding(Status::Skipped, notice!("activity-none"));
    }
    let when = |hook: &&HookSpec| {
        let time = last(hook).map_or_else(|| t!("never"), clock::ago);
        format!("{} {time}", hook.event)
    };
    let times: Vec<_> = view.watched.iter().map(when).collect();
    ACTIVITY.finding(Status::Ok, notice!("activity", times = times.join(", ")))
}
