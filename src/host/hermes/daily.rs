//! The daily audit: one job in the auditor's cron.

use serde_json::Value;

use super::auditor::SKILL;
use super::profile::{Hermes, Profile};
use crate::error::Result;
use crate::host::auditing::auditor::ScheduledRun;
use crate::host::config::wanted::HostCommand;
use crate::host::presence::Presence;
use crate::i18n::t;
use crate::sys::{clock, fs};
use crate::text;

const JOB: &str = "iris-daily-audit";
const RUNS_COLLECTED: usize = 7;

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
    let all = stored["jobs"].as_array().into_iter().flatten();
    Ok(all.filter(|job| job["name"] == JOB).cloned().collect())
}

fn ids(jobs: &[Value]) -> impl Iterator<Item = &str> {
    jobs.iter().filter_map(|job| job["id"].as_str())
}

pub fn runs_on(job: &Value, schedule: &str) -> bool {
    job["schedule"]["expr"] == schedule && job["enabled"] != false
}

/// Whether a session is a run of our job.
pub fn is_session(auditor: &Profile, session: &str) -> Result<bool> {
    let Some(rest) = session.strip_prefix("cron_") else {
        return Ok(false);
    };
    Ok(ids(&jobs(auditor)?).any(|id| rest.starts_with(id)))
}

/// The last few runs whose names come after `after`, oldest first.
pub fn runs(auditor: &Profile, after: &str) -> Result<Vec<ScheduledRun>> {
    let mut runs = Vec::new();
    for id in ids(&jobs(auditor)?) {
        let directory = auditor.directory.join("cron/output");
        let outputs = fs::list_ending(&directory.join(text::file_name_for(id)), ".md")?;
        // The names are in local time, which can go back.
        for path in outputs.iter().rev().take(RUNS_COLLECTED) {
            let Some(ended) = fs::modified(path) else {
                continue;
            };
            let name = format!("{} {}", clock::stamp(ended), fs::name_of(path));
            if *name > *after {
                runs.push(ScheduledRun {
                    name,
                    ended,
                    session_start: format!("cron_{id}_"),
                    answer: answer_in(&fs::read_lossily(path)?),
                });
            }
        }
    }
    runs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(runs)
}

/// A run's output has a title and the prompt, and then the response or the error.
fn answer_in(output: &str) -> Result<String, String> {
    let output = output.replace("\r\n", "\n");
    let title = output.lines().next().unwrap_or_default();
    let response = output.split_once("\n## Response\n");
    match response.map(|(_, response)| response.trim()) {
        Some("(No response generated)") => Ok(String::new()),
        Some(response) if !title.ends_with("(FAILED)") => Ok(response.to_owned()),
        _ => {
            let error = output.rsplit("\n## Error\n").next().unwrap_or_default();
            Err(text::one_line(&error.replace("```", "")))
        }
    }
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
            let program = text::shell_path(program);
            let prompt = t!("daily-prompt", root = hermes.root(), program);
            let options = ["--name", JOB, "--skill", SKILL, "--deliver", "local"];
            let wanted = schedule.to_owned();
            commands.push(cron(
                &[&["create", schedule, &prompt][..], &options].concat(),
                t!("step-daily-create", schedule),
                Box::new(move |jobs| jobs.iter().any(|job| runs_on(job, &wanted))),
            ));
        }
    }
    for id in ids(&surplus) {
        let unwanted = id.to_owned();
        commands.push(cron(
            &["remove", id],
            t!("step-daily-remove", id),
            Box::new(move |jobs| jobs.iter().all(|job| job["id"] != unwanted)),
        ));
    }
    Ok(commands)
}
