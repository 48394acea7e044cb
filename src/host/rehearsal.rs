//! What `doctor --live` has a host act out.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::process::{self, Finished};

/// Set to the rehearsal's ticket. The log then marks entries as probes; no verdict depends on it.
pub const REHEARSAL_MARKER: &str = "IRIS_SETUP_REHEARSAL";
const PATIENCE: Duration = Duration::from_secs(180);

/// What of the host's a proof rests on. When any of it changes, the proof lapses.
pub struct Dependencies {
    /// Present or not.
    pub files: Vec<PathBuf>,
    /// A name may end in `*`.
    pub variables: Vec<&'static str>,
    /// The parts that matter of files that the host rewrites in ordinary use, and the directory
    /// where the result depends on it. They may hold secrets.
    pub values: Vec<String>,
}

pub struct Rehearsal<'a> {
    pub program: &'a Path,
    /// An empty directory that is thrown away afterwards.
    pub directory: &'a Path,
    /// Where the scripted model listens.
    pub model_url: &'a str,
    pub ticket: &'a str,
    /// Parks a report for a conversation.
    pub park: &'a dyn Fn(&Store, &str) -> Result<()>,
}

impl Rehearsal<'_> {
    /// Runs one turn of the host.
    pub fn run(&self, command: &mut Command) -> Result<Finished> {
        command.env(REHEARSAL_MARKER, self.ticket);
        command
            .env("NO_PROXY", "127.0.0.1")
            .env("no_proxy", "127.0.0.1");
        let finished = process::run(command, b"", PATIENCE).at(self.program)?;
        if !finished.succeeded() {
            return Err(notice!("verbatim", text = finished.last_words()).into());
        }
        Ok(finished)
    }
}
