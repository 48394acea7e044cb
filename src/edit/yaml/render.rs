//! Writing new values in the style of the file that they go into.

use serde_json::Value;

use super::tree::{Child, Node, NodeKind};
use crate::text::newline_of;

const KEYWORDS: &[&str] = &["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

#[derive(Clone, Copy)]
pub struct Style {
    pub newline: &'static str,
    /// How far a mapping is indented from its key.
    mapping: usize,
    /// How far a list's dashes are indented from its key.
    sequence: usize,
}

pub fn column(text: &str, offset: usize) -> usize {
    text[line_start(text, offset)..offset].chars().count()
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where a child starts: at its key, or at the dash of a list item. Only blanks, comments, an
/// anchor or a tag can stand between a dash and its item.
pub fn block_start(text: &str, parent: &Node, child: &Child) -> Option<usize> {
    if parent.kind != NodeKind::Sequence {
        return Some(child.start());
    }
    let mut end = child.start();
    loop {
        let start = line_start(text, end);
        let content = text[start..end].trim_start();
        if content.starts_with('-') {
            return Some(end - content.len());
        }
        end = start.checked_sub(1)?;
    }
}

impl Style {
    pub fn of(text: &str, root: Option<&Node>) -> Style {
        let found = |kind| indentation(text, root?, &kind);
        let mapping = found(NodeKind::Mapping).unwrap_or(2);
        let sequence = found(NodeKind::Sequence).unwrap_or(mapping);
        Style {
            newline: newline_of(text),
            mapping,
            sequence,
        }
    }

    /// The lines of a mapping or list whose keys or dashes are at `column`.
    pub fn block(&self, value: &Value, column: usize) -> Vec<String> {
        let margin = " ".repeat(column);
        let mut lines = Vec::new();
        for (key, field) in value.as_object().into_iter().flatten() {
            let below = self.below_key(field, column);
            let key = scalar(key, false);
            if below.is_empty() {
                lines.push(format!("{margin}{key}: {}", inline(field, false)));
            } else {
                lines.push(format!("{margin}{key}:"));
                lines.extend(below);
            }
        }
        for item in value.as_array().into_iter().flatten() {
            let mut inner = self.block(item, column + 2).into_iter();
            let first = inner.next().unwrap_or_else(|| inline(item, false));
            lines.push(format!("{margin}- {}", first.trim_start()));
            lines.extend(inner);
        }
        lines
    }

    /// The lines of a value whose key is at `column`; none if it belongs on the key's line.
    pub fn below_key(&self, value: &Value, column: usize) -> Vec<String> {
        match value {
            Value::Array(_) => self.block(value, column + self.sequence),
            _ => self.block(value, column + self.mapping),
        }
    }
}

/// How far the first block collection of this kind is indented from its key.
fn indentation(text: &str, node: &Node, kind: &NodeKind) -> Option<usize> {
    if node.flow {
        return None;
    }
    let own = |child: &Child| {
        if child.value.kind != *kind || child.value.flow {
            return None;
        }
        let first = block_start(text, &child.value, child.value.children.first()?)?;
        column(text, first).checked_sub(column(text, child.key.as_ref()?.span.start))
    };
    node.children
        .iter()
        .find_map(|child| own(child).or_else(|| indentation(text, &child.value, kind)))
}

/// A value on one line. `in_flow` if it goes between brackets.
pub fn inline(value: &Value, in_flow: bool) -> String {
    match value {
        Value::String(text) => scalar(text, in_flow),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| inline(item, true)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(fields) => {
            let pairs: Vec<_> = fields
                .iter()
                .map(|(key, field)| format!("{}: {}", scalar(key, true), inline(field, true)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// Plain only where YAML 1.1 and 1.2 both take it for a string. A JSON string is a YAML string.
fn scalar(text: &str, in_flow: bool) -> String {
    let plain = text.starts_with(|c: char| c.is_alphabetic() || c == '/')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "/._-".contains(c) || (!in_flow && "|*".contains(c)))
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(text));
    if plain {
        text.to_owned()
    } else {
        Value::from(text).to_string()
    }
}
