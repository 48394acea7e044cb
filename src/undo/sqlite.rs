//! A SQLite database is one entry together with its log or journal: a copy of either alone can be
//! damaged, or lack the latest rows.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::sys::fs;

const MAGIC: &[u8] = b"SQLite format 3\0";
const SMALLEST_PAGE: u64 = 512;
pub const LOG: &str = "-wal";
pub const JOURNALS: [&str; 2] = [LOG, "-journal"];
/// An index of the log, which SQLite builds again.
pub const INDEX: &str = "-shm";

pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn start_of(path: &Path, length: usize) -> Vec<u8> {
    let mut start = Vec::new();
    if let Ok(Some(file)) = fs::open(path) {
        // What cannot be read has no header.
        let _ = file.take(length as u64).read_to_end(&mut start);
    }
    start
}

pub fn is_database(path: &Path, size: u64) -> bool {
    size > 0 && size.is_multiple_of(SMALLEST_PAGE) && start_of(path, MAGIC.len()) == MAGIC
}

/// Without its free pages, by its header.
pub fn bytes_used(database: &Path) -> u64 {
    let header = start_of(database, 40);
    let number = |at: std::ops::Range<usize>| {
        let bytes = header.get(at).unwrap_or_default().iter();
        bytes.fold(0, |number, byte| number << 8 | u64::from(*byte))
    };
    // The largest size of a page is written as 1.
    let page = Some(number(16..18))
        .filter(|size| *size > 1)
        .unwrap_or(1 << 16);
    page * number(28..32).saturating_sub(number(36..40))
}

/// The database that a file is the log, journal or index of.
pub fn database_of(path: &Path) -> Option<&Path> {
    let name = path.as_os_str().as_bytes();
    let mut endings = JOURNALS.iter().chain([&INDEX]);
    let stem = endings.find_map(|ending| name.strip_suffix(ending.as_bytes()))?;
    let database = Path::new(OsStr::from_bytes(stem));
    let metadata = database.symlink_metadata().ok()?;
    (metadata.is_file() && is_database(database, metadata.len())).then_some(database)
}

/// The size and time of a database's log or journal, if that holds anything.
pub fn journal_of(path: &Path, size: u64) -> Option<(u64, SystemTime)> {
    if !is_database(path, size) {
        return None;
    }
    JOURNALS.iter().find_map(|ending| {
        let journal = with_ending(path, ending).symlink_metadata().ok()?;
        (journal.len() > 0).then_some((journal.len(), journal.modified().ok()?))
    })
}

/// It changes whenever the log starts afresh. Empty without a log.
pub fn header_of_log(database: &Path) -> Vec<u8> {
    start_of(&with_ending(database, LOG), 32)
}
