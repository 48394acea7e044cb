//! A person's exceptions, each for one exact call that the log shows was blocked.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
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
    store
        .exceptions()
        .join(format!("{}.json", file_name_for(fingerprint)))
}

/// `None` if it is not there or has expired.
fn load(path: &Path) -> Result<Option<Exception>> {
    Ok(fs::read_json(path)?.filter(|exception: &Exception| exception.expires > clock::now()))
}

pub fn list(store: &Store) -> Result<Vec<Exception>> {
    fs::list_ending(&store.exceptions(), ".json")?
        .iter()
        .filter_map(|path| load(path).transpose())
        .collect()
}

pub fn grant(store: &Store, exception: &Exception) -> Result<()> {
    for path in fs::list(&store.exceptions())? {
        if !matches!(load(&path), Ok(Some(_))) {
            fs::remove(&path)?;
        }
    }
    let path = path(store, &exception.fingerprint);
    fs::write_json(&path, exception)?;
    // Where root grants and users run the hooks, they must be able to read it.
    if store.is_for_all_users() {
        for (path, mode) in [(store.exceptions(), 0o755), (path, 0o644)] {
            std::fs::set_permissions(&path, Permissions::from_mode(mode)).at(&path)?;
        }
    }
    Ok(())
}

pub fn revoke(store: &Store, exception: &Exception) -> Result<()> {
    fs::remove(&path(store, &exception.fingerprint))
}

/// Whether this call is excepted. Of parallel calls, only one gets an exception that holds once.
pub fn claim(store: &Store, fingerprint: &str) -> Result<bool> {
    let path = path(store, fingerprint);
    let Some(exception) = load(&path)? else {
        return Ok(false);
    };
    if !exception.once {
        return Ok(true);
    }
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let used = store
                .state()
                .join(format!("used-{}", exception.expires.as_nanosecond()));
            match fs::create_private_dir(&store.state())
                .and_then(|()| std::fs::File::create_new(&used))
            {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
                created => created.map(|_| true).at(&used),
            }
        }
        removed => Ok(fs::unless_missing(removed).at(&path)?.is_some()),
    }
}
