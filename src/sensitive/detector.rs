//! What is looked for, and running each finder.

use super::colours::{Uncoloured, without_colours};
use super::hit::{DataKind, Hit};
use super::known::KnownValues;
use super::names::{Role, is_secret_name, role_of};
use super::values::{Form, could_be_real, is_plain_name, is_secret};
use super::{
    assignments, commands, emails, formats, overlaps, passports, personal, positions, private_keys,
    stores, tokens,
};
use crate::policy::{CustomPattern, Guards};

/// The default finds secrets by their shape and by what stands before them.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    known: KnownValues,
    personal: bool,
    emails: bool,
    switched_off: Vec<DataKind>,
    ignored: Vec<String>,
    patterns: Vec<CustomPattern>,
}

impl Detector {
    /// Also finds the values of those variables that hold a secret.
    pub fn knowing(variables: impl IntoIterator<Item = (String, String)>) -> Detector {
        let mut detector = Detector::default();
        for (name, value) in variables {
            let is_issued = |role| role >= Role::Key && is_secret(&value, Role::Key, Form::Data);
            let holds_secret = if is_secret_name(&name) {
                // `GROUP_KEY=created_at` names a field.
                let is_field = role_of(&name) == Some(Role::Key) && is_plain_name(&value);
                could_be_real(&value) && !is_field
            } else {
                role_of(&name).is_some_and(is_issued)
            };
            if holds_secret {
                detector.known.add(name, value);
            }
        }
        detector
    }

    /// Takes the value for a secret, whatever it looks like.
    pub fn learn(&mut self, name: &str, value: &str) {
        self.known.add(name.to_owned(), value.to_owned());
    }

    /// The name of the variable that is known to hold the value.
    pub fn name_of(&self, value: &str) -> Option<&str> {
        self.known.name_of(value)
    }

    pub fn value_of(&self, name: &str) -> Option<&str> {
        self.known.value_of(name)
    }

    pub fn known_values(&self) -> impl Iterator<Item = &str> {
        self.known.values()
    }

    /// How many bytes at the end of `text` are the start of a known value.
    pub fn unfinished_value(&self, text: &str) -> usize {
        self.known.unfinished(text)
    }

    pub fn with_personal_data(mut self, emails: bool) -> Detector {
        self.personal = true;
        self.emails |= emails;
        self
    }

    /// Also finds the company's own patterns, and leaves out nothing.
    pub fn with_patterns(mut self, guards: &Guards) -> Detector {
        self.patterns.clone_from(&guards.patterns);
        self
    }

    /// Finds only what is a secret by its very shape or value.
    pub fn only_certain(mut self) -> Detector {
        let kinds = <DataKind as strum::VariantArray>::VARIANTS.iter();
        self.switched_off
            .extend(kinds.filter(|kind| !kind.is_certain_secret()));
        self
    }

    /// Leaves these values alone.
    pub fn ignoring(mut self, values: &[String]) -> Detector {
        self.ignored = values.to_vec();
        self
    }

    /// Applies the person's switches, values to leave alone and patterns. Personal data still
    /// needs `with_personal_data`.
    pub fn following(mut self, guards: &Guards) -> Detector {
        self.emails |= guards.emails || guards.kinds.get(&DataKind::Email) == Some(&true);
        let off = guards.kinds.iter().filter(|(_, is_on)| !**is_on);
        self.switched_off = off.map(|(kind, _)| *kind).collect();
        self.ignored.clone_from(&guards.ignore);
        self.with_patterns(guards)
    }

    /// What a hit is, for the person: its kind, or the name that they gave its pattern.
    pub fn label_of(&self, hit: &Hit, text: &str) -> String {
        let value = &without_colours(&text[hit.span.clone()]);
        let mut patterns = self.patterns.iter();
        match patterns.find(|custom| custom.pattern.0.is_match(value)) {
            Some(custom) if hit.kind == DataKind::Custom => custom.name.clone(),
            _ => hit.kind.label(),
        }
    }

    /// The hits in order, those that overlap joined. None touches a mask.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        self.find_beside(|_, _| {}, text)
    }

    /// The same for the contents of a secret store, where a bare or weak value is a secret too.
    pub fn find_in_secret(&self, text: &str) -> Vec<Hit> {
        self.find_beside(stores::find, text)
    }

    pub fn finds_certain_secret(&self, text: &str) -> bool {
        self.find(text)
            .iter()
            .any(|hit| hit.kind.is_certain_secret())
    }

    fn find_beside(&self, extra_finder: fn(&str, &mut Vec<Hit>), text: &str) -> Vec<Hit> {
        let Some(plain) = Uncoloured::of(text) else {
            return self.run_finders(extra_finder, text);
        };
        let mut hits = self.run_finders(extra_finder, &plain.text);
        for hit in &mut hits {
            hit.span = plain.original_span(&hit.span);
        }
        hits
    }

    fn run_finders(&self, extra_finder: fn(&str, &mut Vec<Hit>), text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        extra_finder(text, &mut hits);
        self.known.find(text, &mut hits);
        tokens::find(text, &mut hits);
        private_keys::find(text, &mut hits);
        assignments::find(text, &mut hits);
        commands::find(text, &mut hits);
        positions::find(text, &mut hits);
        formats::find(text, &mut hits);
        for custom in &self.patterns {
            let found = custom.pattern.0.find_iter(text);
            hits.extend(found.map(|found| Hit::new(DataKind::Custom, found.range())));
        }
        if self.personal {
            personal::find_numbers(text, &mut hits);
            passports::find(text, &mut hits);
            if self.emails {
                emails::find(text, &mut hits);
            }
        }
        hits.retain(|hit| !self.leaves_alone(hit.kind, &text[hit.span.clone()]));
        overlaps::resolve(text, hits)
    }

    /// Whether the person has switched off the kind, or listed the value.
    pub fn leaves_alone(&self, kind: DataKind, value: &str) -> bool {
        let is_value = |ignored: &String| match kind {
            DataKind::Email => ignored.eq_ignore_ascii_case(value),
            _ if kind.is_personal() => personal::digits(ignored).eq(personal::digits(value)),
            _ => ignored == value,
        };
        self.switched_off.contains(&kind) || self.ignored.iter().any(is_value)
    }
}
