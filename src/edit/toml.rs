//! TOML, edited so that its comments and layout survive.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use toml_edit::ser::ValueSerializer;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::operation::Operation;
use super::refusal::Refusal;
use super::toml_comments;
use crate::text;

pub(super) fn read(source: &str) -> Result<Json, Refusal> {
    toml_edit::de::from_str(source).map_err(|error| Refusal::Invalid {
        line: text::line_at(source, error.span().map_or(0, |span| span.start)),
        cause: text::one_line(error.message()),
    })
}

pub(super) fn line(source: &str, path: &[&str]) -> Option<usize> {
    let document = toml_edit::Document::parse(source).ok()?;
    let mut keys = path.iter();
    let found = keys.try_fold(document.as_item(), |item, key| item.get(key))?;
    Some(text::line_at(source, found.span()?.start))
}

/// It sets text and switches, and removes anything.
pub(super) fn splice(source: &str, path: &[&str], operation: Operation) -> Option<String> {
    let value = match operation {
        Operation::Remove => None,
        Operation::Set(Json::Bool(switch)) => Some(Value::from(*switch)),
        Operation::Set(other) => Some(other.as_str()?.into()),
        Operation::Append(_) => return None,
    };
    Some(edited(source, |document| set(document, path, value)))
}

/// `source` after a change, with its own line endings.
pub fn edited(source: &str, change: impl FnOnce(&mut DocumentMut)) -> String {
    let Ok(mut document) = source.parse::<DocumentMut>() else {
        return source.to_owned();
    };
    let unchanged = document.to_string();
    toml_comments::keeping_in_place(&mut document, change);
    let edited = document.to_string();
    if edited == unchanged {
        return source.to_owned();
    }
    let (bom, body) = source.split_at(source.len() - text::without_bom(source).len());
    bom.to_owned() + &with_endings_of(body, &edited)
}

/// The library writes every line anew. One that has not changed gets its own ending back.
fn with_endings_of(source: &str, edited: &str) -> String {
    let written: Vec<_> = source.split_inclusive('\n').collect();
    let [old, new] = [source, edited].map(named_lines);
    let mut result = String::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, in_old, in_new) = operation.as_tag_tuple();
        for (offset, (line, _)) in new[in_new].iter().enumerate() {
            match (tag == DiffTag::Equal).then(|| written[in_old.start + offset]) {
                Some(kept) if kept.ends_with('\n') => result += kept,
                _ => result.extend([*line, text::newline_of(source)]),
            }
        }
    }
    result
}

/// Pairs each blank line with the line after it, so that a diff can tell blank lines apart.
fn named_lines(text: &str) -> Vec<(&str, &str)> {
    let following = text.lines().skip(1).chain([""]);
    let lines = text.lines().zip(following);
    lines
        .map(|(line, next)| (line, if line.is_empty() { next } else { "" }))
        .collect()
}

/// The table that holds the last key of `path`, and that key. Missing tables are made only if
/// `may_create`.
fn parent_of<'a, 'b>(
    document: &'a mut DocumentMut,
    path: &[&'b str],
    may_create: bool,
) -> Option<(&'a mut dyn TableLike, &'b str)> {
    let (name, sections) = path.split_last()?;
    let mut holder = document.as_item_mut();
    for section in sections {
        let empty = if holder.is_inline_table() {
            Item::Value(InlineTable::new().into())
        } else {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        };
        let table = holder.as_table_like_mut()?;
        if !may_create && !table.contains_key(section) {
            return None;
        }
        holder = table.entry(section).or_insert(empty);
    }
    Some((holder.as_table_like_mut()?, name))
}

/// `None` removes the key.
pub fn set(document: &mut DocumentMut, path: &[&str], value: Option<Value>) {
    let Some((table, name)) = parent_of(document, path, value.is_some()) else {
        return;
    };
    match (table.get_mut(name).and_then(Item::as_value_mut), value) {
        (Some(old), Some(new)) if same(old, &new) => {}
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(name, Item::Value(new))),
        (_, None) => drop(table.remove(name)),
    }
}

/// Adds to a list of tables, in the form in which that is written. A new one is written `[[name]]`,
/// so that a person can add to it at the end of the file.
pub fn push(document: &mut DocumentMut, path: &[&str], entry: Table) {
    let Some((table, name)) = parent_of(document, path, true) else {
        return;
    };
    match table.get_mut(name) {
        Some(Item::ArrayOfTables(tables)) => tables.push(entry),
        Some(Item::Value(Value::Array(items))) => items.push(entry.into_inline_table()),
        _ => drop(table.insert(name, ArrayOfTables::from_iter([entry]).into())),
    }
}

/// Changes what is at `path` from `old` to `new`, and touches only what differs. Null is absent.
pub fn rewrite(document: &mut DocumentMut, path: &[&str], old: &Json, new: &Json) {
    let to_toml = |value: &Json| value.serialize(ValueSerializer::new()).ok();
    let has_tables = old[0].is_object() || new[0].is_object();
    match new {
        _ if old == new => {}
        Json::Object(_) => {
            let tables = [old, new].into_iter().filter_map(Json::as_object);
            let mut seen = BTreeSet::new();
            let keys = tables.flat_map(|table| table.keys());
            for key in keys.filter(|key| seen.insert(*key)) {
                rewrite(document, &[path, &[key]].concat(), &old[key], &new[key]);
            }
        }
        Json::Array(entries) if has_tables && !entries.is_empty() => {
            let old = old.as_array().map_or(&[][..], Vec::as_slice);
            let mut stays = old.iter().map(|entry| entries.contains(entry));
            let mut keys = path.iter();
            let list = keys.try_fold(document.as_item_mut(), |item, key| {
                item.as_table_like_mut()?.get_mut(key)
            });
            match list {
                Some(Item::ArrayOfTables(tables)) => tables.retain(|_| stays.next() != Some(false)),
                Some(Item::Value(Value::Array(items))) => {
                    items.retain(|_| stays.next() != Some(false))
                }
                _ => {}
            }
            for entry in entries.iter().filter(|entry| !old.contains(entry)) {
                if let Some(Value::InlineTable(entry)) = to_toml(entry) {
                    push(document, path, entry.into_table());
                }
            }
        }
        _ => set(document, path, to_toml(new).filter(|_| !has_tables)),
    }
}

fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => false,
    }
}
