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
const MOST_CALLS: usize = 16;
const ID_LENGTH: usize = 12;
const SHORTEST_SEARCHED: usize = 6;
const LONGEST_WORD: usize = 12;

pub struct Vault {
    vaults: Vaults,
    path: PathBuf,
    contents: Contents,
    /// The environment and `.env`. Their values are found there again, and not stored.
    variables: Vec<(String, String)>,
    lock: Option<File>,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    /// Random, so that an id tells nothing of its value.
    key: String,
    /// The longest unseen first.
    entries: Vec<Entry>,
    /// The latest calls that were given values.
    #[serde(default)]
    calls: Vec<GivenCall>,
}

/// A host tells us of a finished call as it ran, where a quoted or short value would not be found.
#[derive(Clone, Serialize, Deserialize)]
pub struct GivenCall {
    pub id: String,
    /// As the model wrote it.
    pub summary: String,
    /// Each value, and each form in which it was quoted.
    pub values: Vec<String>,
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
            let count = entries.len();
            entries.retain(|entry| clock::since(entry.seen) <= KEPT);
            if entries.len() < count {
                self.contents.calls.clear();
            }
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

    /// From here until `save`, other hooks wait.
    fn begin_change(&mut self) -> Result<()> {
        if self.lock.is_some() {
            return Ok(());
        }
        let lock = self.vaults.lock()?;
        self.load()?;
        if self.contents.key.is_empty() {
            let mut random = [0; 32];
            let filled = getrandom::fill(&mut random).map_err(io::Error::other);
            filled.at(&self.path)?;
            self.contents.key = text::sha256(random);
        }
        self.lock = Some(lock);
        Ok(())
    }

    pub fn given_call(&self, id: &str) -> Option<&GivenCall> {
        self.contents.calls.iter().rfind(|call| call.id == id)
    }

    pub fn note_call(&mut self, call: GivenCall) -> Result<()> {
        self.begin_change()?;
        let calls = &mut self.contents.calls;
        calls.push(call);
        let size = |call: &GivenCall| call.values.iter().map(String::len).sum::<usize>();
        while calls.len() > MOST_CALLS || calls.iter().map(size).sum::<usize>() > MOST_BYTES {
            calls.remove(0);
        }
        self.save()
    }

    /// Stores the values that were left in `.env`, before a call that may change that file.
    pub fn store_variables(&mut self) -> Result<()> {
        if self
            .contents
            .entries
            .iter()
            .all(|entry| entry.value.is_some())
        {
            return Ok(());
        }
        self.begin_change()?;
        for index in 0..self.contents.entries.len() {
            if let Some(secret) = self.get(&self.contents.entries[index].id) {
                let entry = &mut self.contents.entries[index];
                entry.name = secret.name;
                entry.value = Some(secret.value);
            }
        }
        self.save()
    }

    pub fn keep(&mut self, secret: Secret) -> Result<Kept> {
        self.begin_change()?;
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
        let is_stored = earlier.as_ref().is_some_and(|entry| entry.value.is_some());
        let name = earlier
            .map(|entry| entry.name)
            .filter(|name| !name.is_empty());
        entries.push(Entry {
            id,
            kind: kept.kind.name().to_owned(),
            name: name.unwrap_or(secret.name),
            value: (is_stored || !is_in_a_variable).then_some(secret.value),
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
