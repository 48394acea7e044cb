//! A sandbox for a host's directory: the host reads the person's files, and writes beside copies.

use std::fs::{self as std_fs, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::fs;
use crate::text;

/// Copies a file byte for byte. One that is missing stays missing, and one that we may not read
/// stays unreadable. A link is followed, because a host would write through it.
pub fn copy(real: &Path, sandbox: &Path) -> Result<()> {
    let Some(metadata) = fs::unless_missing(std_fs::metadata(real)).at(real)? else {
        return Ok(());
    };
    if metadata.is_dir() {
        return fs::create_private_dir(sandbox).at(sandbox);
    }
    if !metadata.is_file() {
        return Err(notice!("live-special-file", path = real).into());
    }
    match std_fs::read(real) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            fs::write_private(sandbox, "")?;
            std_fs::set_permissions(sandbox, Permissions::from_mode(0o000)).at(sandbox)
        }
        bytes => fs::write_private(sandbox, bytes.at(real)?),
    }
}

/// Copies the files directly in a directory whose names are wanted. Its directories arrive empty.
pub fn copy_files(real: &Path, sandbox: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    fs::create_private_dir(sandbox).at(sandbox)?;
    for path in fs::list(real)? {
        let name = fs::name_of(&path);
        if !name.is_empty() && is_wanted(name) {
            copy(&path, &sandbox.join(name))?;
        }
    }
    Ok(())
}

/// Links those of `names` that exist. They are for code, which is run where it is.
pub fn link(real: &Path, sandbox: &Path, names: &[&str]) -> Result<()> {
    for name in names {
        let target = real.join(name);
        let link = sandbox.join(name);
        if !fs::is_missing(&target) {
            let directory = link.parent().unwrap_or(sandbox);
            fs::create_private_dir(directory).at(directory)?;
            symlink(&target, &link).at(&link)?;
        }
    }
    Ok(())
}

/// Puts a script where the sandbox would have our binary. It runs the real one, which finds its
/// installation by its own path.
pub fn forward_binary(real: &Store, sandbox: &Path) -> Result<()> {
    let binary = text::shell_path(&real.binary());
    let script = Store::new(real.host, sandbox).binary();
    fs::write_private(&script, format!("#!/bin/sh\nexec {binary} \"$@\"\n"))?;
    std_fs::set_permissions(&script, Permissions::from_mode(0o700)).at(&script)
}
