//! Looking up what earlier calls did. A file or a variable that the call has not set is read as a
//! mark, and is looked up only when it is sent, run or copied: most calls look up nothing.

use super::knowledge::Origin;
use super::state::Flow;
use crate::catalogue::services;
use crate::gate::addresses::{without_query, without_scheme};
use crate::gate::effect::Secret;
use crate::gate::links::Node;
use crate::gate::marks::{self, Marked};
use crate::gate::memory::{DIRECTORY_KEY, Note};
use crate::gate::paths::{self, Place};
use crate::gate::secrets;
use crate::text;

/// The key under which it is noted that running a download was refused.
pub fn download_key(checksum: &str) -> String {
    format!("download:{checksum}")
}

/// The key of the note that a directory is a clone. That of `""` says that any clone exists.
pub fn clone_key(directory: &str) -> String {
    format!("clone:{directory}")
}

/// Identifies a download, whatever its scheme and query.
pub fn address_checksum(address: &str) -> String {
    let path = without_query(without_scheme(address));
    text::sha256(path.trim_end_matches('/').to_ascii_lowercase())[..16].to_owned()
}

impl Flow<'_> {
    pub(super) fn note(&self, key: &str) -> Option<Note> {
        if marks::has_any(key) {
            return None;
        }
        Note::sum(self.memory.notes(key))
    }

    pub(super) fn note_of_variable(&self, name: &str) -> Option<Note> {
        self.note(&format!("${name}"))
    }

    /// Where a place is, given the directory and the variables that earlier calls left.
    pub(super) fn located(&self, place: &Place) -> Place {
        let (first, rest) = place.path.split_once('/').unwrap_or((&place.path, ""));
        let remembered = |note: Option<Note>| {
            let path = note.map(|note| note.path).filter(|path| !path.is_empty());
            path.map(|path| Place::exact(&Marked::from_raw(&path)))
        };
        let found = match self.inherited_name(first) {
            Some(name) => remembered(self.note_of_variable(&name)).map(|start| start.join(rest)),
            None if place.guessed => self
                .remembered_directory
                .get_or_init(|| remembered(self.note(DIRECTORY_KEY)))
                .as_ref()
                .map(|start| start.join(&paths::relative(&place.path, &self.known.start))),
            None => None,
        };
        found.unwrap_or_else(|| place.clone())
    }

    /// All that is remembered of what a mark stands for.
    pub(super) fn note_of(&self, origin: &Origin) -> Note {
        match origin {
            Origin::Inherited(name) => self.note_of_variable(name).unwrap_or_default(),
            Origin::File { place, recursive } => {
                self.note_of_file(&self.located(place), *recursive)
            }
            _ => Note::default(),
        }
    }

    fn note_of_file(&self, place: &Place, recursive: bool) -> Note {
        let mut note = self.note(&place.path).unwrap_or_default();
        // What was noted as inside a copy's target is gone when that is written as a file.
        let recursive = recursive
            && (!note.has_written_any() || self.surroundings.links.is_directory(&place.path));
        let wildcard = place.path.find(marks::is_wildcard);
        let fixed = wildcard.map_or(&*place.path, |at| {
            place.path[..at]
                .rsplit_once('/')
                .map_or("", |(directory, _)| directory)
        });
        if marks::has_any(fixed) {
            return note;
        }
        for path in self.memory.secrets_around(fixed) {
            let mut secrets = self.note(&path).unwrap_or_default().secrets;
            if paths::below(fixed, &path).is_some() {
                // A copy went into that directory, and did not become it.
                secrets.retain(|secret| {
                    let inside = format!("{path}/{}", paths::file_name(&secret.name));
                    let node = self.surroundings.links.node(&Marked::from_raw(&inside));
                    matches!(node, Node::Unseen)
                });
            } else if !self.covers(place, recursive, &path) {
                continue;
            }
            note.absorb(Note {
                secrets,
                ..Note::default()
            });
        }
        note
    }

    fn covers(&self, place: &Place, recursive: bool, path: &str) -> bool {
        if place.path.contains(marks::is_wildcard) {
            let parts = paths::components(&place.path);
            return paths::Pattern::of(Marked::from_raw(path)).is_reached_by(&parts, recursive);
        }
        // A file that is secret by its name is found on the disk, where exclusions are heeded.
        recursive && !self.secret_paths.holds(&Place::exact(path), false)
    }

    /// The text with, beside each mark, those of the secrets that it is remembered to hold.
    pub(super) fn with_remembered_secrets(&mut self, text: Marked) -> Marked {
        let origins = &self.known.origins;
        if !origins.in_text(&text).any(Origin::is_from_before) {
            return text;
        }
        let mut marked = String::with_capacity(text.len());
        for c in text.chars() {
            marked.push(c);
            if self.known.origins.of(c).is_some_and(Origin::is_from_before) {
                marked += &self.remembered_secrets(c);
            }
        }
        Marked::new(marked)
    }

    fn remembered_secrets(&mut self, mark: char) -> Marked {
        if let Some(known) = self.known.recalled.get(&mark) {
            return known.clone();
        }
        let Some(origin) = self.known.origins.of(mark).cloned() else {
            return Marked::default();
        };
        let mut found = Marked::default();
        if let Origin::File { place, recursive } = &origin {
            let place = self.located(place);
            if self.secret_paths.holds(&place, *recursive) {
                found += &self.secret(&self.shown_path(&place), secrets::form_of(&place.path));
            }
        }
        for held in self.note_of(&origin).secrets {
            let issuer = services::named_in(held.issuer.as_deref().unwrap_or_default()).next();
            found += &self.text_from(Origin::Secret(Secret {
                name: Marked::from_raw(&held.name),
                form: held.form,
                issuer: issuer.map(|service| service.name()),
            }));
        }
        self.known.recalled.insert(mark, found.clone());
        found
    }

    /// The text with each mark from before the call replaced by the secrets that it holds.
    pub(super) fn recalled(&mut self, text: Marked) -> Marked {
        let text = self.with_remembered_secrets(text);
        let is_open = |c: char| self.known.origins.of(c).is_some_and(Origin::is_from_before);
        Marked::new(text.replace(is_open, marks::UNKNOWN.encode_utf8(&mut [0; 4])))
    }
}
