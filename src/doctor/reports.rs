//! Reports that nobody has seen, and an audit that failed.

use std::time::Duration;

use super::examination::Examination;
use crate::audit::handoff::{self, Mailbox};
use crate::audit::schedule::{self, Schedule};
use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::i18n::{notice, t};
use crate::journal::pending_notices;
use crate::site::Site;
use crate::sys::{clock, fs};

pub const UNDELIVERED: Check = Check::new("undelivered", Repair::Manual);
pub const LAST_AUDIT: Check = Check::new("last-audit", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let undelivered =
        undelivered(examination).unwrap_or_else(|error| Some(UNDELIVERED.unknown(error)));
    let failed = last_audit(examination).unwrap_or_else(|error| Some(LAST_AUDIT.unknown(error)));
    undelivered
        .into_iter()
        .chain(failed)
        .chain(notices_of_jobs(examination))
        .collect()
}

fn notices_of_jobs(examination: &Examination) -> Vec<Finding> {
    let (host, store) = (examination.host, examination.host.store());
    let mut profiles = host.profiles_in_use().unwrap_or_default();
    profiles.retain(|it| pending_notices::exist(store, &pending_notices::of_jobs(&it.0)));
    let warn = |site: &Site| UNDELIVERED.warn(notice!("job-notices-wait", profile = site.0));
    profiles.iter().map(warn).collect()
}

fn undelivered(examination: &Examination) -> Result<Option<Finding>> {
    let mut waiting = Vec::new();
    for path in handoff::files(examination.host.store())? {
        let Mailbox { loose, reports, .. } = Mailbox::read(&path)?;
        let unsent = reports
            .iter()
            .filter(|report| !report.wait.is_shown && report.wait.offer.is_none());
        let left_by_hand = fs::modified(&path).filter(|_| !loose.is_empty());
        waiting.extend(unsent.map(|report| report.time).chain(left_by_hand).min());
    }
    let Some(&oldest) = waiting.iter().min() else {
        return Ok(None);
    };
    let command = examination.command_line("reports");
    let when = clock::ago(oldest);
    let notice = notice!("undelivered", count = waiting.len(), when, command);
    Ok(Some(UNDELIVERED.warn(notice)))
}

fn last_audit(examination: &Examination) -> Result<Option<Finding>> {
    let store = examination.host.store();
    let schedule: Schedule = fs::read_json(&Schedule::path(store))?.unwrap_or_default();
    let Some(time) = schedule.last else {
        return Ok(None);
    };
    let when = clock::ago(time);
    let cause = if let Some(cause) = schedule.failure {
        cause
    } else if schedule.running.is_some() && schedule::take_turn(store, Duration::ZERO)?.is_some() {
        t!("audit-killed")
    } else {
        let policy = store.policy();
        let warn =
            |checks: String| LAST_AUDIT.warn(notice!("last-audit-refused", when, checks, policy));
        return Ok(schedule.refused.map(warn));
    };
    let command = examination.command_line("audit --model");
    let notice = notice!("last-audit-failed", cause, when, command);
    Ok(Some(LAST_AUDIT.warn(notice)))
}
