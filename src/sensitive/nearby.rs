//! A value that no syntax ties to a name, but that stands near one and is unmistakable.

use std::ops::Range;

use super::literals::{Extent, Literal};
use super::names::{Role, is_aspect, role_of};
use super::scan::{is_among, is_key_byte, is_quote, line_after, line_before, span_of};
use super::values::Form;
use super::words::{has_both_cases, has_digit, has_random_stretch, is_hex, pieces};

const REACH: usize = 120;
const MOST_WORDS: usize = 8;
/// What follows one of these is an id, even near the name of a secret.
#[rustfmt::skip]
const OTHER_LABELS: &[&str] = &[
    "request", "trace", "session", "transaction", "tx", "order", "job", "run", "see", "in", "by",
    "integrity", "serial", "tenant", "cursor",
];

pub fn value_of(text: &str, name: Range<usize>, role: Role) -> Option<Range<usize>> {
    if role == Role::Vague {
        return None;
    }
    after(text, name.clone(), role).or_else(|| before(text, name, role))
}

fn after(text: &str, name: Range<usize>, role: Role) -> Option<Range<usize>> {
    let line = line_after(text, name.end, REACH);
    // Most lines have nothing that could be a value, and are left at this point.
    if !has_digit(line) && !has_random_stretch(line) {
        return None;
    }
    let is_gap = |c: char| !c.is_ascii_graphic() || is_quote(c as u8) || "()[]{},|\\".contains(c);
    let mut gap_start = name.end;
    let mut previous = "";
    let mut has_moved_on = false;
    for word in line
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .take(MOST_WORDS)
    {
        let span = span_of(text, word);
        let gap = &text[gap_start..span.start];
        let is_introduced = is_among(previous, &["is", "to", "=", "-", "or", "||", "??"])
            || previous.ends_with(':')
            || gap.contains(['"', '\'', '`', '|'])
            || !gap.is_ascii();
        if span.start > name.end {
            let is_stated = previous == "is" || gap.contains(['는', '은']);
            let is_password = role == Role::Password && (is_stated || previous.ends_with(':'));
            if is_password && !has_moved_on && has_digit(word) && !is_hex(word) {
                let literal = Literal::at(text, span.start, Extent::Field, Form::Bare)?;
                if let Some(value) = literal.secret(text, Role::Secret) {
                    return Some(value);
                }
            }
            if let Some(value) = unmistakable(text, span.start, is_introduced) {
                return Some(value);
            }
        }
        has_moved_on |= gap.contains(',') || (previous.ends_with([':', '=']) && word.len() > 1);
        let is_label = word.ends_with(':') || word.contains('=');
        let is_other_field = is_label && (has_moved_on || (word.len() > 1 && word.contains('=')));
        let is_about_else = pieces(word).last().is_some_and(|last| {
            let is_sample_name = word.contains('_') && role_of(word).is_some();
            (is_aspect(last) || is_among(last, OTHER_LABELS)) && !is_sample_name
        });
        let is_lookup = span.start > name.end
            && word.contains(['.', ':'])
            && text[span.end..].starts_with(['(', '[']);
        let is_korean_label = ["아이디", "해시", "커밋", "주소"]
            .iter()
            .any(|label| gap.contains(label));
        if is_other_field || (is_about_else && !is_lookup) || is_korean_label || word.contains(';')
        {
            return None;
        }
        previous = word;
        gap_start = span.end;
    }
    None
}

/// "… is my API key", and a comment after a value that says what it is.
fn before(text: &str, name: Range<usize>, role: Role) -> Option<Range<usize>> {
    let is_prose = text[..name.start].ends_with(' ') && !text[name.end..].starts_with([':', '=']);
    if role < Role::Secret || !is_prose {
        return None;
    }
    let mut words = line_before(text, name.start, REACH).rsplit(' ').take(6);
    words.find(|word| matches!(*word, "is" | "as" | "이게" | "이거" | "<-" | "←"))?;
    let value = words
        .next()?
        .trim_matches(|c: char| c.is_ascii() && is_quote(c as u8));
    unmistakable(text, span_of(text, value).start, true)
}

/// A long random word. Hashes and ids are hexadecimal too, so that needs an introduction.
fn unmistakable(text: &str, start: usize, is_introduced: bool) -> Option<Range<usize>> {
    let first = text.as_bytes().get(start..start + 16)?;
    if !first.iter().copied().all(is_key_byte) {
        return None;
    }
    let literal = Literal::at(text, start, Extent::Field, Form::Bare)?;
    let value = &text[literal.span.clone()];
    let is_plain = value.bytes().all(is_key_byte) && !value.trim_end_matches('=').contains('=');
    let is_mixed = has_both_cases(value) && (has_digit(value) || value.len() >= 20);
    let is_path = value
        .split('/')
        .any(|part| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_evident = is_mixed || (is_introduced && value.len() >= 20);
    literal
        .secret(text, Role::Key)
        .filter(|_| is_plain && is_evident && !is_path)
}
