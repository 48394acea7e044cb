//! Scripts that the conversation wrote or fetched in an earlier call.

use std::ops::Range;

use super::knowledge::Origin;
use super::state::Flow;
use crate::gate::effect::{Effect, Located, ScriptLine};
use crate::gate::links::Contents;
use crate::gate::marks::Marked;
use crate::gate::memory::Note;
use crate::gate::paths::Place;
use crate::i18n::{Notice, notice};
use crate::{shell, text};

/// The digits kept of a script's SHA-256: few enough to show, too many to forge a collision.
const CHECKSUM_LENGTH: usize = 32;

impl Flow<'_> {
    /// The file, if the text is just what a file held before the call.
    pub(super) fn file_in(&self, text: &str) -> Option<Place> {
        match self.known.origins.of(text.parse().ok()?)? {
            Origin::File { place, .. } => Some(place.clone()),
            _ => None,
        }
    }

    /// Walks a file's text with `walk`, unless it is a person's own.
    pub(super) fn run_file(
        &mut self,
        place: &Place,
        walk: impl FnOnce(&mut Self, &Marked) -> Marked,
    ) -> Marked {
        let place = self.located(place);
        let Some(note) = self.note(&place.path).filter(Note::has_written_any) else {
            return Marked::unknown();
        };
        if self.running_scripts.contains(&place.path) {
            return Marked::unknown();
        }
        let path = self.shown_path(&place);
        let source = match self.surroundings.links.contents(&place.path) {
            Contents::Text(source) => source,
            Contents::Missing | Contents::Binary => return Marked::unknown(),
            Contents::TooLarge => {
                let limit = shell::MAX_BYTES >> 20;
                return self.refuse(notice!("limit-script-size", path, limit));
            }
            Contents::Unreadable => {
                return self.refuse(notice!("limit-script-unreadable", path));
            }
        };
        let script = Marked::from_raw(&text::without_bom(&source).replace("\r\n", " \n"));
        let first_effect = self.effects.len();
        let outer_span = std::mem::replace(&mut self.span, 0..0);
        let was_derived = std::mem::replace(&mut self.in_derived_text, false);
        self.running_scripts.push(place.path);
        let output = self.deeper(|flow| walk(flow, &script));
        self.running_scripts.pop();
        self.in_derived_text = was_derived;
        self.span = outer_span;

        let checksum = &text::sha256(&source)[..CHECKSUM_LENGTH];
        let effects = self.effects.split_off(first_effect);
        self.keep_written(effects, &script, &note, |line| ScriptLine {
            path: path.clone(),
            line,
            checksum: checksum.to_owned(),
        });
        output
    }

    fn refuse(&mut self, cause: Notice) -> Marked {
        self.record(Effect::Unjudged { cause });
        Marked::unknown()
    }

    /// Keeps the effects of the lines that the conversation wrote, and says which line has each.
    fn keep_written(
        &mut self,
        effects: Vec<Located>,
        script: &str,
        note: &Note,
        at_line: impl Fn(usize) -> ScriptLine,
    ) {
        let ends: Vec<_> = memchr::memchr_iter(b'\n', script.as_bytes()).collect();
        let index_of = |offset: usize| ends.partition_point(|end| *end < offset);
        let lines: Vec<_> = script.split('\n').collect();
        let mut is_written = vec![None; lines.len()];
        for mut located in effects {
            let span = std::mem::replace(&mut located.span, self.span.clone());
            // One that has a line already is that of a script which this one runs.
            if located.script.is_none() {
                let first = index_of(span.start);
                let mut spanned = first..=index_of(span.end.saturating_sub(1)).max(first);
                if !spanned.any(|index| {
                    *is_written[index].get_or_insert_with(|| note.has_written(lines[index]))
                }) {
                    continue;
                }
                located.script = Some(Box::new(at_line(first + 1)));
            }
            self.effects.push(located);
        }
    }

    /// Says that the effects since the first `count` are those of this part of a script's own text.
    pub fn place_effects(&mut self, count: usize, span: Range<usize>) {
        if !self.in_derived_text && !self.running_scripts.is_empty() {
            for located in &mut self.effects[count..] {
                located.span = span.clone();
            }
        }
    }

    pub fn effect_count(&self) -> usize {
        self.effects.len()
    }
}
