//! A call that undo has saved for, and all that undo needs to know of where it is made.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::own_files::OwnFiles;
use super::rebuildable;
use super::store::UndoStore;
use crate::gate::is_temporary;
use crate::journal::owners::Owner;
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::sys::fs::path_as_bytes;
use crate::text;

pub struct Undo<'a> {
    pub store: UndoStore,
    pub env: &'a Environment,
    /// With links resolved.
    pub home: PathBuf,
    /// The installation whose hook or command this is.
    pub installation: &'a Store,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallInfo {
    pub host: String,
    pub workspace: String,
    pub conversation: String,
    /// The subagent, if it is one that calls.
    pub agent: String,
    pub owner: Option<Owner>,
    pub tool: String,
    /// The command or the file, with secrets masked.
    pub summary: String,
    /// Where it is made.
    #[serde(with = "path_as_bytes")]
    pub directory: PathBuf,
}

/// What the gate has seen of how a file is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    Program,
    Edit,
    /// Git changes to another commit, which loses nothing that git has.
    Checkout,
    Discard,
    /// It is deleted, or something else is written in its place.
    Named,
}

/// The record of a unit of the kind `Call`.
#[derive(Default, Serialize, Deserialize)]
pub struct OpenCall {
    pub info: CallInfo,
    pub named: Vec<(Entry, Cause)>,
    /// The key of each project that was looked at. The unit has that look under this name.
    pub projects: Vec<(String, Cause)>,
    /// Where the call may move something to.
    pub destinations: Vec<Destination>,
    /// It may go on after its host has reported its end.
    pub goes_on: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Destination(#[serde(with = "path_as_bytes")] pub PathBuf);

/// Tells which files a person would miss.
pub struct Worth<'a> {
    pub own: OwnFiles<'a>,
    home: &'a Path,
    pub project: &'a Path,
}

impl CallInfo {
    /// What the keys of one agent's calls start with. A subagent's turn is not its parent's.
    pub fn prefix_for(host: &str, conversation: &str, agent: &str) -> String {
        text::sha256([host, conversation, agent].join("\n"))[..8].to_owned()
    }

    /// `identity` is the same before and after the call.
    pub fn key(&self, identity: &str) -> String {
        let prefix = CallInfo::prefix_for(&self.host, &self.conversation, &self.agent);
        format!("{prefix}-{}", &text::sha256(identity)[..16])
    }
}

impl Undo<'_> {
    pub fn worth<'w>(&'w self, info: &'w CallInfo) -> Worth<'w> {
        Worth {
            own: OwnFiles::of(self.installation, &info.conversation),
            home: &self.home,
            project: &info.directory,
        }
    }

    /// A home, what lies above one, or a directory that all programs share. None is ever walked.
    pub fn is_too_wide(&self, directory: &Path) -> bool {
        let parent = directory.parent().unwrap_or(directory);
        let path = directory.to_string_lossy();
        self.home.starts_with(directory)
            || ["/home", "/Users"]
                .iter()
                .any(|homes| parent == Path::new(homes))
            || [
                "/", "/home", "/Users", "/root", "/usr", "/var", "/etc", "/proc", "/sys", "/dev",
            ]
            .contains(&&*path)
            || (is_temporary(&format!("{path}/.")) && !is_temporary(&path))
    }
}

impl Worth<'_> {
    /// In a temporary directory that is neither the home nor where the agent works.
    pub fn is_temporary(&self, path: &Path) -> bool {
        let is_temporary = |path: &Path| is_temporary(&path.to_string_lossy());
        let is_inside = |place: &Path| is_temporary(place) && path.starts_with(place);
        is_temporary(path)
            && !is_inside(self.home)
            && !is_inside(self.project)
            && !self.own.is_persons(path)
    }

    /// Whether nobody would miss it, whoever made it.
    pub fn is_disposable(&self, entry: &Entry) -> bool {
        !entry.is_file()
            || entry.version.size == 0
            || rebuildable::is_disposable_name(fs::name_of(&entry.path))
            || self.is_temporary(&entry.path)
    }
}
