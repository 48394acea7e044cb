//! Reading, atomic writing and locking.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use nix::unistd::{AccessFlags, access};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{AtPath, Error, Result};
use crate::i18n::notice;
use crate::text::without_bom;

/// Temporary files start with this, so that those of a killed run can be swept up.
pub const TEMPORARY_PREFIX: &str = ".iris-tmp-";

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
        return Err(notice!("not-a-file", path = path.display()).into());
    }
    unless_missing(without_waiting().read(true).open(path)).at(path)
}

fn without_waiting() -> OpenOptions {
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

/// Unlike `!path.exists()`, false for what merely cannot be reached.
pub fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// With links resolved, if they can be.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = read_text(path)? else {
        return Ok(None);
    };
    serde_json::from_str(without_bom(&text))
        .map_err(|cause| Error::caused(notice!("json-damaged", path = path.display()), cause))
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

/// Already gone is as good.
pub fn remove(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).map(drop).at(path)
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

/// Where temporary files go. `TMPDIR` may be gone, or be root's after root has become a user.
pub fn scratch_directory() -> PathBuf {
    let named = std::env::temp_dir();
    if require_writable(&named.join(".")).is_ok() {
        named
    } else {
        PathBuf::from("/tmp")
    }
}

/// A directory that goes when the value does.
pub fn scratch(prefix: &str) -> Result<tempfile::TempDir> {
    let parent = scratch_directory();
    tempfile::Builder::new()
        .prefix(prefix)
        .tempdir_in(&parent)
        .at(&parent)
}

/// Where a write to `path` must land for a symlink, even a dangling one, to survive.
pub fn link_target(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow)
        .take(40)
        .last()
        .unwrap_or_else(|| path.to_owned())
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// What a file has besides its bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attributes {
    pub mode: u32,
    pub owner: Option<(u32, u32)>,
    pub modified: Option<SystemTime>,
}

impl Attributes {
    pub const PRIVATE: Attributes = Attributes {
        mode: 0o600,
        owner: None,
        modified: None,
    };

    pub fn of(path: &Path) -> Option<Attributes> {
        let metadata = fs::metadata(path).ok()?;
        let owner = Some((metadata.uid(), metadata.gid()));
        Some(Attributes {
            mode: metadata.mode() & 0o7777,
            owner,
            modified: metadata.modified().ok(),
        })
    }
}

/// A file's complete next contents, on disk beside it and one rename from taking its place.
pub struct Staged(tempfile::TempPath, PathBuf);

impl Staged {
    pub fn new(path: &Path, bytes: &[u8], attributes: Attributes) -> io::Result<Staged> {
        let directory = path.parent().unwrap_or(Path::new("."));
        let mut temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempfile_in(directory)?;
        let file = temporary.as_file_mut();
        file.write_all(bytes)?;
        let created = file.metadata()?;
        if let Some((user, group)) = attributes
            .owner
            .filter(|owner| *owner != (created.uid(), created.gid()))
        {
            fchown(&*file, Some(user), Some(group))?;
        }
        file.set_permissions(Permissions::from_mode(attributes.mode))?;
        if let Some(time) = attributes.modified {
            file.set_modified(time)?;
        }
        Ok(Staged(temporary.into_temp_path(), path.to_owned()))
    }

    /// Makes sure that a power cut after the rename cannot leave the file empty.
    pub fn sync(self) -> io::Result<Staged> {
        File::open(&self.0)?.sync_all().map(|()| self)
    }

    pub fn publish(self) -> io::Result<()> {
        self.0.persist(self.1).map_err(|failure| failure.error)
    }
}

/// Atomically writes a file that only its owner can read, creating its directory.
pub fn write_private(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), create_private_dir).at(path)?;
    Staged::new(path, bytes.as_ref(), Attributes::PRIVATE)
        .and_then(Staged::publish)
        .at(path)
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_private(
        path,
        serde_json::to_vec(value)
            .map_err(io::Error::from)
            .at(path)?,
    )
}

/// Opens a private file for appending, creating it and its directory.
pub fn open_append(path: &Path) -> io::Result<File> {
    let open = || {
        without_waiting()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(path)
    };
    open().or_else(|_| {
        path.parent()
            .map_or(Ok(()), create_private_dir)
            .and_then(|()| open())
    })
}

/// Takes the lock that Python's `fcntl.flock` takes. It lasts as long as the returned file.
pub fn lock(file: File, patience: Duration) -> io::Result<File> {
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5))
            }
            Err(error) => return Err(error.into()),
        }
    }
}

pub fn lock_path(path: &Path, patience: Duration) -> io::Result<File> {
    lock(open_append(path)?, patience)
}
