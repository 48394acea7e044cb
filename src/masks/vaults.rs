//! Where masked values wait. They are outside every host's home, so in none of
//! its backups, and in memory wherever the system offers a file system there.

use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::unistd::geteuid;

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::{clock, fs};
use crate::text;

/// Counted from the last time that a value was masked.
pub const KEPT: Duration = Duration::from_secs(12 * 3_600);
const MOST_CONVERSATIONS: usize = 100;
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

/// The vaults of one installation.
pub struct Vaults {
    directory: PathBuf,
    prefix: String,
}

impl Vaults {
    pub fn of(env: &Environment, store: &Store) -> Vaults {
        let in_memory = [env.var("XDG_RUNTIME_DIR"), Some("/dev/shm")];
        let mut parents = in_memory.into_iter().flatten().map(PathBuf::from);
        let parent = parents
            .find(|parent| parent.is_absolute() && fs::require_writable(parent).is_ok())
            .unwrap_or_else(fs::scratch_directory);
        let installation = text::sha256(store.installed.as_os_str().as_encoded_bytes());
        Vaults::below(&parent, &installation[..16])
    }

    pub(super) fn below(parent: &Path, prefix: &str) -> Vaults {
        Vaults {
            directory: parent.join(format!("iris-masks-{}", geteuid())),
            prefix: prefix.to_owned(),
        }
    }

    pub(super) fn path_for(&self, conversation: &str) -> PathBuf {
        let name = format!("{}-{}", self.prefix, &text::sha256(conversation)[..32]);
        self.directory.join(name)
    }

    /// Removes the vaults that have expired, and the oldest if there are too many.
    pub fn sweep(&self) -> Result<()> {
        let mut files = self.files()?;
        files.sort_by_cached_key(|path| std::cmp::Reverse(fs::modified(path)));
        for (rank, path) in files.iter().enumerate() {
            let has_expired = fs::modified(path).is_some_and(|time| clock::since(time) > KEPT);
            if has_expired || rank >= MOST_CONVERSATIONS {
                fs::remove(path)?;
            }
        }
        Ok(())
    }

    pub fn remove_all(&self) -> Result<()> {
        let mut files = self.files()?;
        files.retain(|path| fs::name_of(path).starts_with(&self.prefix));
        files.iter().try_for_each(|path| fs::remove(path))
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        if self.is_there()? {
            fs::list(&self.directory)
        } else {
            Ok(Vec::new())
        }
    }

    /// Its parent may be everyone's, so someone else may have made it first.
    pub(super) fn is_there(&self) -> Result<bool> {
        let path = &self.directory;
        let Some(found) = fs::unless_missing(path.symlink_metadata()).at(path)? else {
            return Ok(false);
        };
        if !found.is_dir() || found.uid() != geteuid().as_raw() || found.mode() & 0o077 != 0 {
            return Err(notice!("vault-not-private", path = path.display()).into());
        }
        Ok(true)
    }

    pub(super) fn lock(&self) -> Result<File> {
        let path: &Path = &self.directory;
        match DirBuilder::new().mode(0o700).create(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => created.at(path)?,
        }
        self.is_there()?;
        fs::lock(File::open(path).at(path)?, LOCK_PATIENCE).at(path)
    }
}
