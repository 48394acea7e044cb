//! Where a conversation's masked values wait. They are outside every host's home, so in none of
//! its backups, and in memory wherever the system offers a file system there.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use nix::unistd::geteuid;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::sensitive::{DataKind, Detector};
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::{clock, fs};
use crate::text;

/// Counted from the last time that the value was masked.
const KEPT: Duration = Duration::from_secs(12 * 3_600);
const MOST_VALUES: usize = 1_000;
const MOST_BYTES: usize = 256 << 10;
const MOST_CONVERSATIONS: usize = 100;
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
const ID_LENGTH: usize = 12;
const SHORTEST_SEARCHED: usize = 6;
const LONGEST_WORD: usize = 12;

/// The vaults of one installation.
pub struct Vaults {
    directory: PathBuf,
    prefix: String,
}

/// One conversation's values.
pub struct Vault {
    vaults: Vaults,
    path: PathBuf,
    contents: Contents,
    /// The environment and `.env`. Their values are found there again, and never stored.
    variables: Vec<(String, String)>,
    lock: Option<File>,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    /// Random, so that an id tells nothing of its value.
    key: String,
    /// The longest unseen first.
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    id: String,
    kind: String,
    name: String,
    value: Option<String>,
    seen: Timestamp,
}

/// What a mask stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    pub kind: DataKind,
    /// Its variable's name, or empty.
    pub name: String,
    pub value: String,
}

pub struct Kept {
    pub id: String,
    /// The kind as which the value was first masked.
    pub kind: DataKind,
    pub is_new: bool,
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

    pub fn open(self, conversation: &str, variables: Vec<(String, String)>) -> Result<Vault> {
        let name = format!("{}-{}", self.prefix, &text::sha256(conversation)[..32]);
        let mut vault = Vault {
            path: self.directory.join(name),
            vaults: self,
            contents: Contents::default(),
            variables,
            lock: None,
        };
        vault.load()?;
        Ok(vault)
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
    fn is_there(&self) -> Result<bool> {
        let path = &self.directory;
        let Some(found) = fs::unless_missing(path.symlink_metadata()).at(path)? else {
            return Ok(false);
        };
        if !found.is_dir() || found.uid() != geteuid().as_raw() || found.mode() & 0o077 != 0 {
            return Err(notice!("vault-not-private", path = path.display()).into());
        }
        Ok(true)
    }

    fn lock(&self) -> Result<File> {
        let path: &Path = &self.directory;
        match DirBuilder::new().mode(0o700).create(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => created.at(path)?,
        }
        self.is_there()?;
        fs::lock(File::open(path).at(path)?, LOCK_PATIENCE).at(path)
    }
}

impl Vault {
    fn load(&mut self) -> Result<()> {
        if self.vaults.is_there()? {
            self.contents = fs::read_json(&self.path)?.unwrap_or_default();
            let entries = &mut self.contents.entries;
            entries.retain(|entry| clock::since(entry.seen) <= KEPT);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.contents.entries.is_empty()
    }

    fn id_of(&self, value: &str) -> String {
        text::sha256([&self.contents.key, value].concat())[..ID_LENGTH].to_owned()
    }

    pub fn get(&self, id: &str) -> Option<Secret> {
        let entry = self.contents.entries.iter().find(|entry| entry.id == id)?;
        let (name, value) = match &entry.value {
            Some(value) => (&entry.name, value),
            None => {
                let mut variables = self.variables.iter();
                let (name, value) = variables.find(|(_, value)| self.id_of(value) == id)?;
                (name, value)
            }
        };
        Some(Secret {
            kind: DataKind::from_name(&entry.kind)?,
            name: name.clone(),
            value: value.clone(),
        })
    }

    /// The kind as which a value was masked before.
    pub fn kind_of(&self, value: &str) -> Option<DataKind> {
        let mut entries = self.contents.entries.iter();
        let entry = entries.find(|entry| entry.value.as_deref() == Some(value))?;
        DataKind::from_name(&entry.kind)
    }

    /// Has the detector find the values of these kinds again, wherever they turn up.
    pub fn teach(&self, detector: &mut Detector, is_meant: fn(DataKind) -> bool) {
        for entry in &self.contents.entries {
            if let Some(value) = &entry.value
                && is_distinctive(value)
                && DataKind::from_name(&entry.kind).is_some_and(is_meant)
            {
                detector.learn(&entry.name, value);
            }
        }
    }

    /// From the first call until `save`, other hooks wait.
    pub fn keep(&mut self, secret: Secret) -> Result<Kept> {
        if self.lock.is_none() {
            let lock = self.vaults.lock()?;
            self.load()?;
            if self.contents.key.is_empty() {
                let mut random = [0; 32];
                let filled = getrandom::fill(&mut random).map_err(io::Error::other);
                filled.at(&self.path)?;
                self.contents.key = text::sha256(random);
            }
            self.lock = Some(lock);
        }
        let id = self.id_of(&secret.value);
        let is_in_a_variable = self
            .variables
            .iter()
            .any(|(_, value)| *value == secret.value);
        let entries = &mut self.contents.entries;
        let earlier = entries.iter().position(|entry| entry.id == id);
        let earlier = earlier.map(|index| entries.remove(index));
        let kind = earlier
            .as_ref()
            .and_then(|entry| DataKind::from_name(&entry.kind));
        let kept = Kept {
            id: id.clone(),
            kind: kind.unwrap_or(secret.kind),
            is_new: earlier.is_none(),
        };
        let name = earlier
            .map(|entry| entry.name)
            .filter(|name| !name.is_empty());
        entries.push(Entry {
            id,
            kind: kept.kind.name().to_owned(),
            name: name.unwrap_or(secret.name),
            value: (!is_in_a_variable).then_some(secret.value),
            seen: clock::now(),
        });
        if entries.len() > MOST_VALUES {
            entries.remove(0);
        }
        Ok(kept)
    }

    pub fn save(&mut self) -> Result<()> {
        let Some(_lock) = self.lock.take() else {
            return Ok(());
        };
        let entries = &mut self.contents.entries;
        let size = |entry: &Entry| entry.value.as_ref().map_or(0, String::len);
        entries.retain(|entry| size(entry) <= MOST_BYTES / 4);
        let mut bytes: usize = entries.iter().map(size).sum();
        while bytes > MOST_BYTES {
            bytes -= size(&entries.remove(0));
        }
        fs::write_json(&self.path, &self.contents)?;
        self.vaults.sweep()
    }
}

/// A short value, or a password that is a word such as `postgres`, would turn up in other senses.
fn is_distinctive(value: &str) -> bool {
    let is_a_word = value.len() <= LONGEST_WORD && value.chars().skip(1).all(char::is_lowercase);
    value.len() >= SHORTEST_SEARCHED && !is_a_word
}
