//! Config text to verified text. Every edit is parsed again, and must give the old value with just that change.

pub mod block;
pub mod dotenv;
mod json;
mod yaml;

use std::path::Path;

use serde_json::{Map, Value};

use crate::error::Error;
use crate::i18n::notice;
use crate::text::{BOM, without_bom};

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Invalid {
        line: usize,
        cause: String,
    },
    Duplicate {
        key: String,
        line: usize,
    },
    /// The value at `key` is not the list or mapping that it must be.
    Shape {
        key: String,
        line: usize,
    },
    /// With its aliases written out, it is more than we will hold in memory.
    TooLarge,
    /// The edit did not read back as meant.
    Unverified,
}

impl Refusal {
    pub fn about(&self, path: &Path) -> Error {
        let path = path.display();
        Error::from(match self {
            Refusal::Invalid { line, cause } => notice!("config-invalid", path = path, line = line, cause = cause),
            Refusal::Duplicate { key, line } => notice!("config-duplicate", path = path, line = line, key = key),
            Refusal::Shape { key, line } => notice!("config-shape", path = path, line = line, key = key),
            Refusal::TooLarge => notice!("yaml-too-large", path = path),
            Refusal::Unverified => notice!("config-unverified", path = path),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Yaml,
    Json,
}

#[derive(Clone, Copy)]
enum Operation<'a> {
    Append(&'a Value),
    Set(&'a Value),
    Remove,
}

/// A config file's text and its value, kept in step. A path is mapping keys and list indices.
#[derive(Clone, Debug)]
pub struct Document {
    format: Format,
    bom: bool,
    text: String,
    value: Value,
}

impl Document {
    pub fn parse(format: Format, source: &str) -> Result<Document, Refusal> {
        let text = without_bom(source);
        Ok(Document { format, bom: text.len() < source.len(), text: text.to_owned(), value: read(format, text)? })
    }

    pub fn text(&self) -> String {
        format!("{}{}", if self.bom { BOM } else { "" }, self.text)
    }

    /// The value at `path`; null if there is none.
    pub fn get(&self, path: &[&str]) -> &Value {
        path.iter().fold(&self.value, |value, key| match value {
            Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)).unwrap_or(&Value::Null),
            other => &other[*key],
        })
    }

    pub fn items(&self, path: &[&str]) -> &[Value] {
        self.get(path).as_array().map_or(&[], Vec::as_slice)
    }

    pub fn keys(&self, path: &[&str]) -> Vec<String> {
        self.get(path).as_object().map(|fields| fields.keys().cloned().collect()).unwrap_or_default()
    }

    /// The line that a key or item is written on; 1 if it is not written anywhere.
    pub fn line(&self, path: &[&str]) -> usize {
        match self.format {
            Format::Yaml => yaml::line(&self.text, path),
            Format::Json => json::line(&self.text, path),
        }
        .unwrap_or(1)
    }

    /// Refuses a top-level `key`, or a key directly under it, that is written twice: hosts keep only the last.
    pub fn require_unique(&self, key: &str) -> Result<(), Refusal> {
        let repeated = match self.format {
            Format::Yaml => yaml::repeated_key(&self.text, key),
            Format::Json => json::repeated_key(&self.text, key),
        };
        repeated.map_or(Ok(()), |(key, line)| Err(Refusal::Duplicate { key, line }))
    }

    /// Adds an item to the list at `path`, creating what is missing on the way.
    pub fn append(&mut self, path: &[&str], item: &Value) -> Result<(), Refusal> {
        self.apply(path, Operation::Append(item))
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Refusal> {
        if self.get(path) == value { Ok(()) } else { self.apply(path, Operation::Set(value)) }
    }

    /// Removes what is at `path`, and each list or mapping that held nothing else.
    pub fn remove(&mut self, mut path: &[&str]) -> Result<(), Refusal> {
        let size = |value: &Value| value.as_array().map(Vec::len).or(value.as_object().map(Map::len));
        while let Some((_, parent)) =
            path.split_last().filter(|(_, parent)| !parent.is_empty() && size(self.get(parent)) == Some(1))
        {
            path = parent;
        }
        self.apply(path, Operation::Remove)
    }

    fn apply(&mut self, path: &[&str], operation: Operation) -> Result<(), Refusal> {
        let mut expected = self.value.clone();
        change(&mut expected, path, operation).map_err(|remaining| {
            let path = &path[..path.len() - remaining];
            Refusal::Shape { key: path.join("."), line: self.line(path) }
        })?;
        let text = match self.format {
            Format::Yaml => yaml::splice(&self.text, path, operation),
            Format::Json => json::splice(&self.text, path, operation),
        };
        self.text = text.filter(|text| read(self.format, text).as_ref() == Ok(&expected)).ok_or(Refusal::Unverified)?;
        self.value = expected;
        Ok(())
    }
}

/// An empty file is an empty mapping; anything else but a mapping is no config.
fn read(format: Format, text: &str) -> Result<Value, Refusal> {
    let value = match format {
        Format::Yaml => yaml::read(text)?,
        Format::Json => json::read(text)?,
    };
    match value {
        Value::Null => Ok(Value::Object(Map::new())),
        Value::Object(_) => Ok(value),
        _ => Err(Refusal::Invalid { line: 1, cause: crate::i18n::t!("config-not-mapping") }),
    }
}

/// Does to a value what the splice must do to the text. On a wrong shape, says how much of the path was left.
fn change(value: &mut Value, path: &[&str], operation: Operation) -> Result<(), usize> {
    if value.is_null() {
        *value = if path.is_empty() { Value::Array(Vec::new()) } else { Value::Object(Map::new()) };
    }
    let index = path.first().and_then(|key| key.parse::<usize>().ok());
    match (path, operation, value) {
        ([], Operation::Set(new), value) => *value = new.clone(),
        ([], Operation::Append(item), Value::Array(items)) => items.push(item.clone()),
        ([key], Operation::Remove, Value::Object(fields)) => drop(fields.shift_remove(*key)),
        ([key, rest @ ..], _, Value::Object(fields)) => {
            change(fields.entry(*key).or_insert(Value::Null), rest, operation)?
        }
        ([_, rest @ ..], _, Value::Array(items)) => match (index.filter(|index| *index < items.len()), rest, operation)
        {
            (Some(index), [], Operation::Remove) => drop(items.remove(index)),
            (Some(index), ..) => change(&mut items[index], rest, operation)?,
            (None, ..) => return Err(path.len()),
        },
        _ => return Err(path.len()),
    }
    Ok(())
}

/// What an operation leaves where nothing of `path` existed.
fn built(path: &[&str], operation: Operation) -> Option<Value> {
    let leaf = match operation {
        Operation::Append(item) => Value::Array(vec![item.clone()]),
        Operation::Set(value) => value.clone(),
        Operation::Remove => return None,
    };
    Some(path.iter().rev().fold(leaf, |inner, key| Value::Object(Map::from_iter([(key.to_string(), inner)]))))
}

#[cfg(test)]
mod tests;
