//! Secrets that have reached the model where no hook could mask them: finding them afterwards, and
//! telling the person which they were.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::invocation::Invocation;
use super::lifecycle::joined;
use super::prompts::listed;
use crate::catalogue::services::{self, Service};
use crate::edit::dotenv;
use crate::error::Result;
use crate::host::{Reply, ToolCall, env_files, transcript};
use crate::i18n::t;
use crate::journal::session_notes::Note;
use crate::journal::{LeakedKey, LogEntry, Outcome, Topic, already_shown, pending_notices};
use crate::masks::{self, Concealer};
use crate::sensitive::{Detector, Hit, rewrite_json};
use crate::sys::fs;
use crate::text;

/// Of one turn's records.
const MOST_SEARCHED: u64 = 32 << 20;
/// In one entry of the log.
const MOST_KEYS: usize = 50;

pub fn named(keys: &[LeakedKey]) -> String {
    listed(&keys.iter().map(LeakedKey::title).collect())
}

impl Invocation<'_> {
    /// All that a person needs to know to replace the keys that these hits are.
    pub fn keys_in(&self, detector: &Detector, text: &str, hits: &[Hit]) -> Vec<LeakedKey> {
        let key = |hit: &Hit| {
            let value = &text[hit.span.clone()];
            let mut files = env_files::of_project(self.host.installation(), &self.caller.cwd);
            files.extend(self.surroundings().env_files_of_hosts());
            let holds_it = |path: &&PathBuf| dotenv::read(path).is_ok_and(|it| it.contains(value));
            let file = files.iter().find(holds_it);
            LeakedKey {
                label: detector.label_of(hit, text),
                name: text::printable(&masks::name_of(detector, text, hit)),
                file: file.map_or_else(String::new, |path| path.display().to_string()),
                service: services::issuer_of(value)
                    .map_or("", Service::name)
                    .to_owned(),
                sign: LeakedKey::sign_of(value),
            }
        };
        Vec::from_iter(BTreeSet::from_iter(hits.iter().take(MOST_KEYS).map(key)))
    }

    pub fn set_keys(&self, note: Note, keys: &[LeakedKey]) {
        self.attempt(self.session_notes().set(note, &json!(keys).to_string()));
    }

    pub fn keys_of(&self, note: Note) -> Result<Vec<LeakedKey>> {
        Ok(fs::read_json(&self.session_notes().path(note))?.unwrap_or_default())
    }

    pub fn take_keys(&self, note: Note) -> Result<Vec<LeakedKey>> {
        let keys = self.keys_of(note);
        self.session_notes().take(note).and(keys)
    }

    /// What the person is to be told of these hits, but for those that they have heard of.
    pub fn leak_of(
        &self,
        call: Option<&ToolCall>,
        text: &str,
        mut hits: Vec<Hit>,
        concealer: &Concealer,
    ) -> Option<String> {
        if self.caller.synthetic {
            return None;
        }
        let (store, session) = (self.host.store(), &self.caller.session);
        hits.retain(|hit| {
            let sign = format!("leak {}", LeakedKey::sign_of(&text[hit.span.clone()]));
            let is_news = !already_shown::contains(store, session, &sign);
            self.attempt(already_shown::record(store, session, &sign));
            is_news
        });
        for hit in &mut hits {
            hit.kind = concealer.kind_of(hit, text);
        }
        let kinds = BTreeSet::from_iter(hits.iter().map(|hit| hit.kind.name()));
        let kinds = Some(Vec::from_iter(kinds).join(", ")).filter(|it| !it.is_empty())?;
        let detector = self.guard_detector(concealer);
        let mut entry = match call {
            Some(call) => self.call_entry(Topic::Guard, Outcome::Leaked, call, &detector),
            None => self.entry(Topic::Guard, Outcome::Leaked),
        };
        entry.call = std::mem::replace(&mut entry.summary, kinds);
        self.log_leak(entry, self.keys_in(&detector, text, &hits))
    }

    /// Returns what the person is to be told, if there are any keys.
    pub fn report_leak(&self, keys: Vec<LeakedKey>) -> Option<String> {
        self.log_leak(self.entry(Topic::Guard, Outcome::Leaked), keys)
    }

    fn log_leak(&self, entry: LogEntry, keys: Vec<LeakedKey>) -> Option<String> {
        let reason = Some(named(&keys)).filter(|_| !keys.is_empty())?;
        let words = t!("output-leaked", kinds = reason);
        self.log(&LogEntry {
            reason,
            keys,
            ..entry
        });
        Some(words)
    }

    /// Adds to the reply at a turn's end what has got past every hook in that turn.
    pub fn with_leaks(&self, reply: Reply) -> Reply {
        let Some(leaks) = self.attempt(self.leaks_of_turn()).flatten() else {
            return reply;
        };
        if !self.host.spec().abilities.tells_person {
            self.attempt(pending_notices::add(
                self.host.store(),
                &self.caller.conversation,
                &leaks,
            ));
            return reply;
        }
        Reply::Say {
            to_model: None,
            to_person: joined(Some(leaks), reply.to_person().map(str::to_owned)),
        }
    }

    fn leaks_of_turn(&self) -> Result<Option<String>> {
        let notes = self.session_notes();
        let path = Path::new(&self.caller.transcript);
        if !self.policy.guards.tool_output
            || !path.is_file()
            || notes.get(Note::HeldBack)?.is_some()
        {
            return Ok(None);
        }
        // No hook on the batch has stopped it.
        let mut lines = Vec::from_iter(self.report_leak(self.take_keys(Note::Unmasked)?));
        let start = notes
            .get(Note::Searched)?
            .and_then(|text| text.parse().ok());
        let (records, end) = transcript::records(path, start.unwrap_or(0), MOST_SEARCHED)?;
        let concealer = self.concealer();
        let detector = self.guard_detector(&concealer).only_certain();
        for sent in records
            .iter()
            .filter_map(|record| self.host.sent_to_model(record))
        {
            rewrite_json(&mut sent.clone(), "", &mut |_, text| {
                lines.extend(self.leak_of(None, text, detector.find(text), &concealer));
                None
            });
        }
        notes.set(Note::Searched, &end.to_string())?;
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }
}
