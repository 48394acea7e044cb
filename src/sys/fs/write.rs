//! Atomic writing, temporary files and locks.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{
    DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown, symlink,
};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use super::metadata::{is_same_file, require_writable};
use super::read::{unless_missing, without_waiting};
use crate::error::{AtPath, Result};

/// Temporary files start with this, so that those of a killed run can be swept up.
pub const TEMPORARY_PREFIX: &str = ".iris-tmp-";

/// Already gone is as good.
pub fn remove(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).map(drop).at(path)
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

    pub const PROGRAM: Attributes = Attributes {
        mode: 0o755,
        ..Attributes::PRIVATE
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
        Staged::read_from(path, bytes, attributes)
    }

    pub fn read_from(
        path: &Path,
        mut source: impl Read,
        attributes: Attributes,
    ) -> io::Result<Staged> {
        let directory = path.parent().unwrap_or(Path::new("."));
        let mut temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempfile_in(directory)?;
        let file = temporary.as_file_mut();
        io::copy(&mut source, file)?;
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

    /// A hard link to `file`, in the place of bytes of its own.
    pub fn hard_link(path: &Path, file: &Path) -> io::Result<Staged> {
        Staged::made_by(path, |temporary| fs::hard_link(file, temporary))
    }

    pub fn symlink(path: &Path, target: &Path) -> io::Result<Staged> {
        Staged::made_by(path, |temporary| symlink(target, temporary))
    }

    fn made_by(path: &Path, make: impl FnMut(&Path) -> io::Result<()>) -> io::Result<Staged> {
        let directory = path.parent().unwrap_or(Path::new("."));
        let made = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(directory, make)?;
        Ok(Staged(made.into_temp_path(), path.to_owned()))
    }

    /// Makes sure that a power cut after the rename cannot leave the file empty.
    pub fn sync(self) -> io::Result<Staged> {
        File::open(&self.0)?.sync_all().map(|()| self)
    }

    pub fn publish(self) -> io::Result<()> {
        match self.0.persist(&self.1) {
            Err(failure) if failure.error.kind() == io::ErrorKind::ResourceBusy => {
                overwrite(&self.1, &fs::read(failure.path)?)
            }
            outcome => outcome.map_err(|failure| failure.error),
        }
    }
}

/// For a file that is a mount point, which no rename can replace. It is never left empty.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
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

/// Makes `path` a hard link to `file`, unless it is one.
pub fn link_to(path: &Path, file: &Path) -> Result<()> {
    if is_same_file(path, file) {
        return Ok(());
    }
    Staged::hard_link(path, file)
        .and_then(Staged::publish)
        .at(path)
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
