//! Reports that nobody has seen, and an audit that failed.

use std::time::Duration;

use super::examination::Examination;
use crate::audit::handoff;
use crate::audit::schedule::{self, Schedule};
use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::i18n::{notice, t};
use crate::sys::{clock, fs};

pub const UNDELIVERED: Check = Check::new("undelivered", Repair::Manual);
pub const LAST_AUDIT: Check = Check::new("last-audit", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let undelivered =
        undelivered(examination).unwrap_or_else(|error| Some(UNDELIVERED.unknown(error)));
    let failed = last_audit(examination).unwrap_or_else(|error| Some(LAST_AUDIT.unknown(error)));
    undelivered.into_iter().chain(failed).collect()
}

fn undelivered(examination: &Examination) -> Result<Option<Finding>> {
    let waiting = handoff::files(examination.host.store())?;
    let Some(oldest) = waiting.iter().filter_map(|path| fs::modified(path)).min() else {
        return Ok(None);
    };
    let command = examination.command_line("reports");
    let notice = notice!(
        "undelivered",
        count = waiting.len(),
        when = clock::ago(oldest),
        command = command
    );
    Ok(Some(UNDELIVERED.warn(notice)))
}

fn last_audit(examination: &Examination) -> Result<Option<Finding>> {
    let store = examination.host.store();
    let schedule: Schedule = fs::read_json(&Schedule::path(store))?.unwrap_or_default();
    let Some(time) = schedule.last else {
        return Ok(None);
    };
    let cause = match schedule.failure {
        Some(cause) => cause,
        None if schedule.running.is_some()
            && schedule::take_turn(store, Duration::ZERO)?.is_some() =>
        {
            t!("audit-killed")
        }
        None => return Ok(None),
    };
    let command = examination.command_line("audit --model");
    let notice = notice!(
        "last-audit-failed",
        cause = cause,
        when = clock::ago(time),
        command = command
    );
    Ok(Some(LAST_AUDIT.warn(notice)))
}
