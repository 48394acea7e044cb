//! The files in which undo lists what it has kept. They are in postcard's binary format, because a
//! project's list is read around every program, and a name need not be text.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{AtPath, Error, Result};
use crate::i18n::notice;
use crate::sys::fs;

/// It ends in the format's version. Any change to a stored type needs a new one.
const HEADER: &[u8] = b"iris-undo 1\n";

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, HEADER.to_vec()).expect("a record is plain data")
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = std::fs::read(path).at(path)?;
    let body = bytes.strip_prefix(HEADER);
    let body = body.ok_or_else(|| io::Error::other("unknown format"));
    body.and_then(|body| postcard::from_bytes(body).map_err(io::Error::other))
        .map_err(|cause| Error::caused(notice!("undo-damaged", path), cause))
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    fs::write_private(path, encode(value))
}
