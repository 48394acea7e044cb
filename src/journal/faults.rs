//! The latest fault of each kind, apart from the log, which may be what has failed. Each is a file
//! whose name and time say enough even if the disk had no room for its text.

use std::io::Write;
use std::time::SystemTime;

use jiff::Timestamp;

use crate::error::Result;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text::file_name_for;

/// In the place of a hook's name, for the log itself.
pub const LOG: &str = "log";

pub struct Fault {
    pub hook: String,
    pub time: Timestamp,
    /// The message or, failing that, its id.
    pub cause: String,
}

/// If this fails too, there is nobody left to tell.
pub fn note(store: &Store, hook: &str, error_id: &str, message: &str) {
    let path = store
        .bucket(Bucket::Faults)
        .join(format!("{}.{error_id}", file_name_for(hook)));
    let _ = fs::open_append(&path).and_then(|mut file| {
        file.set_len(0)?;
        file.set_modified(SystemTime::now())?;
        file.write_all(message.as_bytes())
    });
}

pub fn latest(store: &Store) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for path in fs::list(&store.bucket(Bucket::Faults))? {
        if let Some((hook, error_id)) = fs::name_of(&path).rsplit_once('.')
            && let Some(time) = fs::modified(&path)
        {
            let mut cause = fs::read_lossily(&path)?;
            if cause.is_empty() {
                cause = error_id.to_owned();
            }
            let hook = hook.to_owned();
            faults.push(Fault { hook, time, cause });
        }
    }
    Ok(faults)
}
