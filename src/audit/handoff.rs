//! Each conversation has a file, its mailbox, in which reports wait until they are delivered.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::reports::Report;
use crate::error::{AtPath, Result};
use crate::store::Store;
use crate::sys::fs;
use crate::text;

pub fn path(store: &Store, session: &str) -> PathBuf {
    let name = text::file_name_for(session);
    store.pending.join(format!("{name}.md"))
}

/// One conversation's file.
pub struct Mailbox {
    path: PathBuf,
    /// What a hand-made worker has left.
    pub loose: String,
    pub reports: Vec<Report>,
}

/// Held while any mailbox is changed.
pub struct Lock {
    _directory: File,
}

impl Lock {
    pub fn take(store: &Store) -> Result<Lock> {
        let directory = fs::create_private_dir(&store.pending)
            .and_then(|()| File::open(&store.pending))
            .and_then(|directory| fs::lock(directory, Duration::from_secs(5)))
            .at(&store.pending)?;
        Ok(Lock {
            _directory: directory,
        })
    }
}

impl Mailbox {
    pub fn read(path: &Path) -> Result<Mailbox> {
        let stored = fs::read_lossily(path)?;
        let (loose, reports) = Report::parse_all(&stored);
        Ok(Mailbox {
            path: path.to_owned(),
            loose: loose.to_owned(),
            reports,
        })
    }

    /// `None`, at the cost of one look, if nothing waits for the conversation.
    pub fn open(store: &Store, session: &str) -> Result<Option<(Mailbox, Lock)>> {
        let path = path(store, session);
        if fs::is_missing(&path) {
            return Ok(None);
        }
        let lock = Lock::take(store)?;
        Ok(Some((Mailbox::read(&path)?, lock)))
    }

    pub fn take(&mut self, is_taken: impl Fn(&Report) -> bool) -> Vec<Report> {
        let taken = self.reports.extract_if(.., |report| is_taken(report));
        taken.collect()
    }

    pub fn save(&self, _: &Lock) -> Result<()> {
        if self.loose.is_empty() && self.reports.is_empty() {
            return fs::remove(&self.path);
        }
        let mut stored = self.loose.clone();
        if !stored.is_empty() {
            stored.push('\n');
        }
        stored.extend(self.reports.iter().map(Report::stored));
        fs::write_private(&self.path, stored)
    }
}

/// Adds a report to those that wait for its conversation.
pub fn park(store: &Store, report: &Report) -> Result<()> {
    let lock = Lock::take(store)?;
    let mut mailbox = Mailbox::read(&path(store, &report.session))?;
    mailbox.reports.push(report.clone());
    mailbox.save(&lock)
}

/// Ends the wait of these reports, for whichever conversation it is.
pub fn withdraw(store: &Store, ids: &[&str]) -> Result<()> {
    let lock = Lock::take(store)?;
    for path in files(store)? {
        let mut mailbox = Mailbox::read(&path)?;
        if !mailbox.take(|report| ids.contains(&&*report.id)).is_empty() {
            mailbox.save(&lock)?;
        }
    }
    Ok(())
}

/// The file of each conversation that something waits for.
pub fn files(store: &Store) -> Result<Vec<PathBuf>> {
    fs::list_ending(&store.pending, ".md")
}

/// The reports that have reached neither a conversation nor the person.
pub fn waiting(store: &Store) -> Result<Vec<Report>> {
    let mut reports = Report::read_all(&files(store)?)?;
    reports.retain(|report| !report.wait.is_shown);
    Ok(reports)
}
