//! The files that a conversation has made itself. Undo keeps them like any other, but neither asks
//! about them nor announces their loss. Only checksums of their paths are stored.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::entry::{self, Entry};
use crate::error::{AtPath, Result};
use crate::gate::{checksum, is_env_file_name};
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// Past this size nothing more is noted.
const FULL: u64 = 256 << 10;
/// A file's time can be this many nanoseconds behind the clock.
const CLOCK_LAG: i64 = 20_000_000;
/// In the place of a time: the file is the person's.
const NEVER: i64 = i64::MAX;
const CALL_BEGAN: &str = "began";
const CALL_ENDED: &str = "ended";

pub struct OwnFiles<'a> {
    store: &'a Store,
    path: PathBuf,
    notes: OnceCell<Notes>,
}

#[derive(Default)]
struct Notes {
    /// For each checksum, when the call began that made the file.
    since: HashMap<u32, i64>,
    /// From one call's end to the next one's start. What is written then is somebody else's.
    pauses: Vec<Range<i64>>,
}

fn checksum_of(path: &Path) -> u32 {
    checksum(path.as_os_str().as_encoded_bytes())
}

impl Notes {
    fn read(text: &str) -> Notes {
        let lines = text.lines().filter_map(|line| line.split_once(' '));
        let lines = lines.filter_map(|(what, time)| Some((what, time.parse::<i64>().ok()?)));
        let (mut notes, mut pause, mut running) = (Notes::default(), None, None);
        for (what, time) in lines {
            match what {
                CALL_BEGAN => running = running.or(Some(time)),
                // The end of a turn, or of a call that ran beside another.
                CALL_ENDED if running.is_none() && pause.is_some() => {}
                CALL_ENDED => {
                    let ended = pause.replace(time).zip(running.take());
                    notes
                        .pauses
                        .extend(ended.map(|(from, to)| from..to - CLOCK_LAG));
                }
                sum => notes.since.extend(sum.parse::<u32>().ok().zip(Some(time))),
            }
        }
        // Only files from before a running call are asked about.
        notes
            .pauses
            .extend(pause.map(|from| from..running.unwrap_or(NEVER)));
        notes
    }
}

impl<'a> OwnFiles<'a> {
    pub fn of(store: &'a Store, conversation: &str) -> OwnFiles<'a> {
        OwnFiles {
            store,
            path: store.file_in(Bucket::OwnFiles, conversation),
            notes: OnceCell::new(),
        }
    }

    pub fn add(&self, paths: &[PathBuf], since: i64) -> Result<()> {
        if !paths.is_empty() && !self.path.exists() {
            self.store.make_room(Bucket::OwnFiles)?;
            fs::open_append(&self.path).at(&self.path)?;
        }
        let line = |path: &PathBuf| format!("{} {since}\n", checksum_of(path));
        self.append(&String::from_iter(paths.iter().take(1_000).map(line)))
    }

    /// These stay the person's, even in a temporary directory or one of the conversation's.
    pub fn add_persons(&self, paths: &[PathBuf]) -> Result<()> {
        self.add(paths, NEVER)
    }

    pub fn note_call_began(&self, time: i64) -> Result<()> {
        self.append(&format!("{CALL_BEGAN} {time}\n"))
    }

    pub fn note_call_ended(&self) -> Result<()> {
        self.append(&format!("{CALL_ENDED} {}\n", entry::now()))
    }

    fn append(&self, lines: &str) -> Result<()> {
        if lines.is_empty() || !self.path.metadata().is_ok_and(|file| file.len() < FULL) {
            return Ok(());
        }
        let mut file = fs::open_append(&self.path).at(&self.path)?;
        file.write_all(lines.as_bytes()).at(&self.path)
    }

    fn notes(&self) -> &Notes {
        let read = || Notes::read(&fs::read_lossily(&self.path).unwrap_or_default());
        self.notes.get_or_init(read)
    }

    /// The time that is noted for the path, or for the nearest directory above it.
    fn noted(&self, path: &Path) -> Option<i64> {
        let since = &self.notes().since;
        let mut above = path.ancestors().take_while(|_| !since.is_empty());
        above.find_map(|path| since.get(&checksum_of(path)).copied())
    }

    /// When the conversation made that path, or a directory above it.
    pub fn made(&self, path: &Path) -> Option<i64> {
        self.noted(path).filter(|since| *since != NEVER)
    }

    pub fn is_persons(&self, path: &Path) -> bool {
        self.noted(path) == Some(NEVER)
    }

    /// Not an older file that was moved into a directory of the conversation's, and not one that
    /// somebody else has written to since. An env file is made to be filled in.
    pub fn has(&self, entry: &Entry) -> bool {
        let is_new = |since| entry.written + CLOCK_LAG >= since;
        self.made(&entry.path).is_some_and(is_new)
            && !(self.notes().pauses.iter()).any(|pause| pause.contains(&entry.written))
            && !is_env_file_name(fs::name_of(&entry.path))
    }
}
