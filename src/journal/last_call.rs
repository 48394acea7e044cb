//! When a hook last ran in each session: the modification time of an empty file.

use std::path::PathBuf;

use jiff::Timestamp;

use super::heartbeat;
use crate::store::Store;
use crate::sys::fs;
use crate::text::file_name_for;

pub(super) fn directory(store: &Store) -> PathBuf {
    store.state().join("last-call")
}

/// If this fails, a call may be judged twice.
pub fn note(store: &Store, session: &str) {
    heartbeat::touch(&directory(store).join(file_name_for(session)));
}

pub fn last(store: &Store, session: &str) -> Option<Timestamp> {
    fs::modified(&directory(store).join(file_name_for(session)))
}
