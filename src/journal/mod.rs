//! The log: JSON Lines, private, rotated by size. Each entry is one append, so parallel hooks do not mix their lines.

mod entry;
pub mod exceptions;
mod follow;
pub mod heartbeat;

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::store::Store;
use crate::sys::fs;
use crate::text;
pub use entry::{LogEntry, Outcome, Topic};
pub use follow::Follower;

const ROTATE_AT: u64 = 5 << 20;
const ROTATED_FILES: usize = 3;

/// A checksum of a JSON value that does not depend on the order of its keys.
pub fn input_checksum(input: &Value) -> String {
    let mut sorted = input.clone();
    sorted.sort_all_objects();
    text::sha256(sorted.to_string())
}

/// Generation 0 is the file being written.
pub fn path(store: &Store, generation: usize) -> PathBuf {
    store.log().join(if generation == 0 { "events.jsonl".to_owned() } else { format!("events.{generation}.jsonl") })
}

/// Best effort: a log that cannot be written must not change what a hook answers.
pub fn append(store: &Store, entry: &LogEntry) {
    let write = || -> io::Result<()> {
        let mut file = fs::open_append(&path(store, 0))?;
        file.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?;
        if file.metadata()?.len() >= ROTATE_AT { rotate(store, &file) } else { Ok(()) }
    };
    let _ = write();
}

fn rotate(store: &Store, full: &File) -> io::Result<()> {
    // Whoever holds the lock rotates, unless another hook has just done so.
    full.try_lock()?;
    if std::fs::metadata(path(store, 0))?.ino() == full.metadata()?.ino() {
        for generation in (0..ROTATED_FILES).rev().filter(|generation| path(store, *generation).exists()) {
            std::fs::rename(path(store, generation), path(store, generation + 1))?;
        }
    }
    Ok(())
}

/// The entries that `keep` accepts, oldest first.
pub fn read(store: &Store, keep: impl Fn(&LogEntry) -> bool) -> Vec<LogEntry> {
    let mut entries = Vec::new();
    for bytes in (0..=ROTATED_FILES).rev().filter_map(|generation| std::fs::read(path(store, generation)).ok()) {
        entries.extend(bytes.split(|byte| *byte == b'\n').filter_map(LogEntry::parse).filter(&keep));
    }
    entries
}
