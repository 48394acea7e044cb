//! `.env` files, one `NAME=value` a line.

use crate::text::{lines, newline_of, without_bom};

fn entry(line: &str) -> Option<(&str, &str)> {
    let line = without_bom(line).trim();
    let (name, value) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')?;
    let value = value.trim_start();
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.split(quote).next());
    let value = quoted.unwrap_or_else(|| value.split(" #").next().unwrap_or(value).trim_end());
    if name.starts_with('#') {
        None
    } else {
        Some((name.trim(), value))
    }
}

pub fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    lines(text).filter_map(entry)
}

/// A variable's line and value. The last one counts.
pub fn get<'a>(text: &'a str, name: &str) -> Option<(usize, &'a str)> {
    let sets_it = |(line, number)| match entry(line) {
        Some((found, value)) if found == name => Some((number, value)),
        _ => None,
    };
    lines(text).zip(1..).filter_map(sets_it).last()
}

/// Gives every line that sets `name` a plain word as its value.
pub fn replace(text: &str, name: &str, word: &str) -> String {
    let rewrite = |line: &str| match (entry(line), line.split_once('=')) {
        (Some((found, old)), Some((start, rest)))
            if found == name && old != word && !old.is_empty() =>
        {
            format!("{start}={}", rest.replacen(old, word, 1))
        }
        _ => line.to_owned(),
    };
    text.split_inclusive(['\r', '\n']).map(rewrite).collect()
}

/// Adds the line that sets `name` in `source`, as it is written there, unless `text` sets it too.
pub fn copy(text: &str, name: &str, source: &str) -> String {
    if get(text, name).is_none()
        && let Some((number, _)) = get(source, name)
        && let Some(line) = lines(without_bom(source)).nth(number - 1)
    {
        let newline = newline_of(text);
        let separator = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            newline
        };
        return format!("{text}{separator}{line}{newline}");
    }
    text.to_owned()
}
