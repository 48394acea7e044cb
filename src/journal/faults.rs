//! The latest fault of each kind, apart from the log, which may be what has failed. Each is a file
//! whose name and time say enough even if the disk had no room for its text.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::store::Store;
use crate::sys::fs;
use crate::text::file_name_for;

/// In the place of a hook's name, for the log itself.
pub const LOG: &str = "log";

fn directory(store: &Store) -> PathBuf {
    store.state().join("faults")
}

/// If this fails too, there is nobody left to tell.
pub fn note(store: &Store, hook: &str, cause: &str, message: &str) {
    let path = directory(store).join(file_name_for(&format!("{hook}.{cause}")));
    let _ = fs::open_append(&path).and_then(|mut file| {
        file.set_len(0)?;
        file.set_modified(SystemTime::now())?;
        file.write_all(message.as_bytes())
    });
}
