//! When each hook last fired for real: the modification time of an empty file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;

use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text::file_name_for;

fn path(store: &Store, site: &str, hook: &str) -> PathBuf {
    store
        .bucket(Bucket::Fired)
        .join(format!("{}.{hook}", file_name_for(site)))
}

/// If this fails, the doctor says that the hook has not been seen firing.
pub fn beat(store: &Store, site: &str, hook: &str) {
    touch(&path(store, site, hook));
}

pub(super) fn touch(path: &Path) {
    let _ = fs::open_append(path).and_then(|file| file.set_modified(SystemTime::now()));
}

pub fn last(store: &Store, site: &str, hook: &str) -> Option<Timestamp> {
    fs::modified(&path(store, site, hook))
}
