//! Reading the log as it grows, across rotations.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::entry::LogEntry;
use crate::error::{AtPath, Result};
use crate::store::Store;
use crate::sys::fs;

pub struct Follower {
    host: &'static str,
    path: PathBuf,
    file: Option<File>,
    /// The start of a line whose end has not been written yet.
    partial: Vec<u8>,
}

fn inode(file: Option<&File>) -> Option<u64> {
    Some(file?.metadata().ok()?.ino())
}

impl Follower {
    pub fn at_end(store: &Store) -> Result<Follower> {
        let path = store.log_file(0);
        let mut file = fs::open(&path)?;
        if let Some(file) = &mut file {
            file.seek(SeekFrom::End(0)).at(&path)?;
        }
        Ok(Follower {
            host: store.host,
            path,
            file,
            partial: Vec::new(),
        })
    }

    /// The entries written since the last call.
    pub fn news(&mut self) -> Result<Vec<LogEntry>> {
        let current = fs::open(&self.path)?;
        if let Some(file) = &mut self.file {
            file.read_to_end(&mut self.partial).at(&self.path)?;
        }
        if inode(current.as_ref()) != inode(self.file.as_ref()) {
            self.file = current;
        }
        let complete = memchr::memrchr(b'\n', &self.partial).map_or(0, |at| at + 1);
        let bytes = self.partial.drain(..complete);
        let lines = bytes.as_slice().split(|byte| *byte == b'\n');
        let entries = lines.filter_map(|line| LogEntry::parse(line)?.if_of(self.host));
        Ok(entries.collect())
    }
}
