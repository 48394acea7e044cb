//! Secrets under a heading that gives them away: CSV, Markdown, a client's output, SQL, a block.

use std::ops::Range;

use super::hit::Hit;
use super::names::{Role, is_aspect, role_of, role_of_korean};
use super::scan::{is_quote, line_after, line_before, span_of, without_line_number};
use super::values::{Form, is_secret, is_unlike_a_label};
use super::words::pieces;

const LONGEST_HEADING: usize = 400;
const LONGEST_ROW: usize = 4_096;

/// Finds the values under the heading that the name is in. Returns how far it has read.
pub fn find(text: &str, name: Range<usize>, hits: &mut Vec<Hit>) -> usize {
    if let Some(end) = find_in_block(text, name.clone(), hits) {
        return end;
    }
    let is_padding = |c: char| c == '*' || (c.is_ascii() && is_quote(c as u8));
    let after = line_after(text, name.end, 8).trim_start_matches(is_padding);
    let ends_cell = after.trim().is_empty()
        || after.starts_with("  ")
        || after
            .trim_start_matches(' ')
            .starts_with([',', '|', '\t', ';', ')', '│']);
    if !ends_cell {
        return name.end;
    }
    let before = line_before(text, name.start, LONGEST_HEADING);
    let end = name.end + line_after(text, name.end, LONGEST_HEADING).len();
    let heading = &text[name.start - before.len()..end];
    let inserted = find_inserted(text, before, name.end, hits);
    inserted
        .or_else(|| find_rows(text, heading, hits))
        .unwrap_or(end)
}

/// The entries that are indented under `secrets:` or `"tokens": {`.
fn find_in_block(text: &str, name: Range<usize>, hits: &mut Vec<Hit>) -> Option<usize> {
    let opening = line_after(text, name.end, 8);
    let is_plural = text[name.clone()].ends_with(['s', 'S']);
    if !is_plural || !matches!(opening.trim_start_matches('"').trim_end(), ":" | ": {") {
        return None;
    }
    let column = line_before(text, name.start, LONGEST_HEADING).len();
    let mut end = name.end;
    for line in text[name.end..].lines().skip(1) {
        let entry = without_line_number(line);
        if span_of(line, entry).start <= column {
            break;
        }
        end = span_of(text, line).end;
        let (label, value) = entry
            .split_once(": ")
            .unwrap_or(("", entry.trim_start_matches("- ")));
        let value = content(value.trim_end_matches(','));
        if !pieces(label).last().is_some_and(is_aspect) && is_secret(value, Role::Vague, Form::Bare)
        {
            hits.push(Hit::credential(span_of(text, value)));
        }
    }
    Some(end)
}

fn find_rows(text: &str, heading: &str, hits: &mut Vec<Hit>) -> Option<usize> {
    let mut end = span_of(text, heading).end;
    let heading = without_line_number(heading);
    let mut separators = ["|", "│", "\t", ",", ";", "  "].into_iter();
    let separator = separators.find(|separator| heading.contains(separator))?;
    let roles = roles_of(cells(heading, separator))?;
    loop {
        let rest = text[end..].strip_prefix('\r').unwrap_or(&text[end..]);
        let Some(rest) = rest.strip_prefix('\n') else {
            return Some(end);
        };
        let line = line_after(rest, 0, LONGEST_ROW);
        let mut row = without_line_number(line);
        if cells(row, separator).count() != roles.len() {
            row = line.trim();
        }
        let is_rule = !row.is_empty() && !row.contains(char::is_alphanumeric);
        if !is_rule && cells(row, separator).count() != roles.len() {
            return Some(end);
        }
        find_in_row(text, cells(row, separator), &roles, hits);
        end = span_of(text, line).end;
    }
}

/// `INSERT INTO users (name, password) VALUES ('kim', '…'), (…)`.
fn find_inserted(text: &str, before: &str, name_end: usize, hits: &mut Vec<Hit>) -> Option<usize> {
    let (statement, first_columns) = before.rsplit_once('(')?;
    statement
        .split(' ')
        .find(|word| word.eq_ignore_ascii_case("into"))?;
    let close = name_end + line_after(text, name_end, LONGEST_HEADING).find(')')?;
    let roles = roles_of(cells(&text[span_of(text, first_columns).start..close], ","))?;
    let (keyword, mut rest) = text[close + 1..].trim_start().split_at_checked(6)?;
    if !keyword.eq_ignore_ascii_case("values") {
        return None;
    }
    while let Some(tuple) = rest
        .trim_start_matches([' ', ',', '\r', '\n', '\t'])
        .strip_prefix('(')
    {
        let line = line_after(tuple, 0, LONGEST_ROW);
        let Some(row) = cells(line, ")").next().filter(|row| row.len() < line.len()) else {
            break;
        };
        find_in_row(text, cells(row, ","), &roles, hits);
        rest = &tuple[row.len() + 1..];
    }
    Some(span_of(text, rest).start)
}

/// The role of each column, if the cells are all short labels and there are several.
fn roles_of<'a>(headings: impl Iterator<Item = &'a str>) -> Option<Vec<Option<Role>>> {
    let mut roles = Vec::new();
    let mut labels = 0;
    for heading in headings.map(content) {
        let is_label = heading.len() <= 40
            && heading.split(' ').count() <= 4
            && heading
                .chars()
                .all(|c| c.is_alphanumeric() || "_- #".contains(c));
        if !is_label {
            return None;
        }
        labels += usize::from(!heading.is_empty());
        roles
            .push(role_of(heading).or_else(|| heading.rsplit(' ').next().and_then(role_of_korean)));
    }
    (labels >= 2).then_some(roles)
}

fn find_in_row<'a>(
    text: &str,
    cells: impl Iterator<Item = &'a str>,
    roles: &[Option<Role>],
    hits: &mut Vec<Hit>,
) {
    for (cell, role) in cells.zip(roles) {
        let (value, Some(role)) = (content(cell), *role) else {
            continue;
        };
        // Lists of arguments look like tables too, so a plain word is not enough.
        let role = if is_unlike_a_label(value) {
            role
        } else {
            role.min(Role::Secret)
        };
        if is_secret(value, role, Form::Bare) {
            hits.push(Hit::credential(span_of(text, value)));
        }
    }
}

/// A row's cells. A separator inside quotes is text, and a run of spaces is one separator.
fn cells<'a>(row: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let row = rest?;
        let bytes = row.as_bytes();
        let mut quote = None;
        for (at, byte) in bytes.iter().enumerate() {
            let may_open = at == 0 || b" ,(".contains(&bytes[at - 1]);
            if quote == Some(*byte) {
                quote = None;
            } else if quote.is_none() && is_quote(*byte) && may_open {
                quote = Some(*byte);
            } else if quote.is_none() && bytes[at..].starts_with(separator.as_bytes()) {
                rest = Some(row[at + separator.len()..].trim_start_matches(' '));
                return Some(&row[..at]);
            }
        }
        rest.take()
    })
}

fn content(cell: &str) -> &str {
    let cell = cell.trim();
    let inner = cell
        .strip_prefix("**")
        .and_then(|rest| rest.strip_suffix("**"));
    inner.unwrap_or(cell).trim_matches(['"', '\'', '`'])
}
