//! What a path is, without opening it.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nix::unistd::{AccessFlags, access};

/// Unlike `!path.exists()`, false for what merely cannot be reached.
pub fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// A pipe cannot, and on macOS neither can a file behind an open descriptor: the second reader goes
/// on where the first stopped.
pub fn can_be_read_twice(path: &Path) -> bool {
    path.is_file() && !path.starts_with("/dev/stdin") && !path.starts_with("/dev/fd")
}

/// With links resolved, if they can be.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether both paths lead to one file, by whatever kind of link.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let id = |path| fs::metadata(path).map(|file| (file.dev(), file.ino()));
    id(one).is_ok_and(|one| id(other).is_ok_and(|other| one == other))
}

pub fn name_of(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

pub fn mode(path: &Path) -> Option<u32> {
    fs::metadata(path)
        .ok()
        .map(|metadata| metadata.mode() & 0o7777)
}

pub fn owner(path: &Path) -> Option<u32> {
    fs::metadata(path).ok().map(|metadata| metadata.uid())
}

/// The bits of a file's mode that let another user write it. Under the common umask 002, a
/// directory is writable by a group that is its owner's alone.
pub fn bits_that_let_others_write(path: &Path) -> u32 {
    let Ok(metadata) = fs::metadata(path) else {
        return 0;
    };
    let private_group = metadata.is_dir() && metadata.gid() == metadata.uid();
    metadata.mode() & if private_group { 0o002 } else { 0o022 }
}

pub fn modified(path: &Path) -> Option<Timestamp> {
    fs::metadata(path)
        .and_then(|metadata| metadata.modified())
        .ok()?
        .try_into()
        .ok()
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}

pub fn require_writable(path: &Path) -> io::Result<()> {
    access(path, AccessFlags::W_OK)?;
    let disk = nix::sys::statvfs::statvfs(path)?;
    // Some file systems count no blocks at all.
    if disk.blocks() > 0 && disk.blocks_available() == 0 && !nix::unistd::geteuid().is_root() {
        return Err(nix::errno::Errno::ENOSPC.into());
    }
    Ok(())
}

/// Where a write to `path` must land for a symlink, even a dangling one, to survive.
pub fn link_target(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow)
        .take(40)
        .last()
        .unwrap_or_else(|| path.to_owned())
}
