//! Reading the log from its end, so that what is recent costs the same however long the log is.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use jiff::Timestamp;

use super::entry::LogEntry;
use crate::error::{AtPath, Result};
use crate::store::Store;
use crate::sys::fs;

const BLOCK: u64 = 32 << 10;
/// No entry is this long. A crash can leave a file full of zeros.
const LONGEST_LINE: usize = 1 << 20;

/// The entries of the store's host, newest first. It reads only as far as the caller asks, and ends at an error.
pub fn read_back(store: &Store) -> Backwards {
    Backwards {
        host: store.host,
        older: store.log_files(),
        current: None,
        inodes: Vec::new(),
        buffer: Vec::new(),
        since: Timestamp::MIN,
        needle: Vec::new(),
    }
}

pub struct Backwards {
    host: &'static str,
    /// The files not yet opened, the next one last.
    older: Vec<PathBuf>,
    current: Option<Opened>,
    /// A rotation meanwhile gives a file that has been read the next one's name.
    inodes: Vec<u64>,
    /// What has been read of the current file and not yet returned.
    buffer: Vec<u8>,
    since: Timestamp,
    needle: Vec<u8>,
}

struct Opened {
    path: PathBuf,
    file: File,
    unread: u64,
}

impl Backwards {
    /// Ends at the first entry that is older.
    pub fn since(self, time: Timestamp) -> Backwards {
        Backwards {
            since: time,
            ..self
        }
    }

    /// Only the entries in which some field has exactly this text, or name. The rest are not parsed.
    pub fn with_value(self, value: &str) -> Backwards {
        Backwards {
            needle: serde_json::Value::from(value).to_string().into_bytes(),
            ..self
        }
    }

    fn next_entry(&mut self) -> Result<Option<LogEntry>> {
        // One line of each block is parsed in any case, for its time.
        let mut is_new_block = false;
        loop {
            let is_at_start = self.current.as_ref().is_none_or(|file| file.unread == 0);
            let start = match memchr::memrchr(b'\n', &self.buffer) {
                Some(at) => at,
                None if is_at_start && !self.buffer.is_empty() => 0,
                None if self.read_more()? => {
                    is_new_block = true;
                    continue;
                }
                None => return Ok(None),
            };
            let line = &self.buffer[start..];
            let is_wanted = memchr::memmem::find(line, &self.needle).is_some();
            let is_parsed = is_wanted || is_new_block;
            let entry = is_parsed.then(|| LogEntry::parse(line)).flatten();
            self.buffer.truncate(start);
            match entry {
                Some(entry) if entry.time < self.since => return Ok(None),
                Some(entry) => match entry.if_of(self.host).filter(|_| is_wanted) {
                    None => is_new_block = false,
                    found => return Ok(found),
                },
                None => {}
            }
        }
    }

    /// Says whether there may be more.
    fn read_more(&mut self) -> Result<bool> {
        let Some(Opened { path, file, unread }) =
            self.current.as_mut().filter(|file| file.unread > 0)
        else {
            return self.open_next();
        };
        let length = BLOCK.min(*unread);
        *unread -= length;
        let mut block = vec![0; length as usize];
        file.read_exact_at(&mut block, *unread).at(path)?;
        if self.buffer.len() < LONGEST_LINE {
            block.append(&mut self.buffer);
        }
        self.buffer = block;
        Ok(true)
    }

    fn open_next(&mut self) -> Result<bool> {
        let Some(path) = self.older.pop() else {
            return Ok(false);
        };
        if let Some(file) = fs::open(&path)? {
            let metadata = file.metadata().at(&path)?;
            if !self.inodes.contains(&metadata.ino()) {
                self.inodes.push(metadata.ino());
                let unread = metadata.len();
                self.current = Some(Opened { path, file, unread });
            }
        }
        Ok(true)
    }
}

impl Iterator for Backwards {
    type Item = Result<LogEntry>;

    fn next(&mut self) -> Option<Result<LogEntry>> {
        let next = self.next_entry().transpose();
        if !matches!(next, Some(Ok(_))) {
            self.older.clear();
            self.current = None;
            self.buffer.clear();
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn time(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    fn lines(seconds: Range<i64>) -> String {
        let line = |second| {
            let entry = LogEntry {
                time: time(second),
                session: format!("s{}", second % 100),
                summary: "가".repeat(second as usize % 300),
                ..LogEntry::default()
            };
            serde_json::to_string(&entry).unwrap() + "\n"
        };
        seconds.map(line).collect()
    }

    fn store_with(generations: [String; 2]) -> (tempfile::TempDir, Store) {
        let directory = tempfile::tempdir().unwrap();
        let store = Store::new("", directory.path());
        for (number, text) in generations.iter().enumerate() {
            fs::write_private(&store.log_file(number), text).unwrap();
        }
        (directory, store)
    }

    fn seconds(entries: impl Iterator<Item = Result<LogEntry>>) -> Vec<i64> {
        entries
            .map(|entry| entry.unwrap().time.as_second())
            .collect()
    }

    #[test]
    fn every_entry_comes_once_across_blocks_files_and_damage() {
        let damaged = format!("{}\n{{\"v\":1,\"ti", "\0".repeat(3 << 20));
        let older = format!("\u{feff}{}", lines(0..400).replace('\n', "\r\n"));
        let (_directory, store) = store_with([
            lines(400..600) + &damaged + &lines(600..900),
            older.trim_end().to_owned(),
        ]);
        assert_eq!(seconds(read_back(&store)), Vec::from_iter((0..900).rev()));
        let some = read_back(&store).with_value("s7").since(time(300));
        assert_eq!(seconds(some), [807, 707, 607, 507, 407, 307]);
    }

    #[test]
    fn older_files_are_not_opened_unless_they_are_needed() {
        let (_directory, store) = store_with([lines(400..900), lines(0..400)]);
        std::fs::create_dir(store.log_file(2)).unwrap();
        assert_eq!(seconds(read_back(&store).take(2)), [899, 898]);
        let none = read_back(&store).with_value("nobody").since(time(500));
        assert_eq!(none.count(), 0);
        assert!(read_back(&store).last().unwrap().is_err());
    }

    #[test]
    fn a_rotation_meanwhile_repeats_nothing() {
        let (_directory, store) = store_with([lines(2..4), lines(0..2)]);
        let mut entries = read_back(&store);
        entries.next();
        for number in [1, 0] {
            std::fs::rename(store.log_file(number), store.log_file(number + 1)).unwrap();
        }
        assert_eq!(seconds(entries), [2, 1, 0]);
    }
}
