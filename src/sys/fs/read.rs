//! Reading. Only "not found" means absent.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::metadata::{name_of, real_path};
use crate::error::{AtPath, Error, Result};
use crate::i18n::notice;
use crate::text::without_bom;

pub fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Opening a pipe would wait for ever, and a device may never end. The null device, which is how
/// a sandbox hides a file, is an empty one.
pub fn open(path: &Path) -> Result<Option<File>> {
    let Some(metadata) = unless_missing(path.metadata()).at(path)? else {
        return Ok(None);
    };
    if !metadata.is_file() && real_path(path) != Path::new("/dev/null") {
        return Err(notice!("not-a-file", path).into());
    }
    unless_missing(without_waiting().read(true).open(path)).at(path)
}

pub(super) fn without_waiting() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags(nix::libc::O_NONBLOCK);
    options
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(mut file) = open(path)? else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).at(path)?;
    Ok(Some(bytes))
}

pub fn read_text(path: &Path) -> Result<Option<String>> {
    open(path)?.map(io::read_to_string).transpose().at(path)
}

/// For a file that is only searched, in whatever encoding. Empty if it is not there.
pub fn read_lossily(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?.unwrap_or_default()).into_owned())
}

pub fn holds(path: &Path, bytes: &[u8]) -> Result<bool> {
    Ok(read(path)?.as_deref() == Some(bytes))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = read_text(path)? else {
        return Ok(None);
    };
    serde_json::from_str(without_bom(&text))
        .map(Some)
        .map_err(|cause| Error::caused(notice!("json-damaged", path), cause))
}

/// The entries of a directory by name; none if it is not there.
pub fn list(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = unless_missing(fs::read_dir(directory))
        .at(directory)?
        .into_iter()
        .flatten();
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()
        .at(directory)?;
    paths.sort();
    Ok(paths)
}

/// Those of them whose names end so.
pub fn list_ending(directory: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let mut paths = list(directory)?;
    paths.retain(|path| name_of(path).ends_with(ending));
    Ok(paths)
}
