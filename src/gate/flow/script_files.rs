//! Scripts on the disk: the conversation's own, a skill's, and the person's.

use std::ops::Range;

use super::knowledge::Origin;
use super::state::Flow;
use crate::gate::effect::{Effect, Located, ScriptLine};
use crate::gate::links::Contents;
use crate::gate::marks::{self, Marked};
use crate::gate::memory::Note;
use crate::gate::paths::{self, Place};
use crate::gate::throwaway;
use crate::i18n::{Notice, notice};
use crate::{shell, text};

/// The digits kept of a script's SHA-256: few enough to show, too many to forge a collision.
const CHECKSUM_LENGTH: usize = 32;
/// A larger script that the conversation has not written is not read.
const LARGEST_GIVEN: usize = 256 << 10;

impl Flow<'_> {
    /// The file, if the text is just what a file held before the call.
    pub(super) fn file_in(&self, text: &str) -> Option<Place> {
        match self.known.origins.of(text.parse().ok()?)? {
            Origin::File { place, .. } => Some(place.clone()),
            _ => None,
        }
    }

    /// Walks a script's or a recipe's text with `walk`. `part` tells apart the recipes of one file.
    pub(super) fn run_file(
        &mut self,
        place: &Place,
        part: &str,
        walk: impl FnOnce(&mut Self, &Marked) -> Marked,
    ) -> Marked {
        let place = self.located(place);
        let key = Marked::new([&place.path, part].concat());
        if self.running_scripts.contains(&key) || self.is_elsewhere {
            return Marked::unknown();
        }
        let note = self.note(&place.path).filter(Note::has_written_any);
        let is_in_skill = note.is_none() && self.is_in_skill(&place);
        if note.is_none() && !is_in_skill && self.is_installed(&place) {
            return Marked::unknown();
        }
        let path = self.shown_path(&place);
        let source = match self.surroundings.links.contents(&place.path) {
            Contents::Text(source) if note.is_some() || source.len() <= LARGEST_GIVEN => source,
            Contents::TooLarge if note.is_some() => {
                let limit = shell::MAX_BYTES >> 20;
                return self.refuse(notice!("limit-script-size", path, limit));
            }
            Contents::Unreadable if note.is_some() => {
                return self.refuse(notice!("limit-script-unreadable", path));
            }
            _ => return Marked::unknown(),
        };
        let script = Marked::from_raw(&text::without_bom(&source).replace("\r\n", " \n"));
        let first_effect = self.effects.len();
        let outer_span = std::mem::replace(&mut self.span, 0..0);
        let was_derived = std::mem::replace(&mut self.in_derived_text, false);
        let was_given = std::mem::replace(&mut self.in_given_script, note.is_none());
        self.running_scripts.push(key);
        let output = match note.is_none() && !was_given {
            true => self.walk_apart(|flow| walk(flow, &script), is_in_skill),
            false => self.deeper(|flow| walk(flow, &script)),
        };
        self.running_scripts.pop();
        (self.in_derived_text, self.in_given_script, self.span) =
            (was_derived, was_given, outer_span);

        let checksum = &text::sha256(&source)[..CHECKSUM_LENGTH];
        let recipe = part.split_whitespace().next().unwrap_or_default();
        let is_of_a_test = throwaway::is_test_file(&path) || throwaway::is_test_recipe(recipe);
        let effects = self.effects.split_off(first_effect);
        let is_persons =
            |line: &str| !is_in_skill && !note.as_ref().is_some_and(|it| it.has_written(line));
        self.add_lines(effects, &script, is_persons, |line, is_persons| {
            ScriptLine {
                path: path.clone(),
                line,
                checksum: checksum.to_owned(),
                is_of_a_test,
                is_persons,
            }
        });
        output
    }

    /// Nobody can split a given script into smaller calls, so one that is too much to walk counts
    /// as far as it was read. It leaves nothing in the shell and, unless it `shows`, prints nothing known.
    fn walk_apart(&mut self, walk: impl FnOnce(&mut Self) -> Marked, shows: bool) -> Marked {
        let (budget, functions) = (self.budget.clone(), self.shell.functions.clone());
        let (prints_secret, hides_variables) =
            (self.known.prints_secret, self.shell.hides_variables);
        self.budget.narrow();
        let output = self.deeper(|flow| flow.in_subshell(walk));
        let steps = self.budget.steps_since_narrowed();
        (self.budget, self.shell.functions) = (budget, functions);
        self.budget.spend(steps / 8, 0);
        (self.known.prints_secret, self.shell.hides_variables) = (prints_secret, hides_variables);
        if shows {
            marks::derived_from(&output)
        } else {
            Marked::unknown()
        }
    }

    /// Skills and plugins come from strangers, so their scripts are judged like commands.
    fn is_in_skill(&self, place: &Place) -> bool {
        let parts = paths::components(&place.path);
        let Some(at) = parts
            .iter()
            .position(|name| matches!(*name, "skills" | "plugins"))
        else {
            return false;
        };
        let is_hosts = |name: &&str| {
            let mut layouts = self.surroundings.layouts.iter();
            *name == ".agents"
                || layouts.any(|it| {
                    [it.directory, it.directory_in_project()]
                        .iter()
                        .any(|it| paths::file_name(it) == *name)
                })
        };
        parts[..at].iter().any(is_hosts)
            || parts[..at].last() == Some(&".github")
            || self.surroundings.is_in_root(&place.path)
    }

    /// A program that a package manager has put there is not the person's script.
    fn is_installed(&self, place: &Place) -> bool {
        let in_home = paths::below(&place.path, &self.surroundings.home);
        let is_of_tool = |name: &str| {
            matches!(
                name,
                "node_modules"
                    | "site-packages"
                    | ".venv"
                    | "venv"
                    | "gradlew"
                    | "mvnw"
                    | "configure"
            )
        };
        paths::steps(&place.path).any(is_of_tool)
            || in_home
                .is_some_and(|inside| inside.starts_with('.') && !inside.starts_with(".local/bin"))
            || [
                "/usr",
                "/opt/homebrew",
                "/etc",
                "/nix",
                "/bin",
                "/dev",
                "/proc",
            ]
            .iter()
            .any(|it| paths::is_inside(&place.path, it))
    }

    fn refuse(&mut self, cause: Notice) -> Marked {
        self.record(Effect::Unjudged { cause });
        Marked::unknown()
    }

    /// Says which line has each effect. What the person's own lines send is their business.
    fn add_lines(
        &mut self,
        effects: Vec<Located>,
        script: &str,
        is_persons: impl Fn(&str) -> bool,
        at_line: impl Fn(usize, bool) -> ScriptLine,
    ) {
        let ends: Vec<_> = memchr::memchr_iter(b'\n', script.as_bytes()).collect();
        let index_of = |offset: usize| ends.partition_point(|end| *end < offset);
        let lines: Vec<_> = script.split('\n').collect();
        let mut owners = vec![None; lines.len()];
        for mut located in effects {
            let span = std::mem::replace(&mut located.span, self.span.clone());
            // One that has a line already is that of a script which this one runs.
            if located.script.is_none() {
                let first = index_of(span.start);
                let mut spanned = first..=index_of(span.end.saturating_sub(1)).max(first);
                let is_persons =
                    spanned.all(|at| *owners[at].get_or_insert_with(|| is_persons(lines[at])));
                let is_left_out = matches!(
                    located.effect,
                    Effect::Send { .. }
                        | Effect::SendDoubtful { .. }
                        | Effect::ReadSecret { .. }
                        | Effect::Connect { .. }
                        | Effect::Unjudged { .. }
                );
                if is_persons && is_left_out {
                    continue;
                }
                located.script = Some(Box::new(at_line(first + 1, is_persons)));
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
