//! `.env` files, in python-dotenv's grammar.

use std::ops::Range;
use std::path::Path;

use crate::error::Result;
use crate::sys::fs;
use crate::text::{lines, newline_of, without_bom};

pub struct Assignment<'a> {
    pub name: &'a str,
    /// As written, without its quotes.
    pub value: &'a str,
    /// Where it stands in the file, with its comment.
    span: Range<usize>,
}

/// A file's text, in UTF-8 or UTF-16. Empty if it is not there.
pub fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path)?.unwrap_or_default();
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    Ok(match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        // Without its zeros, UTF-16 that lacks the mark is ASCII.
        _ => String::from_utf8_lossy(&bytes).replace('\0', ""),
    })
}

fn is_newline(c: char) -> bool {
    c == '\r' || c == '\n'
}

fn without_blanks(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && !is_newline(c))
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find(is_newline).unwrap_or(text.len()))
}

/// The name at the start of a statement, and what follows its `=`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = match text.strip_prefix("export") {
        Some(rest) if rest.starts_with([' ', '\t']) => without_blanks(rest),
        _ => text,
    };
    let (name, rest) = match text.strip_prefix('\'') {
        Some(quoted) => quoted.split_once('\'')?,
        None => text.split_at(text.find(|c: char| c == '=' || c == '#' || c.is_whitespace())?),
    };
    let rest = without_blanks(rest).strip_prefix('=')?;
    (!name.is_empty()).then_some((name, without_blanks(rest)))
}

/// A value and what follows it. One in quotes may span lines.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let Some(quote) = text.chars().next().filter(|c| ['"', '\''].contains(c)) else {
        let (line, rest) = split_line(text);
        let mut hashes = line.match_indices('#').map(|(at, _)| &line[..at]);
        let before_comment = hashes.find(|before| before.ends_with(char::is_whitespace));
        return Some((before_comment.unwrap_or(line).trim_end(), rest));
    };
    let inside = &text[1..];
    let mut quotes = inside.match_indices(quote).map(|(at, _)| at);
    let closing = quotes.find(|at| !inside[..*at].ends_with('\\'));
    let end = closing.or_else(|| inside.rfind(quote))?;
    Some((&inside[..end], &inside[end + 1..]))
}

/// A line that does not parse is skipped.
pub fn assignments(text: &str) -> Vec<Assignment<'_>> {
    let mut found = Vec::new();
    let mut rest = without_bom(text).trim_start();
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        if let Some((name, after_name)) = split_name(rest)
            && let Some((value, after_value)) = split_value(after_name)
        {
            rest = after_value;
            let (trailing, after_line) = split_line(rest);
            if trailing.trim_start().is_empty() || trailing.trim_start().starts_with('#') {
                let span = offset..text.len() - after_line.len();
                found.push(Assignment { name, value, span });
            }
        }
        rest = split_line(rest).1.trim_start();
    }
    found
}

impl Assignment<'_> {
    pub fn line_in(&self, text: &str) -> usize {
        // With a mark in its place, so that the line that it starts is not an empty last one.
        lines(&format!("{}|", &text[..self.span.start])).count()
    }

    /// The value with each `${NAME}` and `${NAME:-default}` filled in, whatever its quotes.
    pub fn expanded(&self, variable: impl Fn(&str) -> Option<String>) -> String {
        let mut expanded = String::new();
        let mut rest = self.value;
        while let Some((before, opened)) = rest.split_once("${")
            && let Some((inside, after)) = opened.split_once('}')
        {
            let (name, default) = inside.split_once(":-").unwrap_or((inside, ""));
            expanded += before;
            expanded += variable(name).as_deref().unwrap_or(default);
            rest = after;
        }
        expanded + rest
    }
}

pub fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let found = assignments(text).into_iter();
    found.map(|assignment| (assignment.name, assignment.value))
}

/// Of several assignments to a name, the last one counts.
fn last<'a>(text: &'a str, name: &str) -> Option<Assignment<'a>> {
    assignments(text).into_iter().rfind(|it| it.name == name)
}

/// A variable's line and value.
pub fn get<'a>(text: &'a str, name: &str) -> Option<(usize, &'a str)> {
    last(text, name).map(|last| (last.line_in(text), last.value))
}

/// Gives every line that sets `name` a plain word as its value.
pub fn replace(text: &str, name: &str, word: &str) -> String {
    let rewrite = |line: &str| match (entries(line).next(), line.split_once('=')) {
        (Some((found, old)), Some((start, rest)))
            if found == name && old != word && !old.is_empty() =>
        {
            format!("{start}={}", rest.replacen(old, word, 1))
        }
        _ => line.to_owned(),
    };
    text.split_inclusive(['\r', '\n']).map(rewrite).collect()
}

/// Adds the assignment to `name` in `source`, as it is written there, unless `text` has one too.
pub fn copy(text: &str, name: &str, source: &str) -> String {
    let (None, Some(found)) = (last(text, name), last(source, name)) else {
        return text.to_owned();
    };
    let newline = newline_of(text);
    let is_closed = text.is_empty() || text.ends_with('\n');
    let separator = if is_closed { "" } else { newline };
    format!("{text}{separator}{}{newline}", &source[found.span])
}
