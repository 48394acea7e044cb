//! The daily audit is scheduled, and really runs.

use std::time::Duration;

use super::gateway;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::hermes::daily;
use crate::host::hermes::examined::Examined;
use crate::i18n::notice;
use crate::sys::clock;

pub const DAILY: Check = Check::new("daily", Repair::Safe);
const GRACE: Duration = Duration::from_secs(3_600);

pub fn check(examined: &Examined) -> Option<Finding> {
    let schedule = examined.request.policy.audit.daily.as_ref()?;
    let profile = &examined.profile.name;
    let jobs = match daily::jobs(&examined.profile) {
        Ok(jobs) => jobs,
        Err(error) => return Some(DAILY.unknown(error)),
    };
    let Some(job) = jobs.iter().find(|job| daily::runs_on(job, schedule)) else {
        return Some(DAILY.warn(notice!(
            "daily-missing",
            command = examined.command_line("doctor --fix")
        )));
    };
    if let Some(due) = job["next_run_at"]
        .as_str()
        .and_then(|time| time.parse().ok())
        && clock::since(due) > GRACE
    {
        return Some(
            DAILY
                .warn(notice!(
                    "daily-overdue",
                    when = clock::ago(due),
                    profile = gateway::owner(examined).name
                ))
                .manual(),
        );
    }
    if job["last_status"] == "error" {
        let cause = job["last_error"].as_str().unwrap_or("?");
        return Some(DAILY.warn(notice!("daily-failed", cause, profile)).manual());
    }
    let last_run = job["last_run_at"].as_str();
    Some(match last_run.and_then(|time| time.parse().ok()) {
        Some(time) => DAILY.finding(Status::Ok, notice!("daily-ran", when = clock::ago(time))),
        None => not_yet_run(examined),
    })
}

fn not_yet_run(examined: &Examined) -> Finding {
    let owner = gateway::owner(examined);
    match gateway::running(&owner) {
        Ok(Some(_)) => DAILY.finding(Status::Skipped, notice!("daily-not-yet")),
        Ok(None) => DAILY
            .warn(notice!("daily-no-gateway", profile = owner.name))
            .manual(),
        Err(error) => DAILY.unknown(error),
    }
}
