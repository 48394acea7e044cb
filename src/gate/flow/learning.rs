//! What a call leaves for later ones to know.

use std::collections::{BTreeMap, HashSet};

use super::knowledge::Origin;
use super::recall::{address_checksum, clone_key, download_key};
use super::state::Flow;
use crate::gate::act::Replacement;
use crate::gate::effect::{Effect, FileChange, Form};
use crate::gate::links::Contents;
use crate::gate::marks::{self, Marked};
use crate::gate::memory::{DIRECTORY_KEY, HeldDownload, HeldSecret, Note};
use crate::gate::paths::{self, Place};
use crate::gate::sed;

/// Of a call that writes more files, the rest are noted only if a secret or a download is in them.
const MOST_FILES: usize = 512;
/// One file's note names no more origins than these.
const MOST_ORIGINS: usize = 8;
/// How far into what is written a secret that is spelt out is looked for.
const SEARCHED_BYTES: usize = 128 << 10;
const SHORT_EDIT: usize = 12;

impl Flow<'_> {
    pub(super) fn notes_for_later(&mut self) -> Vec<(String, Note)> {
        let mut notes = BTreeMap::new();
        let effects = std::mem::take(&mut self.effects);
        for located in &effects {
            match &located.effect {
                Effect::Change { place, change } => self.learn_change(place, change, &mut notes),
                Effect::RunDownload { checksum, .. } => {
                    notes.insert(download_key(checksum), Note::default());
                }
                _ => {}
            }
        }
        self.effects = effects;
        for clone in &self.known.clones {
            notes.insert(clone_key(&self.located(clone).path), Note::default());
            notes.insert(clone_key(""), Note::default());
        }
        self.learn_variables(&mut notes);
        notes.extend(self.new_directory());
        notes.retain(|key, _| !marks::has_any(key));
        notes.into_iter().collect()
    }

    fn learn_change(
        &mut self,
        place: &Place,
        change: &FileChange,
        notes: &mut BTreeMap<String, Note>,
    ) {
        let Some(content) = change.content() else {
            return;
        };
        // What the file holds in the end, with what either side of a branch put there.
        let held = self.known.files.get(&place.path);
        let is_replaced = matches!(change, FileChange::Replace(_));
        let held = Marked::new(held.filter(|_| is_replaced).map_or(content, Marked::as_str));
        if place.path.starts_with("/dev/") && !paths::is_temporary(&place.path)
            || (notes.len() >= MOST_FILES && !self.known.origins.is_tainted(&held))
        {
            return;
        }
        let mut note = self.origins_of(&held);
        let path = self.located(place).path;
        // A copy's target is taken both for a file and for a directory.
        if note.is_weighty() && self.surroundings.links.is_directory(&path) {
            return;
        }
        note.adds = !is_replaced;
        self.learn_lines(&path, change, &mut note);
        match notes.get_mut(path.as_str()) {
            Some(earlier) if note.adds => earlier.absorb(note),
            _ => {
                notes.insert(path.to_string(), note);
            }
        }
    }

    fn learn_lines(&self, path: &str, change: &FileChange, note: &mut Note) {
        match change {
            FileChange::Replace(text) | FileChange::Append(text) if !marks::has_unknown(text) => {
                if note.adds {
                    note.add_whole_lines(text);
                } else {
                    note.add_file(text);
                }
            }
            FileChange::Replace(text) => match self.file_in(text.trim_end()) {
                // A copy is the conversation's as far as its original was.
                Some(original) => {
                    let original = self.note(&self.located(&original).path).unwrap_or_default();
                    note.whole |= original.whole;
                    note.lines.extend(original.lines);
                    note.pieces.extend(original.pieces);
                }
                None => note.whole = true,
            },
            FileChange::Append(text) => text
                .split(marks::is_unknown)
                .for_each(|piece| note.add_edit(piece)),
            FileChange::Edit { edits, added } if edits.is_empty() => note.add_edit(added),
            FileChange::Edit { edits, .. } => {
                for edit in edits {
                    match self.lines_after(path, edit) {
                        Some(lines) => note.add_whole_lines(&lines),
                        None => note.add_edit(&without_context(&edit.new, &edit.old)),
                    }
                }
            }
            FileChange::Filter { program, script } => {
                for step in sed::steps(program, script).into_iter().flatten() {
                    note.add_edit(&step.added);
                }
            }
            FileChange::Displace | FileChange::Mode { .. } => {}
        }
    }

    /// The lines that an edit leaves, if its own text is too short to know them by.
    fn lines_after(&self, path: &str, edit: &Replacement) -> Option<String> {
        if edit.new.len() > SHORT_EDIT || edit.old.is_empty() {
            return None;
        }
        let Contents::Text(text) = self.surroundings.links.contents(path) else {
            return None;
        };
        let touched = text.lines().filter(|line| line.contains(&edit.old));
        let lines: Vec<_> = touched
            .map(|line| line.replace(&edit.old, &edit.new))
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The secrets and the downloads that went into a text.
    fn origins_of(&mut self, text: &str) -> Note {
        let searched = (0..=SEARCHED_BYTES.min(text.len())).rfind(|at| text.is_char_boundary(*at));
        let (start, rest) = text.split_at(searched.unwrap_or(0));
        let marks = self.derived(start) + &marks::derived_from(rest);
        let marks = self.with_remembered_secrets(marks);
        let mut note = Note::default();
        for origin in self.known.origins.in_text(&marks) {
            let mut part = Note::default();
            match origin {
                Origin::Secret(secret) => part.secrets.push(HeldSecret {
                    name: secret.name.shown(),
                    form: secret.form,
                    issuer: secret.issuer.map(str::to_owned),
                }),
                Origin::Download { host, address } => part.downloads.push(HeldDownload {
                    host: self.surroundings.detector.excerpt(&host.shown(), 255),
                    address: address_checksum(address),
                }),
                _ => part.downloads = self.note_of(origin).downloads,
            }
            note.absorb(part);
        }
        // Stores and private keys may be sent nowhere, so they must survive the cut.
        note.secrets
            .sort_by_key(|secret| matches!(secret.form, Form::Credential | Form::Presented));
        note.secrets.truncate(MOST_ORIGINS);
        note.downloads.truncate(MOST_ORIGINS);
        note
    }

    /// Every exported variable is noted. Few shells keep any other, so it is noted only where
    /// that could matter.
    fn learn_variables(&mut self, notes: &mut BTreeMap<String, Note>) {
        for name in self.shell.variables.names().into_iter().take(MOST_FILES) {
            let values = Marked::of_words(self.shell.variables.all_of(&name));
            let is_exported = self.known.exported.contains(&name);
            let place = Place::exact(&values);
            let is_path =
                values.starts_with('/') && !marks::has_any(&values) && !values.contains(':');
            let is_shallow = paths::components(&values).len()
                <= paths::components(&self.surroundings.home).len() + 1;
            let matters = marks::has_unknown(&values)
                || (is_path && is_shallow && !paths::is_temporary(&values))
                || (is_path && self.secret_paths.holds(&place, false));
            let is_only_tested = self.inherited_name(&values).is_some_and(|own| own == name);
            if is_only_tested
                || name.ends_with("PATH")
                || &name == "OLDPWD"
                || !(is_exported || matters)
            {
                continue;
            }
            let mut note = self.origins_of(&values);
            if is_path && !note.names_secret() && !self.names_secret(&name) {
                note.path = place.path.to_string();
            }
            let own = Origin::Inherited(name.clone());
            note.adds = self.known.origins.in_text(&values).any(|it| *it == own);
            if is_exported || note.is_weighty() || !note.path.is_empty() {
                notes.insert(format!("${}", name.as_str()), note);
            }
        }
    }

    /// Where the host does not say which directory its shell is in, that is followed here.
    fn new_directory(&self) -> Option<(String, Note)> {
        let cwd = &self.shell.cwd;
        let has_stayed = cwd.guessed && cwd.path == self.known.start;
        if self.surroundings.cwd_is_exact || self.known.projects.len() > 1 || has_stayed {
            return None;
        }
        let now = self.located(cwd);
        let mut note = Note::default();
        if !now.guessed && !marks::has_any(&now.path) {
            note.path = now.path.to_string();
        }
        let before = self.note(DIRECTORY_KEY).unwrap_or_default();
        (before.path != note.path).then(|| (DIRECTORY_KEY.to_owned(), note))
    }
}

/// An edit quotes lines that it leaves as they are, to say where it goes.
fn without_context(new: &str, old: &str) -> String {
    let old: HashSet<_> = old.lines().map(str::trim).collect();
    let lines = new
        .lines()
        .map(|line| if old.contains(line.trim()) { "" } else { line });
    lines.flat_map(|line| [line, "\n"]).collect()
}
