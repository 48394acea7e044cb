//! The log: JSON Lines, private, rotated by size. An entry is one append, so lines do not mix.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;

use jiff::Timestamp;

use super::audit_notes;
use super::backwards::read_back;
use super::entry::{LogEntry, Outcome, Topic};
use super::faults::{self, Fault};
use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::store::{LOG_FILE_BYTES, ROTATED_LOGS, Store};
use crate::sys::{clock, env, fs};

/// A log that cannot be written must not change what a hook answers, so it is left to the doctor.
pub fn append(store: &Store, entry: &LogEntry) {
    let mut entry = entry.clone();
    entry.host = store.host.into();
    (entry.user, entry.machine) = env::user_and_machine();
    if store.is_for_all_users() {
        entry.installation = fs::real_path(&store.installed).display().to_string();
    }
    let line = serde_json::to_string(&entry).expect("an entry is plain data") + "\n";
    if let Err(error) = write(store, &line).at(&store.log_file(0)) {
        faults::note(store, faults::LOG, &error.notice.id, &error.to_string());
    }
    if let Err(error) = audit_notes::add(store, &entry, line.as_bytes()) {
        faults::note(store, "audit", &error.notice.id, &error.to_string());
    }
}

/// Names the keys alone, since a value may be a secret.
pub fn note_policy_change(store: &Store, keys: &[String]) {
    if !keys.is_empty() {
        let mut entry = LogEntry::new(Topic::Policy, Outcome::Changed, &Default::default(), "");
        entry.summary = keys.join(", ");
        append(store, &entry);
    }
}

fn write(store: &Store, line: &str) -> io::Result<()> {
    let mut file = fs::open_append(&store.log_file(0))?;
    file.write_all(line.as_bytes())?;
    if file.metadata()?.len() >= LOG_FILE_BYTES {
        rotate(store, &file)
    } else {
        Ok(())
    }
}

fn rotate(store: &Store, full: &File) -> io::Result<()> {
    // Whoever holds the lock rotates, unless another hook has just done so.
    if full.try_lock().is_err() {
        return Ok(());
    }
    let current = fs::unless_missing(store.log_file(0).metadata())?;
    if current.map(|file| file.ino()) == Some(full.metadata()?.ino()) {
        for generation in (0..ROTATED_LOGS).rev() {
            let (from, to) = (store.log_file(generation), store.log_file(generation + 1));
            fs::unless_missing(std::fs::rename(from, to))?;
        }
    }
    Ok(())
}

/// The entries that `keep` accepts, oldest first.
pub fn read(store: &Store, keep: impl Fn(&LogEntry) -> bool) -> Result<Vec<LogEntry>> {
    let kept = read_back(store).filter(|entry| entry.as_ref().map_or(true, &keep));
    let mut entries = kept.collect::<Result<Vec<_>>>()?;
    entries.reverse();
    Ok(entries)
}

/// The time of the oldest entry, if the log has grown so long that older ones may have gone.
pub fn dropped_before(store: &Store) -> Option<Timestamp> {
    let mut line = Vec::new();
    let oldest = File::open(store.log_file(ROTATED_LOGS)).ok()?;
    BufReader::new(oldest).read_until(b'\n', &mut line).ok()?;
    Some(LogEntry::parse(&line)?.time)
}

/// Fails unless the log can be read, and hooks can write it: otherwise its silence means nothing.
pub fn require_usable(store: &Store) -> Result<()> {
    let path = store.log_file(0);
    fs::open(&path)?;
    if path.exists() && !path.is_file() {
        return Err(notice!("not-a-file", path).into());
    }
    let mut on_the_way = path
        .ancestors()
        .take_while(|step| step.starts_with(&store.data));
    if let Some(nearest) = on_the_way.find(|step| step.exists()) {
        fs::require_writable(nearest).at(nearest)?;
    }
    let written = fs::modified(&path);
    let is_standing = |fault: &Fault| fault.hook == faults::LOG && Some(fault.time) >= written;
    match faults::latest(store)?.into_iter().find(is_standing) {
        Some(Fault { time, cause, .. }) => {
            let when = clock::ago(time);
            Err(notice!("log-unwritten", path, when, cause).into())
        }
        None => Ok(()),
    }
}
