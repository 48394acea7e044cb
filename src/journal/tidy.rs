//! Removing state that has had its time.

use std::time::Duration;

use super::{heartbeat, last_call, migration, notes, owners, told};
use crate::error::Result;
use crate::store::Store;
use crate::sys::{clock, fs};

const DAY: Duration = Duration::from_secs(86_400);

/// Does its work once a day, and otherwise looks at one file.
pub fn tidy(store: &Store) -> Result<()> {
    let stamp = store.state().join("tidied");
    let yesterday = clock::before(DAY);
    if fs::modified(&stamp).is_some_and(|time| (yesterday..=clock::now()).contains(&time)) {
        return Ok(());
    }
    fs::write_private(&stamp, "")?;
    fs::remove_older(&told::directory(store), clock::before(30 * DAY))?;
    fs::remove_older(&notes::directory(store), clock::before(30 * DAY))?;
    fs::remove_older(&owners::directory(store), clock::before(30 * DAY))?;
    fs::remove_older(&heartbeat::directory(store), clock::before(365 * DAY))?;
    fs::remove_older(&last_call::directory(store), yesterday)?;
    migration::remove_last_calls_from_baselines(store)?;
    for path in fs::list(&store.state())? {
        let name = fs::name_of(&path);
        let is_left_over = name.starts_with(fs::TEMPORARY_PREFIX) || name.starts_with("rehearsal-");
        if has_expired(name) || (is_left_over && fs::modified(&path) < Some(yesterday)) {
            fs::remove(&path)?;
        }
    }
    Ok(())
}

/// The record that an exception has been used is named after the time at which that expires.
fn has_expired(name: &str) -> bool {
    let expires = name.strip_prefix("used-").and_then(|end| end.parse().ok());
    expires.is_some_and(|expires: i128| expires < clock::now().as_nanosecond())
}
