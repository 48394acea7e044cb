//! When a hook last ran in each session: the modification time of an empty file.

use jiff::Timestamp;

use super::heartbeat;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text::file_name_for;

/// If this fails, a call may be judged twice.
pub fn note(store: &Store, session: &str) {
    heartbeat::touch(&store.bucket(Bucket::LastCall).join(file_name_for(session)));
}

pub fn last(store: &Store, session: &str) -> Option<Timestamp> {
    fs::modified(&store.bucket(Bucket::LastCall).join(file_name_for(session)))
}
