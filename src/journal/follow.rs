//! Reading the log as it grows, across rotations.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::LogEntry;
use crate::store::Store;

pub struct Follower {
    path: PathBuf,
    file: Option<File>,
    /// The start of a line whose end has not been written yet.
    partial: Vec<u8>,
}

impl Follower {
    pub fn at_end(store: &Store) -> Follower {
        let path = super::path(store, 0);
        let file = File::open(&path).and_then(|mut file| file.seek(SeekFrom::End(0)).map(|_| file)).ok();
        Follower { path, file, partial: Vec::new() }
    }

    /// The entries written since the last call.
    pub fn news(&mut self) -> Vec<LogEntry> {
        let inode =
            |file: &Option<File>| file.as_ref().and_then(|file| file.metadata().ok()).map(|metadata| metadata.ino());
        let current = File::open(&self.path).ok();
        if let Some(file) = &mut self.file {
            // What cannot be read now is read next time.
            let _ = file.read_to_end(&mut self.partial);
        }
        if inode(&current) != inode(&self.file) {
            self.file = current;
        }
        let complete = self.partial.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        self.partial.drain(..complete).as_slice().split(|byte| *byte == b'\n').filter_map(LogEntry::parse).collect()
    }
}
