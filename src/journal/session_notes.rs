//! What one hook of a session leaves for a later one: a small file for each note.

use std::io::Write;
use std::path::PathBuf;

use crate::error::{AtPath, Result};
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Note {
    /// Which of its shells start with our filter.
    HasFilter,
    /// The lines that start it, for a host that reads those from a file of our choosing.
    Startup,
    /// The secrets in a result that no hook could mask, and that the host has yet to send.
    Unmasked,
    /// The secrets for which its requests are stopped.
    HeldBack,
    /// The files that it has written and not read since, each with its time.
    Written,
    /// The files whose times are set back, each with the real one.
    SetBack,
    /// How many bytes of its transcript have been searched for leaks.
    Searched,
    /// An empty file, made when it began.
    Began,
    /// Each `.iris.toml` as it was before the agent had git change the work tree.
    PinnedProjects,
    /// The chat in which its person can be reached between turns.
    Address,
    /// The calls that the person has been asked about, and whose answers are not yet logged.
    Asked,
}

pub struct SessionNotes {
    directory: PathBuf,
    session: String,
}

impl SessionNotes {
    /// A live test's go with its ticket.
    pub fn of(store: &Store, live_test: Option<&str>, session: &str) -> SessionNotes {
        let ticket = live_test.map(|ticket| store.live_test_ticket(ticket));
        SessionNotes {
            directory: ticket.unwrap_or_else(|| store.bucket(Bucket::SessionNotes)),
            session: session.to_owned(),
        }
    }

    pub fn path(&self, note: Note) -> PathBuf {
        let name = text::file_name_for(&format!("{}.{note}", self.session));
        self.directory.join(name)
    }

    fn path_to_write(&self, note: Note) -> Result<PathBuf> {
        let path = self.path(note);
        if !path.exists() {
            fs::make_room(&self.directory, Bucket::SessionNotes.most_files())?;
        }
        Ok(path)
    }

    pub fn get(&self, note: Note) -> Result<Option<String>> {
        fs::read_text(&self.path(note))
    }

    pub fn set(&self, note: Note, text: &str) -> Result<()> {
        fs::write_private(&self.path_to_write(note)?, text)
    }

    /// For hooks that run side by side.
    pub fn add_line(&self, note: Note, line: &str) -> Result<()> {
        let path = self.path_to_write(note)?;
        let file = fs::open_append(&path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .at(&path)
    }

    pub fn take(&self, note: Note) -> Result<Option<String>> {
        let text = self.get(note)?;
        if text.is_some() {
            fs::remove(&self.path(note))?;
        }
        Ok(text)
    }
}
