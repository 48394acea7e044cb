//! The daily audit: one job in the auditor's cron.

use serde_json::Value;

use super::profile::Profile;
use super::{Hermes, auditor};
use crate::host::{HostCommand, Request, Wanted};
use crate::i18n::t;

const JOB: &str = "iris-daily-audit";

/// Our jobs in `jobs.json`. Hermes makes another each time it is asked.
pub fn jobs(auditor: &Profile) -> Vec<Value> {
    let stored = std::fs::read(auditor.directory.join("cron/jobs.json")).unwrap_or_default();
    let stored: Value = serde_json::from_slice(&stored).unwrap_or_default();
    stored["jobs"].as_array().into_iter().flatten().filter(|job| job["name"] == JOB).cloned().collect()
}

pub fn runs_on(job: &Value, schedule: &str) -> bool {
    job["schedule"]["expr"] == schedule && job["enabled"] != false
}

/// Whether a session is a run of our job.
pub fn is_session(auditor: &Profile, session: &str) -> bool {
    session
        .strip_prefix("cron_")
        .is_some_and(|rest| jobs(auditor).iter().filter_map(|job| job["id"].as_str()).any(|id| rest.starts_with(id)))
}

/// Without Hermes nothing can be scheduled yet, and the doctor says so.
pub fn add(hermes: &Hermes, auditor: &Profile, request: &Request, wanted: &mut Wanted) {
    let Some(program) = wanted.host_program.clone() else { return };
    let schedule = request.policy.audit.daily.clone().filter(|_| !request.removing);
    let mut surplus = jobs(auditor);
    let present = schedule
        .as_ref()
        .and_then(|schedule| surplus.iter().position(|job| runs_on(job, schedule)))
        .map(|index| surplus.remove(index));
    if let Some(schedule) = schedule.filter(|_| present.is_none()) {
        let mut command = hermes.command(&program, auditor);
        let prompt = t!("daily-prompt", root = hermes.root.display());
        command.args([
            "cron",
            "create",
            &schedule,
            &prompt,
            "--name",
            JOB,
            "--skill",
            auditor::SKILL,
            "--deliver",
            "local",
        ]);
        let (summary, auditor) = (t!("step-daily-create", schedule = schedule), auditor.clone());
        let succeeded = Box::new(move || Ok(jobs(&auditor).iter().any(|job| runs_on(job, &schedule))));
        wanted.commands.push(HostCommand { summary, command, succeeded });
    }
    for id in surplus.iter().filter_map(|job| job["id"].as_str().map(str::to_owned)) {
        let mut command = hermes.command(&program, auditor);
        command.args(["cron", "remove", &id]);
        let (summary, auditor) = (t!("step-daily-remove", id = id), auditor.clone());
        wanted.commands.push(HostCommand {
            summary,
            command,
            succeeded: Box::new(move || Ok(jobs(&auditor).iter().all(|job| job["id"] != id))),
        });
    }
}
