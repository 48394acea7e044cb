//! A host's model as an auditor, and its conversations as the readers of reports.

use std::path::Path;
use std::process::Command;

use jiff::Timestamp;

use crate::error::Result;
use crate::policy::Policy;
use crate::site::Workspace;
use crate::sys::process::Finished;

/// A host whose model can audit finished work.
pub trait Auditor {
    /// The command that asks the auditor, and its input. `directory` is where the work was done.
    fn command(
        &self,
        program: &Path,
        policy: &Policy,
        prompt: &str,
        directory: &Path,
    ) -> Result<(Command, String)>;

    /// The answer without the host's own notices, or why there is none.
    fn answer(&self, policy: &Policy, finished: Finished) -> Result<Answer>;

    /// The last few runs of the daily audit whose names come after `after`, oldest first.
    fn daily_runs(&self, _policy: &Policy, _after: &str) -> Result<Vec<ScheduledRun>> {
        Ok(Vec::new())
    }
}

pub struct Answer {
    pub text: String,
    /// The checks that the host itself kept the auditor from making.
    pub refused: Vec<String>,
}

pub struct ScheduledRun {
    /// Sorts by time.
    pub name: String,
    pub ended: Timestamp,
    /// How the ids of the job's sessions start.
    pub session_start: String,
    /// What the auditor said, or why it failed.
    pub answer: Result<String, String>,
}

/// What a host knows of its conversations, for getting a report to the right one.
pub trait Conversations {
    /// Whether it lists the conversation as going on.
    fn is_open(&self, workspace: &Workspace, session: &str) -> bool;

    /// Whether a person sees what the running hook says to them.
    fn is_watched(&self) -> bool {
        true
    }
}
