//! A host's file of a conversation, with a JSON record on each line.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::sys::fs;

/// The records after byte `start`, in at most the last `limit` bytes, and where they end.
pub fn records(path: &Path, start: u64, limit: u64) -> Result<(Vec<Value>, u64)> {
    let (lines, end) = whole_lines(path, start, limit)?;
    Ok((parsed(&lines).collect(), end))
}

/// What `pick` makes of the newest record that it takes, in at most the last `limit` bytes.
pub fn latest<T>(path: &Path, limit: u64, pick: impl Fn(&Value) -> Option<T>) -> Option<T> {
    let (lines, _) = whole_lines(path, 0, limit).ok()?;
    parsed(&lines).rev().find_map(|record| pick(&record))
}

fn parsed(lines: &[u8]) -> impl DoubleEndedIterator<Item = Value> {
    let lines = lines.split(|byte| *byte == b'\n');
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}

fn whole_lines(path: &Path, start: u64, limit: u64) -> Result<(Vec<u8>, u64)> {
    let Some(mut file) = fs::open(path)? else {
        return Ok((Vec::new(), 0));
    };
    let size = file.metadata().at(path)?.len();
    // A file that has shrunk was written anew.
    let start = if start > size { 0 } else { start }.max(size.saturating_sub(limit));
    let mut bytes = Vec::with_capacity((size - start) as usize);
    file.seek(SeekFrom::Start(start))
        .and_then(|_| file.take(limit).read_to_end(&mut bytes))
        .at(path)?;
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1));
    let end = start + bytes.len() as u64;
    Ok((bytes, end))
}
