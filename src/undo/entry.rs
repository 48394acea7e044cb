//! One file, directory or link as it was before a call, and where its contents are now.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::sqlite;
use crate::sys::fs::path_as_bytes;

const BLOCK: u64 = 4_096;
const SECOND: i64 = 1_000_000_000;
/// A file's times move in steps of up to this many nanoseconds, where they have fractions at all.
const CLOCK_STEP: i64 = 10_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// With the links above it resolved.
    #[serde(with = "path_as_bytes")]
    pub path: PathBuf,
    pub mode: u32,
    pub owner: (u32, u32),
    pub version: Version,
    /// When it was made or last written, whichever is later. A move changes neither.
    pub written: i64,
    /// It was copied so soon after a write that another write need not show in `version`.
    pub is_fresh: bool,
    /// Git has it in another form, as with CRLF or LFS, so it needs a copy but would not be missed.
    pub is_converted: bool,
    pub content: Content,
}

/// What tells one state of a file from the next. Times are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Version {
    pub inode: u64,
    pub size: u64,
    pub modified: i64,
    changed: i64,
    /// The size and time of a SQLite database's log or journal.
    pub journal: Option<(u64, i64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Directory,
    Link(#[serde(with = "path_as_bytes")] PathBuf),
    /// The name of a copy. It is never less than the time at which the copying began.
    Copy(i64),
    /// The id of the blob that has the same bytes.
    Git(String),
    NotKept,
}

pub fn nanoseconds(time: SystemTime) -> i64 {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    since.as_nanos() as i64
}

pub fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

/// What a file of that size takes on a disk.
pub fn on_disk(size: u64) -> u64 {
    size.max(1).next_multiple_of(BLOCK)
}

impl Version {
    pub fn of(metadata: &Metadata) -> Version {
        let time = |seconds: i64, part: i64| seconds.saturating_mul(SECOND).saturating_add(part);
        Version {
            inode: metadata.ino(),
            size: metadata.len(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            journal: None,
        }
    }

    /// What stays the same when the file is moved, or is given another mode.
    pub fn of_contents(self) -> Version {
        Version { changed: 0, ..self }
    }

    pub fn is_fresh(&self) -> bool {
        let has_fraction = self.changed % SECOND != 0;
        let step = if has_fraction { CLOCK_STEP } else { 2 * SECOND };
        now().saturating_sub(self.changed) < step
    }
}

impl Entry {
    /// `None` for a pipe, a socket or a device, which hold nothing to keep and must not be opened.
    pub fn new(path: PathBuf, metadata: &Metadata) -> Option<Entry> {
        let content = match metadata.file_type() {
            kind if kind.is_file() => Content::NotKept,
            kind if kind.is_dir() => Content::Directory,
            kind if kind.is_symlink() => Content::Link(path.read_link().ok()?),
            _ => return None,
        };
        let version = Version::of(metadata);
        Some(Entry {
            path,
            mode: metadata.mode() & 0o7777,
            owner: (metadata.uid(), metadata.gid()),
            version,
            written: version
                .modified
                .max(metadata.created().map_or(0, nanoseconds)),
            is_fresh: false,
            is_converted: false,
            content,
        })
    }

    /// What is at the path now. A link is not followed.
    pub fn at(path: &Path) -> Option<Entry> {
        Entry::new(path.to_owned(), &path.symlink_metadata().ok()?)
    }

    /// What is in its place now. What lies behind a link that has replaced its directory is not.
    pub fn successor(&self) -> Option<Entry> {
        let now = Entry::at(&self.path).filter(|_| self.has_its_directory());
        now.map(Entry::with_journal)
    }

    pub fn has_its_directory(&self) -> bool {
        let parent = self.path.parent().unwrap_or(&self.path);
        parent.canonicalize().is_ok_and(|real| real == parent) && parent.is_dir()
    }

    /// For a database, with the state of its log.
    pub fn with_journal(mut self) -> Entry {
        if self.is_file() {
            let journal = sqlite::journal_of(&self.path, self.version.size);
            self.version.journal = journal.map(|(size, time)| (size, nanoseconds(time)));
        }
        self
    }

    pub fn is_file(&self) -> bool {
        !matches!(self.content, Content::Directory | Content::Link(_))
    }

    pub fn is_directory(&self) -> bool {
        self.content == Content::Directory
    }

    /// What a copy of it takes.
    pub fn bytes(&self) -> u64 {
        let journal = self.version.journal.map_or(0, |(size, _)| on_disk(size));
        if self.is_file() {
            on_disk(self.version.size) + journal
        } else {
            0
        }
    }

    /// What its copy takes, if it has one.
    pub fn bytes_kept(&self) -> u64 {
        match self.content {
            Content::Copy(_) => self.bytes(),
            _ => 0,
        }
    }

    /// The most that it takes in a record.
    pub fn bytes_listed(&self) -> u64 {
        let target = match &self.content {
            Content::Link(target) => target.as_os_str().len(),
            _ => 0,
        };
        (self.path.as_os_str().len() + target + 200) as u64
    }
}
