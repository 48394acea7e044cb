//! What the analysis finds that a call would do.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::act::Replacement;
use super::args::Args;
use super::paths::Place;
use crate::gate::marks::Marked;
use crate::i18n::Notice;
use crate::policy::RuleId;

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
    /// A secret leaves the machine. `host` is empty where it goes to people, or to a service that
    /// the call does not name.
    Send {
        via: Marked,
        host: Marked,
        secret: Secret,
        host_from: HostSource,
    },
    /// It is too much to search for secrets, or it is a test's file with what looks like one.
    SendDoubtful {
        is_fixture: bool,
        via: Marked,
        what: Marked,
    },
    /// A database or its dump goes to a host that anyone can reach, or with none to a paste service.
    SendData {
        via: Marked,
        host: Marked,
        name: Marked,
    },
    /// An HTTP request that may change something.
    Request {
        method: Marked,
        url: Marked,
        body: Marked,
    },
    /// Code, a tool or a file of statements drops or empties something in a database.
    DropData {
        via: Marked,
        statement: Marked,
    },
    ReplaceCrontab,
    /// A recursive removal in a container or on another machine.
    DeleteElsewhere {
        via: Marked,
        place: Place,
    },
    /// A tool hands its arguments to a service.
    Outbound {
        tool: Marked,
    },
    RunDownload {
        via: Marked,
        host: Marked,
        /// The checksum of the download's address.
        checksum: String,
    },
    /// A script is run that should be judged and cannot be read.
    Unjudged {
        cause: Notice,
    },
    Delete {
        place: Place,
        recursive: bool,
    },
    /// Files that the gate cannot list take the place of those in a directory, as from an archive.
    Unpack {
        place: Place,
        by_git: bool,
    },
    /// Files are deleted or replaced of which undo cannot keep a copy.
    Unsaved {
        place: Place,
        cause: &'static str,
        rule: RuleId,
    },
    /// All of `"$name"/*` is removed, and nothing has set the variable.
    DeleteUnderUnset {
        name: Marked,
    },
    /// A repository from before the conversation is removed, or its `.git`.
    DeleteHistory {
        place: Place,
    },
    /// A volume is destroyed that is known by a name, and not by a device.
    EraseVolume {
        name: Marked,
    },
    /// A tool is called. Noted only for a policy that denies tools.
    Call {
        tool: Marked,
        arguments: Vec<Marked>,
    },
    Change {
        place: Place,
        change: FileChange,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Secret {
    /// `$NAME`, a file, `env`, or the command that prints it. Empty for a value with no name.
    pub name: Marked,
    pub form: Form,
    /// The service whose tokens look like it, where its value is in the call.
    pub issuer: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// A whole file or environment.
    Store,
    /// No part of it is a credential to be used.
    PrivateKey,
    Credential,
    /// A credential in a position that is named like one.
    Presented,
}

/// How a call came by the host that it sends to.
#[derive(Clone, Copy, PartialEq)]
pub enum HostSource {
    Command,
    File,
    Download,
    /// A setting names it, but the conversation wrote that.
    OwnSetting,
}

/// A program starts.
#[derive(Default)]
pub struct Run {
    pub program: Marked,
    pub args: Vec<Marked>,
    pub stdin: Marked,
    /// It runs in a container or on another machine.
    pub is_elsewhere: bool,
    /// For a host, its directory, if the call has set a variable that decides it.
    pub host_directory: Option<Marked>,
}

impl Run {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(Marked::as_str)
    }

    /// Its options and operands, given the options that take a value.
    pub fn parse(&self, valued: &[&str]) -> Args<'_> {
        Args::parse(self.words(), valued)
    }
}

pub enum FileChange {
    Replace(Marked),
    Append(Marked),
    /// Parts of it are replaced. `added` is all the new text.
    Edit {
        edits: Vec<Replacement>,
        added: Marked,
    },
    /// It is put through a filter such as `sed` or `jq`.
    Filter {
        program: Marked,
        script: Marked,
    },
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
            FileChange::Edit { added, .. } => Some(added),
            FileChange::Filter { script, .. } => Some(script),
            FileChange::Displace | FileChange::Mode { .. } => None,
        }
    }
}

/// An effect, and the command in the call's own text that has it.
pub struct Located {
    pub effect: Effect,
    pub span: Range<usize>,
    /// Where the effect is, if that command runs a script.
    pub script: Option<Box<ScriptLine>>,
    /// The shell's directory, for a program that starts.
    pub directory: Option<Place>,
}

pub struct ScriptLine {
    pub path: Marked,
    pub line: usize,
    pub checksum: String,
    /// The person wrote that line, and not the conversation or a skill's author.
    pub is_persons: bool,
    /// The file or the recipe is named as a test.
    pub is_of_a_test: bool,
}
