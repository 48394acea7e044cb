//! What a host may offer besides its hooks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::Timestamp;

use super::dialog::Dialog;
use super::options::{HostOptions, SetupOptions};
use super::rehearsal::{Dependencies, Rehearsal};
use super::survey::GateHook;
use crate::error::Result;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::policy::edit::Setting;
use crate::site::{Site, Workspace};
use crate::sys::process::Finished;

/// A host with options and questions of its own.
pub trait Chooser {
    /// Turns the options into sites and settings. There is a `dialog` if a person can be asked.
    fn choose(
        &self,
        options: &HostOptions,
        setup: &SetupOptions,
        policy: &Policy,
        dialog: Option<&dyn Dialog>,
    ) -> Result<Choice>;

    /// The wizard's questions, which only fill in options.
    fn interview(
        &self,
        options: &mut HostOptions,
        setup: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()>;

    /// The scripts that somebody wrote for our hooks, and that an install to `sites` would replace.
    fn hand_made(&self, _sites: &[Site]) -> Result<HandMade> {
        Ok(HandMade::default())
    }

    /// Refuses a site that the person has named and the host does not have.
    fn require_site(&self, _site: &Site) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct HandMade {
    pub scripts: BTreeSet<PathBuf>,
    /// The gate among them, if the host runs it.
    pub gate: Option<GateHook>,
}

#[derive(Default)]
pub struct Choice {
    pub sites: Vec<Site>,
    /// Sites that lose their hooks.
    pub dropped: Vec<Site>,
    pub settings: Vec<Setting>,
    /// The project whose committed settings are being written, if any.
    pub shared_project: Option<PathBuf>,
    /// The file of instructions that conversations there read, unless that is `./AGENTS.md`.
    pub memory_file: Option<PathBuf>,
}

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
    fn answer(&self, _policy: &Policy, finished: Finished) -> Result<Answer> {
        Answer::of(finished)
    }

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

impl Answer {
    /// Of a program that prints nothing else.
    pub fn of(finished: Finished) -> Result<Answer> {
        if !finished.succeeded() {
            return Err(notice!("audit-exit", words = finished.last_words()).into());
        }
        Ok(Answer {
            text: finished.stdout,
            refused: Vec::new(),
        })
    }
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

/// A host that `doctor --live` can run.
pub trait Stage {
    /// Holds a conversation with the scripted model, in which a parked report is due.
    fn rehearse(&self, site: &Site, rehearsal: &Rehearsal) -> Result<()>;

    fn dependencies(&self, site: &Site) -> Result<Dependencies>;

    /// The shell tool and its argument, where the model knows them by other names than a hook.
    fn shell_for_model(&self) -> Option<(&'static str, &'static str)> {
        None
    }
}
