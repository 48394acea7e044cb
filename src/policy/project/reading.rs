//! Reading a project's file key by key, so that one mistake does not cost the other rules.

use std::ops::Range;

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{Document, Item, TableLike, Value};

use super::additions::Additions;
use crate::i18n::t;
use crate::policy::gate::Mode;
use crate::policy::rules::{Action, DenyRule, RuleId};
use crate::policy::settings::FORMAT;
use crate::text;

/// Keys of `iris.toml` that only a person or an administrator sets.
const PERSONAL: &[&str] = &["lang", "setup", "audit", "log", "guards"];
/// Those under `[gate]` that let something through.
const LOOSENING: &[&str] = &["trusted_hosts", "allow", "credentials"];

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub additions: Additions,
    /// Each with its line.
    pub mistakes: Vec<(usize, String)>,
    pub loosening_keys: Vec<String>,
    pub personal_keys: Vec<String>,
}

pub fn read(source: &str) -> Reading {
    let error = match read_whole(source) {
        Ok(reading) => return reading,
        Err(error) => error,
    };
    let line = line_of(error.span(), source);
    let mut reading = Reading {
        mistakes: vec![(line, error.message().to_owned())],
        ..Reading::default()
    };
    for table in tables_of(source) {
        if let Ok(part) = read_whole(&table) {
            reading.additions.absorb(part.additions);
        }
    }
    reading
}

/// The text, cut before each header.
fn tables_of(source: &str) -> Vec<String> {
    let mut tables: Vec<String> = Vec::new();
    for line in source.split_inclusive('\n') {
        match tables.last_mut() {
            Some(table) if !line.trim_start().starts_with('[') => *table += line,
            _ => tables.push(line.to_owned()),
        }
    }
    tables
}

fn read_whole(source: &str) -> Result<Reading, toml_edit::TomlError> {
    let document = Document::parse(source)?;
    let mut reader = Reader {
        source,
        reading: Reading::default(),
    };
    for entry in entries(document.as_table(), source) {
        reader.top(&entry);
    }
    Ok(reader.reading)
}

struct Entry<'a> {
    key: &'a str,
    item: &'a Item,
    line: usize,
}

fn line_of(span: Option<Range<usize>>, source: &str) -> usize {
    text::line_at(source, span.map_or(0, |span| span.start))
}

fn entries<'a>(table: &'a dyn TableLike, source: &str) -> Vec<Entry<'a>> {
    let entry = |(key, item)| Entry {
        key,
        item,
        line: line_of(table.key(key).and_then(|key| key.span()), source),
    };
    table.iter().map(entry).collect()
}

struct Reader<'a> {
    source: &'a str,
    reading: Reading,
}

