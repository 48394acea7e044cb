//! The daily audit is scheduled, and really runs.

use std::time::Duration;

use super::Subject;
use crate::finding::{Check, Finding, Repair};
use crate::host::Host;
use crate::host::hermes::daily;
use crate::i18n::notice;
use crate::sys::clock;

pub const DAILY: Check = Check::new("daily", Repair::Safe);
const GRACE: Duration = Duration::from_secs(3_600);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let Some(schedule) = &subject.policy.audit.daily else { return Vec::new() };
    let site = subject.name();
    let Some(job) = daily::jobs(&subject.profile).into_iter().find(|job| daily::runs_on(job, schedule)) else {
        return vec![DAILY.warn(
            site,
            notice!("daily-missing", command = format!("iris-setup doctor --fix{}", subject.hermes.flags())),
        )];
    };
    let due = job["next_run_at"].as_str().and_then(|time| time.parse().ok()).filter(|due| clock::since(*due) > GRACE);
    let overdue = due.map(|due| notice!("daily-overdue", when = clock::ago(due), profile = site));
    let failed = || {
        (job["last_status"] == "error")
            .then(|| notice!("daily-failed", cause = job["last_error"].as_str().unwrap_or("?"), profile = site))
    };
    DAILY.ok_unless(site, overdue.or_else(failed).map(|notice| DAILY.warn(site, notice).manual()))
}
