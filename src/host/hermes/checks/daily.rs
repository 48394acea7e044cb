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
        let command = examined.command_line("doctor --fix");
        return Some(DAILY.warn(notice!("daily-missing", command)));
    };
    let time_at = |key: &str| job[key].as_str()?.parse().ok();
    if let Some(due) = time_at("next_run_at").filter(|due| clock::since(*due) > GRACE) {
        let (when, profile) = (clock::ago(due), gateway::owner(examined).name);
        return Some(DAILY.warn(notice!("daily-overdue", when, profile)).manual());
    }
    if job["last_status"] == "error" {
        let cause = job["last_error"].as_str().unwrap_or("?");
        return Some(DAILY.warn(notice!("daily-failed", cause, profile)).manual());
    }
    Some(match time_at("last_run_at") {
        Some(time) => DAILY.finding(Status::Ok, notice!("daily-ran", when = clock::ago(time))),
        None => not_yet_run(examined),
    })
}

fn not_yet_run(examined: &Examined) -> Finding {
    let owner = gateway::owner(examined);
    let profile = &owner.name;
    match gateway::running(&owner) {
        Ok(Some(_)) => DAILY.finding(Status::Skipped, notice!("daily-not-yet")),
        Ok(None) => DAILY.warn(notice!("daily-no-gateway", profile)).manual(),
        Err(error) => DAILY.unknown(error),
    }
}
