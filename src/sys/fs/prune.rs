//! Keeping a directory of state from growing for ever.

use std::path::Path;

use jiff::Timestamp;

use super::metadata::modified;
use super::read::list;
use super::write::remove;
use crate::error::Result;

/// Makes room for one more file among at most `limit`. The oldest quarter goes at once, so that
/// most calls only count names.
pub fn make_room(directory: &Path, limit: usize) -> Result<()> {
    let mut files = list(directory)?;
    if files.len() < limit {
        return Ok(());
    }
    files.sort_by_cached_key(|path| modified(path));
    files.truncate(files.len() - limit * 3 / 4);
    files.iter().try_for_each(|path| remove(path))
}

pub fn remove_older(directory: &Path, time: Timestamp) -> Result<()> {
    let mut files = list(directory)?;
    files.retain(|path| modified(path).is_some_and(|changed| changed < time));
    files.iter().try_for_each(|path| remove(path))
}
