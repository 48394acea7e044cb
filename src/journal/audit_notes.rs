//! The few entries that the built-in audit needs, copied into one file a session. An audit reads
//! that and takes out what it has dealt with, so it never searches the log.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::backwards::read_back;
use super::entry::{LogEntry, Outcome, Topic};
use crate::error::{AtPath, Result};
use crate::gate::Behaviour;
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// A file of this size takes no more, and the log is read in its place.
const FULL: u64 = 128 << 10;
const PATIENCE: Duration = Duration::from_secs(1);

fn path(store: &Store, session: &str) -> PathBuf {
    store.file_in(Bucket::AuditNotes, session)
}

fn is_notable(entry: &LogEntry) -> bool {
    let is_objection = entry.topic == Topic::Gate && !entry.rule.is_empty();
    let is_subagents_loss = entry.outcome == Outcome::Lost && !entry.agent.is_empty();
    !entry.is_trial() && (is_objection || is_subagents_loss || entry.behaviour.is_for_audit())
}

/// A mere connection is noted only after another note, such as the reading of a secret.
fn only_connects(entry: &LogEntry) -> bool {
    let besides = Behaviour {
        connects_to: None,
        ..entry.behaviour.clone()
    };
    entry.topic == Topic::Tool && !besides.is_for_audit()
}

pub(super) fn add(store: &Store, entry: &LogEntry, line: &[u8]) -> Result<()> {
    if entry.session.is_empty() || !is_notable(entry) {
        return Ok(());
    }
    let path = path(store, &entry.session);
    let size = fs::unless_missing(path.metadata()).at(&path)?;
    match size.map(|metadata| metadata.len()) {
        None | Some(0) if only_connects(entry) => return Ok(()),
        None => store.make_room(Bucket::AuditNotes)?,
        Some(FULL..) => return Ok(()),
        Some(_) => {}
    }
    locked(&path)
        .and_then(|mut file| file.write_all(line))
        .at(&path)
}

fn locked(path: &Path) -> io::Result<File> {
    fs::lock_path(path, PATIENCE)
}

/// Oldest first.
pub fn of(store: &Store, session: &str) -> Result<Vec<LogEntry>> {
    let bytes = fs::read(&path(store, session))?.unwrap_or_default();
    let lines = bytes.split(|byte| *byte == b'\n');
    let mut notes: Vec<_> = lines.filter_map(LogEntry::parse).collect();
    if bytes.len() as u64 >= FULL
        && let Some(last) = notes.last().map(|note| note.time)
    {
        let later = read_back(store).with_value(session).since(last);
        let mut later = later.collect::<Result<Vec<_>>>()?;
        later.retain(|entry| entry.session == session && entry.time > last && is_notable(entry));
        notes.extend(later.into_iter().rev());
    }
    Ok(notes)
}

/// Takes out the notes that an audit is done with.
pub fn settle(store: &Store, session: &str, is_done: impl Fn(&LogEntry) -> bool) -> Result<()> {
    let path = path(store, session);
    if fs::is_missing(&path) {
        return Ok(());
    }
    let mut file = locked(&path).at(&path)?;
    let mut rest = Vec::new();
    for note in of(store, session)?.iter().filter(|note| !is_done(note)) {
        rest.extend(serde_json::to_vec(note).expect("an entry is plain data"));
        rest.push(b'\n');
    }
    // In place, because a hook may be waiting to append to this very file.
    file.set_len(0)
        .and_then(|()| file.write_all(&rest))
        .at(&path)
}

/// The sessions with notes whose ids start so.
pub fn sessions(store: &Store, start: &str) -> Result<Vec<String>> {
    let files = fs::list(&store.bucket(Bucket::AuditNotes))?;
    let names = files.iter().map(|path| fs::name_of(path).to_owned());
    Ok(names.filter(|name| name.starts_with(start)).collect())
}
