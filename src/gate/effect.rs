//! What the analysis finds that a call would do. Text in here may hold marks.

use std::ops::Range;

use super::paths::Place;
use super::programs::{Args, Row};

pub enum Effect {
    Run(Run),
    Export {
        name: String,
        value: String,
    },
    ReadSecret {
        name: String,
    },
    Connect {
        via: String,
        host: String,
    },
    /// Data leaves the machine. `secret` names the secret that went into it.
    Send {
        via: String,
        text: String,
        secret: Option<String>,
    },
    /// A tool hands its arguments to a service.
    Outbound {
        tool: String,
        text: String,
    },
    RunDownload {
        via: String,
        host: String,
    },
    Delete {
        place: Place,
        recursive: bool,
    },
    Change {
        place: Place,
        change: FileChange,
    },
}

/// A program starts.
#[derive(Default)]
pub struct Run {
    pub program: String,
    pub args: Vec<String>,
    pub stdin: String,
    /// `None` for a program that the tables do not know.
    pub row: Option<&'static Row>,
}

impl Run {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(String::as_str)
    }

    /// Its options and operands, given the options that take a value.
    pub fn parse(&self, valued: &[&str]) -> Args<'_> {
        Args::parse(self.words(), valued)
    }

    /// The start of its command line.
    pub fn summary(&self) -> String {
        let words = std::iter::once(self.program.as_str()).chain(self.words().take(12));
        words.collect::<Vec<_>>().join(" ")
    }
}

pub enum FileChange {
    Replace(String),
    Append(String),
    /// Moved away, or given to another owner, with all that is in it.
    Displace,
    Mode {
        mode: String,
        recursive: bool,
    },
}

impl FileChange {
    pub fn content(&self) -> Option<&str> {
        match self {
            FileChange::Replace(content) | FileChange::Append(content) => Some(content),
            FileChange::Displace | FileChange::Mode { .. } => None,
        }
    }
}

/// An effect, and the command in the call's own text that has it.
pub struct Located {
    pub effect: Effect,
    pub span: Range<usize>,
}
