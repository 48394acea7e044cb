//! Files that the agent has written and that something else has changed since, as when a person
//! fills a key into `config.yaml`. Claude Code shows the model the new lines by itself, past every hook.
//!
//! It goes by a file's modification time. Within a turn we set that back while the request is made,
//! and have the model read the file, with masks. A prompt is stopped once, which discards the lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::attached_files::start_of;
use super::invocation::Invocation;
use super::leaks;
use crate::error::{AtPath, Result};
use crate::gate::Act;
use crate::host::ToolCall;
use crate::i18n::t;
use crate::journal::Outcome;
use crate::journal::session_notes::Note;
use crate::sys::fs;
use crate::text;

/// A line of a note. The host does not watch a file that has no time.
type Stamp = (PathBuf, Option<SystemTime>);

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

fn set_modified(path: &Path, time: SystemTime) -> Result<()> {
    File::open(path)
        .and_then(|file| file.set_modified(time))
        .at(path)
}

fn stamps(note: Option<String>) -> Vec<Stamp> {
    let lines = note.iter().flat_map(|text| text.lines());
    lines.flat_map(serde_json::from_str).collect()
}

impl Invocation<'_> {
    fn add_stamp(&self, note: Note, stamp: Stamp) -> Result<()> {
        let line = serde_json::to_string(&stamp).unwrap_or_default();
        self.session_notes().add_line(note, &line)
    }

    fn watched_files(&self) -> Result<BTreeMap<PathBuf, Option<SystemTime>>> {
        let is_watching = self.caller.holds_requests && self.policy.guards.tool_output;
        let note = is_watching.then(|| self.session_notes().get(Note::Written));
        Ok(BTreeMap::from_iter(stamps(note.transpose()?.flatten())))
    }

    /// After a call that has run.
    pub fn note_watched_file(&self, call: &ToolCall) -> Result<()> {
        match &call.acts[..] {
            // It leaves out the lines of an env file by itself.
            [Act::Write { path, .. }]
                if fs::name_of(path.as_ref()).starts_with(".env.") || path.ends_with("/.env") =>
            {
                Ok(())
            }
            [Act::Write { path, .. }] if self.caller.holds_requests => {
                self.add_stamp(Note::Written, (path.into(), modified(path.as_ref())))
            }
            [Act::Read { path }] if self.watched_files()?.contains_key(Path::new(path)) => {
                self.add_stamp(Note::Written, (path.into(), None))
            }
            _ => Ok(()),
        }
    }

    /// Each with the time that the host knows, and the secrets that it holds.
    fn changed_files(&self) -> Result<Vec<(PathBuf, SystemTime, String)>> {
        let mut changed = Vec::new();
        for (path, known) in self.watched_files()? {
            let Some(known) = known.filter(|known| modified(&path) > Some(*known)) else {
                continue;
            };
            let text = start_of(&path).unwrap_or_default();
            let detector = self.guard_detector(&self.concealer()).only_certain();
            let hits = detector.find(&text);
            if hits.is_empty() {
                self.add_stamp(Note::Written, (path.clone(), modified(&path)))?;
            } else {
                changed.push((
                    path,
                    known,
                    leaks::named(&self.keys_in(&detector, &text, &hits)),
                ));
            }
        }
        Ok(changed)
    }

    /// Before a request within a turn. Returns what the model is to be told.
    pub fn hide_changes(&self) -> Result<Option<String>> {
        let mut lines = Vec::new();
        for (path, known, _) in self.changed_files()? {
            self.add_stamp(Note::SetBack, (path.clone(), modified(&path)))?;
            set_modified(&path, known)?;
            lines.push(t!(
                "read-changed-file",
                path = text::one_line(&path.to_string_lossy())
            ));
        }
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }

    /// At the next hook, so that no command of the agent's sees a false time.
    pub fn put_times_back(&self) -> Result<()> {
        let note = self
            .caller
            .holds_requests
            .then(|| self.session_notes().take(Note::SetBack));
        for (path, real) in stamps(note.transpose()?.flatten()) {
            if let Some(real) = real.filter(|real| modified(&path).is_some_and(|now| now < *real)) {
                set_modified(&path, real)?;
            }
        }
        Ok(())
    }

    /// The host has read those files before any hook sees a prompt.
    pub fn objection_to_changes(&self) -> Result<Option<String>> {
        let mut objection = None;
        for (path, _, kinds) in self.changed_files()? {
            self.add_stamp(Note::Written, (path.clone(), modified(&path)))?;
            objection = Some(t!(
                "change-stopped",
                host = self.host.spec().title,
                path,
                kinds
            ));
        }
        if objection.is_some() {
            self.log_guard(Outcome::PromptStopped, "", &Default::default());
        }
        Ok(objection)
    }
}
