//! Finished work that no model has audited yet: one file a delegation.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::site::Workspace;
use crate::store::{Bucket, Store};
use crate::sys::{clock, fs};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub finished: Timestamp,
    #[serde(rename = "site")]
    pub workspace: Workspace,
    /// The conversation that ordered it.
    pub session: String,
    /// The subagent's id, where the host gives one.
    pub child: String,
    /// Where the host was working.
    pub directory: String,
    pub goal: String,
    pub status: String,
    pub summary: String,
    pub duration_ms: u64,
    /// The host's process that holds the conversation.
    pub process: Option<i32>,
    /// How many of its last calls are still to be audited, once the earlier ones have been.
    pub calls_left: Option<usize>,
}

impl Work {
    /// All of a conversation's own work, not one delegation.
    pub fn whole(workspace: &Workspace, session: &str) -> Work {
        Work {
            finished: clock::now(),
            workspace: workspace.clone(),
            session: session.into(),
            ..Work::default()
        }
    }

    pub fn is_delegation(&self) -> bool {
        !self.status.is_empty()
    }
}

pub fn push(store: &Store, work: &Work) -> Result<PathBuf> {
    write(&store.bucket(Bucket::AuditQueue), work)
}

fn write(directory: &Path, work: &Work) -> Result<PathBuf> {
    let stamp = clock::stamp(work.finished);
    let path = directory.join(format!("{stamp}-{}.json", std::process::id()));
    fs::write_json(&path, work)?;
    Ok(path)
}

/// The oldest, for which there is no room.
pub fn surplus(store: &Store) -> Result<Vec<PathBuf>> {
    let mut files = files(store)?;
    files.truncate(files.len().saturating_sub(Bucket::AuditQueue.most_files()));
    Ok(files)
}

pub fn is_empty(store: &Store) -> Result<bool> {
    let directory = store.bucket(Bucket::AuditQueue);
    let entries = fs::unless_missing(std::fs::read_dir(&directory)).at(&directory)?;
    let mut entries = entries.into_iter().flatten().flatten();
    Ok(!entries.any(|entry| fs::name_of(&entry.path()).ends_with(".json")))
}

/// Oldest first.
pub fn files(store: &Store) -> Result<Vec<PathBuf>> {
    fs::list_ending(&store.bucket(Bucket::AuditQueue), ".json")
}

/// For work on which the built-in audit could not file its report.
pub fn keep_unreported(store: &Store, work: &Work) -> Result<()> {
    store.make_room(Bucket::Unreported)?;
    write(&store.bucket(Bucket::Unreported), work).map(drop)
}

pub fn take_unreported(store: &Store) -> Result<Vec<Work>> {
    let mut works = Vec::new();
    for path in fs::list_ending(&store.bucket(Bucket::Unreported), ".json")? {
        let work = fs::read_json::<Work>(&path);
        fs::remove(&path)?;
        works.extend(work?);
    }
    Ok(works)
}
