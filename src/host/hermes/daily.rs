//! The daily audit: one job in the auditor's cron.

use serde_json::Value;

use super::auditor::SKILL;
use super::profile::{Hermes, Profile};
use crate::error::Result;
use crate::host::presence::Presence;
use crate::host::wanted::HostCommand;
use crate::i18n::t;
use crate::sys::fs;

const JOB: &str = "iris-daily-audit";

/// Whether the jobs are as a command was to leave them.
type JobsTest = Box<dyn Fn(&[Value]) -> bool>;

/// Our jobs in `jobs.json`. Hermes makes another each time it is asked.
pub fn jobs(auditor: &Profile) -> Result<Vec<Value>> {
    let path = auditor.directory.join("cron/jobs.json");
    // A file without them is not ours to find fault with.
    if !fs::read_lossily(&path)?.contains(JOB) {
        return Ok(Vec::new());
    }
    let stored: Value = fs::read_json(&path)?.unwrap_or_default();
    Ok(stored["jobs"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|job| job["name"] == JOB)
        .cloned()
        .collect())
}

pub fn runs_on(job: &Value, schedule: &str) -> bool {
    job["schedule"]["expr"] == schedule && job["enabled"] != false
}

/// Whether a session is a run of our job.
pub fn is_session(auditor: &Profile, session: &str) -> Result<bool> {
    let Some(rest) = session.strip_prefix("cron_") else {
        return Ok(false);
    };
    Ok(jobs(auditor)?
        .iter()
        .filter_map(|job| job["id"].as_str())
        .any(|id| rest.starts_with(id)))
}

/// The commands that leave one job on `schedule`, or none. Without Hermes nothing can be scheduled
/// yet, and the doctor says so.
pub fn commands(
    hermes: &Hermes,
    auditor: &Profile,
    presence: &Presence,
    schedule: Option<&str>,
) -> Result<Vec<HostCommand>> {
    let Some(program) = &presence.program else {
        return Ok(Vec::new());
    };
    let cron = |arguments: &[&str], summary: String, is_done: JobsTest| {
        let mut command = hermes.command_for(program, auditor);
        command.arg("cron").args(arguments);
        let auditor = auditor.clone();
        HostCommand {
            summary,
            command,
            succeeded: Box::new(move || Ok(is_done(&jobs(&auditor)?))),
        }
    };
    let mut commands = Vec::new();
    let mut surplus = jobs(auditor)?;
    if let Some(schedule) = schedule {
        if let Some(present) = surplus.iter().position(|job| runs_on(job, schedule)) {
            surplus.remove(present);
        } else {
            let prompt = t!("daily-prompt", root = hermes.root().display());
            let wanted = schedule.to_owned();
            commands.push(cron(
                &[
                    "create",
                    schedule,
                    &prompt,
                    "--name",
                    JOB,
                    "--skill",
                    SKILL,
                    "--deliver",
                    "local",
                ],
                t!("step-daily-create", schedule = schedule),
                Box::new(move |jobs| jobs.iter().any(|job| runs_on(job, &wanted))),
            ));
        }
    }
    for id in surplus.iter().filter_map(|job| job["id"].as_str()) {
        let unwanted = id.to_owned();
        commands.push(cron(
            &["remove", id],
            t!("step-daily-remove", id = id),
            Box::new(move |jobs| jobs.iter().all(|job| job["id"] != unwanted)),
        ));
    }
    Ok(commands)
}
