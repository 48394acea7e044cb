//! Reports wait in one file a conversation, and its next turn takes them.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use super::reports::Report;
use crate::error::{AtPath, Result};
use crate::store::Store;
use crate::sys::fs;
use crate::text;

pub fn path(store: &Store, session: &str) -> PathBuf {
    store
        .pending
        .join(format!("{}.md", text::file_name_for(session)))
}

fn lock(store: &Store) -> Result<File> {
    File::open(&store.pending)
        .and_then(|directory| fs::lock(directory, Duration::from_secs(5)))
        .at(&store.pending)
}

/// Adds a report to those that wait for its conversation.
pub fn park(store: &Store, report: &Report) -> Result<()> {
    fs::create_private_dir(&store.pending).at(&store.pending)?;
    let _lock = lock(store)?;
    let path = path(store, &report.session);
    let mut waiting = fs::read(&path)?.unwrap_or_default();
    waiting.extend(report.stored().into_bytes());
    fs::write_private(&path, waiting)
}

/// Takes back what waits for a conversation. Empty if nothing does.
pub fn withdraw(store: &Store, session: &str) -> Result<String> {
    let path = path(store, session);
    if fs::is_missing(&path) {
        return Ok(String::new());
    }
    let _lock = lock(store)?;
    let waiting = fs::read_lossily(&path)?;
    fs::remove(&path)?;
    Ok(waiting)
}

/// The file of each conversation that something waits for.
pub fn files(store: &Store) -> Result<Vec<PathBuf>> {
    fs::list_ending(&store.pending, ".md")
}

pub fn waiting(store: &Store) -> Result<Vec<Report>> {
    Report::read_all(&files(store)?)
}
