//! Finished work that no model has audited yet: one file a delegation.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::Store;
use crate::sys::{clock, fs};

const LONGEST_QUEUE: usize = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub finished: Timestamp,
    pub site: String,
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
    pub fn whole(site: &str, session: &str) -> Work {
        Work { finished: clock::now(), site: site.into(), session: session.into(), ..Work::default() }
    }
}

fn directory(store: &Store) -> PathBuf {
    store.state().join("queue")
}

pub fn push(store: &Store, work: &Work) -> io::Result<PathBuf> {
    let path = directory(store).join(format!("{}-{}.json", clock::stamp(work.finished), std::process::id()));
    fs::write_private(&path, serde_json::to_vec(work)?)?;
    fs::list_or_nothing(&directory(store)).iter().rev().skip(LONGEST_QUEUE).for_each(remove);
    Ok(path)
}

pub fn load(path: &PathBuf) -> Option<Work> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

/// Oldest first.
pub fn list(store: &Store) -> Vec<(PathBuf, Work)> {
    let paths = fs::list_or_nothing(&directory(store)).into_iter().filter(|path| fs::name_of(path).ends_with(".json"));
    paths.filter_map(|path| load(&path).map(|work| (path, work))).collect()
}

pub fn remove(path: &PathBuf) {
    // Already gone is as good.
    let _ = std::fs::remove_file(path);
}

pub fn is_empty(store: &Store) -> bool {
    std::fs::read_dir(directory(store)).map_or(true, |mut entries| entries.next().is_none())
}
