//! Finished work that no model has audited yet: one file a delegation.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::site::Workspace;
use crate::store::Store;
use crate::sys::{clock, fs};

const LONGEST_QUEUE: usize = 500;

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
}

fn directory(store: &Store) -> PathBuf {
    store.state().join("queue")
}

pub fn push(store: &Store, work: &Work) -> Result<PathBuf> {
    let path = directory(store).join(format!(
        "{}-{}.json",
        clock::stamp(work.finished),
        std::process::id()
    ));
    fs::write_json(&path, work)?;
    files(store)?
        .iter()
        .rev()
        .skip(LONGEST_QUEUE)
        .try_for_each(|surplus| fs::remove(surplus))?;
    Ok(path)
}

/// Oldest first.
pub fn files(store: &Store) -> Result<Vec<PathBuf>> {
    fs::list_ending(&directory(store), ".json")
}
