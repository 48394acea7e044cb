//! When a hook last ran in each session: the modification time of an empty file.

use jiff::Timestamp;

use super::heartbeat;
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// If this fails, a call may be judged twice.
pub fn note(store: &Store, session: &str) {
    heartbeat::touch(&store.file_in(Bucket::LastCall, session));
}

pub fn last(store: &Store, session: &str) -> Option<Timestamp> {
    fs::modified(&store.file_in(Bucket::LastCall, session))
}
