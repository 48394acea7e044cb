//! What a host may offer besides its hooks.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::dialog::Dialog;
use super::options::{HostOptions, SetupOptions};
use super::rehearsal::{Dependencies, Rehearsal};
use crate::error::Result;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::policy::edit::Setting;
use crate::site::Site;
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

    /// Refuses a site that the person has named and the host does not have.
    fn require_site(&self, _site: &Site) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Choice {
    pub sites: Vec<Site>,
    pub settings: Vec<Setting>,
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
    fn answer(&self, _policy: &Policy, finished: Finished) -> Result<String> {
        if !finished.succeeded() {
            return Err(notice!("audit-exit", words = finished.last_words()).into());
        }
        Ok(finished.stdout)
    }
}

/// A host that `doctor --live` can run.
pub trait Stage {
    /// Holds a conversation with the scripted model, in which a parked report is due.
    fn rehearse(&self, site: &Site, rehearsal: &Rehearsal) -> Result<()>;

    fn dependencies(&self, site: &Site) -> Result<Dependencies>;
}
