//! One conversation's masked values.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::vaults::{KEPT, Vaults};
use crate::error::{AtPath, Result};
use crate::sensitive::{DataKind, Detector};
use crate::sys::{clock, fs};
use crate::text;

const MOST_VALUES: usize = 1_000;
const MOST_BYTES: usize = 256 << 10;
const ID_LENGTH: usize = 12;
const SHORTEST_SEARCHED: usize = 6;
const LONGEST_WORD: usize = 12;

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

impl Vault {
    pub fn open(
        vaults: Vaults,
        conversation: &str,
        variables: Vec<(String, String)>,
    ) -> Result<Vault> {
        let mut vault = Vault {
            path: vaults.path_for(conversation),
            vaults,
            contents: Contents::default(),
            variables,
            lock: None,
        };
        vault.load()?;
        Ok(vault)
    }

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
