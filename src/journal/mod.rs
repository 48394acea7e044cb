//! The log: JSON Lines, private, rotated by size. Each entry is one append, so parallel hooks do not mix their lines.

pub mod exceptions;
mod follow;
pub mod heartbeat;

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::gate::Behaviour;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;
pub use follow::Follower;

const FORMAT: u32 = 1;
const ROTATE_AT: u64 = 5 << 20;
const ROTATED_FILES: usize = 3;
/// How every line starts. A full disk can leave half a line before it.
const LINE_START: &str = "{\"v\":";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// The gate's decision on a call.
    #[default]
    Gate,
    /// A call that has run.
    Tool,
    /// A subagent was given its goal.
    Goal,
    Audit,
    /// A prompt or an output was masked or stopped.
    Guard,
}

impl Event {
    pub fn name(self) -> &'static str {
        match self {
            Event::Gate => "gate",
            Event::Tool => "tool",
            Event::Goal => "goal",
            Event::Audit => "audit",
            Event::Guard => "guard",
        }
    }
}

/// All text in an entry is masked before it gets here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub v: u32,
    pub time: Timestamp,
    pub event: Event,
    /// For the gate: `pass`, `block`, `ask`, `observe` or `excepted`. For a tool: `ok`, `error` or `blocked`.
    pub outcome: String,
    /// What `allow` takes.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub profile: String,
    pub session: String,
    /// The subagent that made the call.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub agent: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub call_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input_sha256: String,
    /// Identifies what a blocked call does, whatever its description or timeout.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(flatten)]
    pub behaviour: Behaviour,
    /// Made by a doctor, not by an agent at work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub probe: bool,
}

impl Entry {
    pub fn new(event: Event, outcome: &str, profile: &str, session: &str) -> Entry {
        let (outcome, profile, session) = (outcome.into(), text::clip(profile, 200), text::clip(session, 200));
        Entry { v: FORMAT, time: clock::now(), event, outcome, profile, session, ..Entry::default() }
    }

    pub fn is_block(&self) -> bool {
        self.event == Event::Gate && text::listed("block ask observe", &self.outcome)
    }

    pub fn parse(line: &[u8]) -> Option<Entry> {
        serde_json::from_slice(&line[memchr::memmem::rfind(line, LINE_START.as_bytes())?..]).ok()
    }
}

/// A checksum of a JSON value that does not depend on the order of its keys.
pub fn input_checksum(input: &Value) -> String {
    let mut sorted = input.clone();
    sorted.sort_all_objects();
    text::sha256(sorted.to_string())
}

/// Generation 0 is the file being written.
pub fn path(store: &Store, generation: usize) -> PathBuf {
    store.log().join(if generation == 0 { "events.jsonl".to_owned() } else { format!("events.{generation}.jsonl") })
}

/// Best effort: a log that cannot be written must not change what a hook answers.
pub fn append(store: &Store, entry: &Entry) {
    let write = || -> io::Result<()> {
        let mut file = fs::open_append(&path(store, 0))?;
        file.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?;
        if file.metadata()?.len() >= ROTATE_AT { rotate(store, &file) } else { Ok(()) }
    };
    let _ = write();
}

fn rotate(store: &Store, full: &File) -> io::Result<()> {
    // Whoever holds the lock rotates, unless another hook has just done so.
    full.try_lock()?;
    if std::fs::metadata(path(store, 0))?.ino() == full.metadata()?.ino() {
        for generation in (0..ROTATED_FILES).rev().filter(|generation| path(store, *generation).exists()) {
            std::fs::rename(path(store, generation), path(store, generation + 1))?;
        }
    }
    Ok(())
}

/// The entries that `keep` accepts, oldest first.
pub fn read(store: &Store, keep: impl Fn(&Entry) -> bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    for bytes in (0..=ROTATED_FILES).rev().filter_map(|generation| std::fs::read(path(store, generation)).ok()) {
        entries.extend(bytes.split(|byte| *byte == b'\n').filter_map(Entry::parse).filter(&keep));
    }
    entries
}
