//! The files that a conversation has made itself. Undo keeps them like any other, but neither asks
//! about them nor announces their loss. Only checksums of their paths are stored.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::entry::Entry;
use crate::error::{AtPath, Result};
use crate::gate::checksum;
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// Past this size nothing more is noted.
const FULL: u64 = 256 << 10;
/// A file's time can be this many nanoseconds behind the clock.
const CLOCK_LAG: i64 = 20_000_000;

pub struct OwnFiles<'a> {
    store: &'a Store,
    path: PathBuf,
    /// For each checksum, when the call began that made the file.
    since: OnceCell<HashMap<u32, i64>>,
}

fn checksum_of(path: &Path) -> u32 {
    checksum(path.as_os_str().as_encoded_bytes())
}

impl<'a> OwnFiles<'a> {
    pub fn of(store: &'a Store, conversation: &str) -> OwnFiles<'a> {
        OwnFiles {
            store,
            path: store.file_in(Bucket::OwnFiles, conversation),
            since: OnceCell::new(),
        }
    }

    pub fn add(&self, paths: &[PathBuf], since: i64) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        match self.path.metadata().map(|file| file.len()) {
            Ok(FULL..) => return Ok(()),
            Ok(_) => {}
            Err(_) => self.store.make_room(Bucket::OwnFiles)?,
        }
        let line = |path: &PathBuf| format!("{} {since}\n", checksum_of(path));
        let lines = String::from_iter(paths.iter().take(1_000).map(line));
        let mut file = fs::open_append(&self.path).at(&self.path)?;
        file.write_all(lines.as_bytes()).at(&self.path)
    }

    /// When the conversation made that path, or a directory above it.
    pub fn made(&self, path: &Path) -> Option<i64> {
        let since = self.since.get_or_init(|| {
            let text = fs::read_lossily(&self.path).unwrap_or_default();
            let pairs = text.lines().filter_map(|line| line.split_once(' '));
            let parse = |(sum, time): (&str, &str)| sum.parse().ok().zip(time.parse().ok());
            pairs.filter_map(parse).collect()
        });
        let mut above = path.ancestors().take_while(|_| !since.is_empty());
        above.find_map(|path| since.get(&checksum_of(path)).copied())
    }

    /// An older file that was moved into a directory of the conversation's is not its own.
    pub fn has(&self, entry: &Entry) -> bool {
        self.made(&entry.path)
            .is_some_and(|since| entry.written + CLOCK_LAG >= since)
    }
}
