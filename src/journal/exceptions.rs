//! A person's exceptions, each for one exact call that the log shows was blocked.

use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text::file_name_for;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exception {
    /// The id of the logged block.
    pub id: String,
    pub fingerprint: String,
    pub rule: String,
    pub summary: String,
    pub once: bool,
    pub expires: Timestamp,
}

fn path(store: &Store, fingerprint: &str) -> PathBuf {
    store.exceptions().join(format!("{}.json", file_name_for(fingerprint)))
}

fn load(path: &std::path::Path) -> Option<Exception> {
    serde_json::from_slice(&std::fs::read(path).ok()?)
        .ok()
        .filter(|exception: &Exception| exception.expires > clock::now())
}

pub fn list(store: &Store) -> Vec<Exception> {
    fs::list_or_nothing(&store.exceptions()).iter().filter_map(|path| load(path)).collect()
}

pub fn grant(store: &Store, exception: &Exception) -> io::Result<()> {
    for expired in fs::list_or_nothing(&store.exceptions()).into_iter().filter(|path| load(path).is_none()) {
        std::fs::remove_file(expired)?;
    }
    let path = path(store, &exception.fingerprint);
    fs::write_private(&path, serde_json::to_vec(exception)?)?;
    // Where root grants and users run the hooks, they must be able to read it.
    if store.is_for_all_users() {
        std::fs::set_permissions(store.exceptions(), PermissionsExt::from_mode(0o755))?;
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o644))?;
    }
    Ok(())
}

pub fn revoke(store: &Store, exception: &Exception) -> io::Result<()> {
    std::fs::remove_file(path(store, &exception.fingerprint))
}

/// Whether this call is excepted. Of parallel calls, only one gets an exception that holds once.
pub fn claim(store: &Store, fingerprint: &str) -> bool {
    let Some(exception) = load(&path(store, fingerprint)) else { return false };
    if !exception.once {
        return true;
    }
    match revoke(store, &exception) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            let used = store.state().join(format!("used-{}", exception.expires.as_nanosecond()));
            fs::create_private_dir(&store.state()).and_then(|()| std::fs::File::create_new(used)).is_ok()
        }
        removed => removed.is_ok(),
    }
}
