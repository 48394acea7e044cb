//! A stand-in for a host's directory: the host reads the person's files, and writes beside copies.

use std::fs::{self as std_fs, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::sys::fs;
use crate::text;

/// Copies a file byte for byte. One that is missing stays missing, and one that we may not read
/// stays unreadable. A link is followed, because a host would write through it.
pub fn copy(real: &Path, stand_in: &Path) -> Result<()> {
    let Some(metadata) = fs::unless_missing(std_fs::metadata(real)).at(real)? else {
        return Ok(());
    };
    if metadata.is_dir() {
        return fs::create_private_dir(stand_in).at(stand_in);
    }
    if !metadata.is_file() {
        return Err(notice!("live-special-file", path = real).into());
    }
    match std_fs::read(real) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            fs::write_private(stand_in, "")?;
            std_fs::set_permissions(stand_in, Permissions::from_mode(0o000)).at(stand_in)
        }
        bytes => fs::write_private(stand_in, bytes.at(real)?),
    }
}

/// Copies the files directly in a directory whose names are wanted. Its directories arrive empty.
pub fn copy_files(real: &Path, stand_in: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    fs::create_private_dir(stand_in).at(stand_in)?;
    for path in fs::list(real)? {
        let name = fs::name_of(&path);
        if !name.is_empty() && is_wanted(name) {
            copy(&path, &stand_in.join(name))?;
        }
    }
    Ok(())
}

/// Links those of `names` that exist. They are for code, which is run where it is.
pub fn link(real: &Path, stand_in: &Path, names: &[&str]) -> Result<()> {
    for name in names {
        let target = real.join(name);
        let link = stand_in.join(name);
        if !fs::is_missing(&target) {
            let directory = link.parent().unwrap_or(stand_in);
            fs::create_private_dir(directory).at(directory)?;
            symlink(&target, &link).at(&link)?;
        }
    }
    Ok(())
}

/// Puts a script in the stand-in that becomes the real program.
pub fn forward(real: &Path, stand_in: &Path) -> Result<()> {
    let script = format!("#!/bin/sh\nexec {} \"$@\"\n", text::shell_path(real));
    fs::write_private(stand_in, script)?;
    std_fs::set_permissions(stand_in, Permissions::from_mode(0o700)).at(stand_in)
}
