//! Reports that nobody has seen, and an audit that failed.

use std::time::Duration;

use super::Examination;
use crate::audit::handoff;
use crate::audit::schedule::{self, Schedule};
use crate::finding::{Check, Finding, Repair};
use crate::i18n::{notice, t};
use crate::sys::{clock, fs};

pub const UNDELIVERED: Check = Check::new("undelivered", Repair::Manual);
pub const LAST_AUDIT: Check = Check::new("last-audit", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let (store, flags) = (examination.host.store(), examination.host.flags());
    let waiting = handoff::waiting(store);
    let oldest = waiting.iter().filter_map(|(path, _)| fs::modified(path)).min();
    let undelivered = oldest.map(|oldest| {
        UNDELIVERED.warn("", notice!("undelivered", count = waiting.len(), when = clock::ago(oldest), flags = flags))
    });
    let schedule = Schedule::load(store);
    let killed = || {
        (schedule.running.is_some() && schedule::take_turn(store, Duration::ZERO).is_some()).then(|| t!("audit-killed"))
    };
    let failed = schedule.failure.clone().or_else(killed).zip(schedule.last);
    let failed = failed.map(|(cause, time)| {
        LAST_AUDIT.warn("", notice!("last-audit-failed", cause = cause, when = clock::ago(time), flags = flags))
    });
    undelivered.into_iter().chain(failed).collect()
}
