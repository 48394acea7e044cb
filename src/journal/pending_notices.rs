//! What a conversation's person is still to hear, until a hook runs that can say it.

use std::io::Write;
use std::path::PathBuf;

use crate::error::{AtPath, Result};
use crate::store::{Bucket, Store};
use crate::sys::fs;

fn path(store: &Store, conversation: &str) -> PathBuf {
    store.file_in(Bucket::PendingNotices, conversation)
}

/// In the place of a conversation, for the notices of scheduled jobs that have no chat.
pub fn of_jobs(workspace: &str) -> String {
    format!("jobs {workspace}")
}

pub fn exist(store: &Store, conversation: &str) -> bool {
    path(store, conversation).exists()
}

pub fn add(store: &Store, conversation: &str, line: &str) -> Result<()> {
    store.make_room(Bucket::PendingNotices)?;
    let path = path(store, conversation);
    fs::open_append(&path)
        .and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
        .at(&path)
}

pub fn take(store: &Store, conversation: &str) -> Result<Option<String>> {
    let path = path(store, conversation);
    if !path.exists() {
        return Ok(None);
    }
    let lines = fs::read_lossily(&path)?;
    fs::remove(&path)?;
    // Parallel calls may each have added the same.
    let mut lines: Vec<_> = lines.lines().collect();
    lines.sort_unstable();
    lines.dedup();
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}
