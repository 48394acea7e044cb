//! What the analysis finds that a call would do.

use std::ops::Range;

use super::paths::Place;
use super::programs::{Args, Row};
use crate::gate::marks::Marked;

pub enum Effect {
    Run(Run),
    Export {
        name: Marked,
        value: Marked,
    },
    ReadSecret {
        name: Marked,
    },
    Connect {
        via: Marked,
        host: Marked,
    },
    /// Data leaves the machine. `secret` names the secret that went into it.
    Send {
        via: Marked,
        text: Marked,
        secret: Option<Marked>,
    },
    /// A tool hands its arguments to a service.
    Outbound {
        tool: Marked,
        text: Marked,
    },
    RunDownload {
        via: Marked,
        host: Marked,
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
    pub program: Marked,
    pub args: Vec<Marked>,
    pub stdin: Marked,
    /// `None` for a program that the tables do not know.
    pub row: Option<&'static Row>,
}

impl Run {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(Marked::as_str)
    }

    /// Its options and operands, given the options that take a value.
    pub fn parse(&self, valued: &[&str]) -> Args<'_> {
        Args::parse(self.words(), valued)
    }

    /// The start of its command line.
    pub fn summary(&self) -> Marked {
        let words = std::iter::once(self.program.as_str()).chain(self.words().take(12));
        Marked::new(words.collect::<Vec<_>>().join(" "))
    }
}

pub enum FileChange {
    Replace(Marked),
    Append(Marked),
    /// Moved away, or given to another owner, with all that is in it.
    Displace,
    Mode {
        mode: Marked,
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