impl Reader<'_> {
    fn top(&mut self, entry: &Entry) {
        match entry.key {
            "version" => {
                if let Some(found) = self.value::<u32>(entry).filter(|found| *found > FORMAT) {
                    self.mistake(entry, t!("project-newer", found, known = FORMAT));
                }
            }
            "gate" => self.table(entry, Self::gate),
            key if PERSONAL.contains(&key) => self.reading.personal_keys.push(key.to_owned()),
            key => self.mistake(entry, t!("project-unknown-key", key)),
        }
    }

    fn gate(&mut self, entry: &Entry) {
        let name = format!("gate.{}", entry.key);
        match entry.key {
            "mode" => match self.value(entry) {
                Some(Mode::Enforce) => self.reading.additions.enforces = true,
                Some(Mode::Observe) => self.reading.loosening_keys.push(name),
                None => {}
            },
            "secret_paths" => self.reading.additions.secret_paths = self.list(entry),
            "protected_paths" => self.reading.additions.protected_paths = self.list(entry),
            "rules" => self.table(entry, Self::rule),
            "deny" => {
                let mut deny: Vec<DenyRule> = self.list(entry);
                deny.iter_mut()
                    .for_each(|rule| rule.is_from_project_file = true);
                self.reading.additions.deny = deny;
            }
            "contact" => self.reading.personal_keys.push(name),
            key if LOOSENING.contains(&key) => {
                if !entry.item.as_array().is_some_and(|list| list.is_empty()) {
                    self.reading.loosening_keys.push(name);
                }
            }
            _ => self.mistake(entry, t!("project-unknown-key", key = name)),
        }
    }

    fn rule(&mut self, entry: &Entry) {
        let rule = self.parsed::<RuleId>(entry.key.into(), entry.line);
        if let (Some(rule), Some(action)) = (rule, self.value::<Action>(entry)) {
            self.reading.additions.rules.insert(rule, action);
        }
    }

    fn table(&mut self, entry: &Entry, read_one: fn(&mut Self, &Entry)) {
        let Some(table) = entry.item.as_table_like() else {
            return self.mistake(entry, t!("project-not-a-table", key = entry.key));
        };
        for inner in entries(table, self.source) {
            read_one(self, &inner);
        }
    }

    /// The items that can be read.
    fn list<T: DeserializeOwned>(&mut self, entry: &Entry) -> Vec<T> {
        let items: Vec<(Value, _)> = match entry.item {
            Item::ArrayOfTables(tables) => tables
                .iter()
                .map(|table| (table.clone().into_inline_table().into(), table.span()))
                .collect(),
            Item::Value(Value::Array(values)) => values
                .iter()
                .map(|value| (value.clone(), value.span()))
                .collect(),
            _ => return self.value(entry).unwrap_or_default(),
        };
        let items = items.into_iter();
        items
            .filter_map(|(value, span)| self.parsed(value, line_of(span, self.source)))
            .collect()
    }

    fn value<T: DeserializeOwned>(&mut self, entry: &Entry) -> Option<T> {
        self.parsed(entry.item.clone().into_value().ok()?, entry.line)
    }

    fn parsed<T: DeserializeOwned>(&mut self, value: Value, line: usize) -> Option<T> {
        let mistakes = &mut self.reading.mistakes;
        T::deserialize(value.into_deserializer())
            .inspect_err(|error| mistakes.push((line, error.message().to_owned())))
            .ok()
    }

    fn mistake(&mut self, entry: &Entry, cause: String) {
        self.reading.mistakes.push((entry.line, cause));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "[[gate.deny]]\nprogram = 'npm'\n";

    #[test]
    fn a_mistake_has_its_line_and_costs_no_other_table() {
        for (source, line) in [
            ("[gate.rules]\ngitt = 'block'", 4),
            ("[gate.rules]\n\ngit = 'maybe'", 5),
            ("[gate.rules]\nlimit = 'block'", 4),
            ("[gate]\nsecret_paths = 'a'", 4),
            ("[gate]\nsecret_paths = [\n'a',\n1]", 6),
            ("[gate]\nsecrets = []", 4),
            ("[gate]\nrules = 1", 4),
            ("\n[[gate.deny]]\nprogam = 'x'", 4),
            ("[gates]", 3),
            ("[gate.rules]\n<<<<<<< HEAD\ngit = 'ask'", 4),
        ] {
            let reading = read(&format!("{GOOD}{source}"));
            let lines = Vec::from_iter(reading.mistakes.iter().map(|(line, _)| *line));
            assert_eq!(lines, [line], "{source}: {:?}", reading.mistakes);
            assert_eq!(reading.additions.deny.len(), 1, "{source}");
        }
    }

    #[test]
    fn every_way_of_writing_it_reads_the_same() {
        let source = format!("[gate.rules]\ngit = 'block'\n{GOOD}");
        let expected = read(&source).additions;
        assert_eq!((expected.rules.len(), expected.deny.len()), (1, 1));
        for other in [
            format!("{}{}", text::BOM, source.trim_end().replace('\n', "\r\n")),
            "gate = {rules.git = true, deny = [{program = 'npm'}]}".into(),
        ] {
            let reading = read(&other);
            assert_eq!(reading.mistakes, []);
            assert_eq!(reading.additions, expected);
        }
    }
}
