//! A password that follows a user's name: `login("kim", "…")`, "log in as kim / …".

use std::ops::Range;

use super::literals::{Extent, Literal, opening_quote};
use super::names::Role;
use super::scan::{is_among, is_word_byte, line_after, span_of};
use super::values::{Form, is_unlike_a_label};
use super::words::{ends_in, has_both_cases, has_digit, has_random_stretch, looks_random};

/// The last words of functions and classes that take a login.
#[rustfmt::skip]
const LOGIN_FUNCTIONS: &[&str] = &[
    "login", "auth", "authenticate", "authentication", "credential", "credentials", "connect",
    "connection", "pdo",
];

/// Words after which a person writes a user and a password.
const LOGIN_WORDS: &[&str] = &["login", "creds", "credentials", "auth", "계정"];

/// `kim / …` or `kim:…`, a few words after one that announces a login.
pub fn in_pair(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let announcer = text[name.clone()].split(' ').next()?;
    if !is_among(announcer, LOGIN_WORDS) || text[..name.start].ends_with('/') {
        return None;
    }
    let line = line_after(text, name.start + announcer.len(), 80);
    let mut words = line
        .split(' ')
        .skip(1)
        .take_while(|it| !it.starts_with('-'));
    let is_user =
        |word: &str| word.len() >= 3 && word.bytes().all(is_word_byte) && !looks_random(word);
    let word = words.by_ref().take(4).find(|word| {
        *word == "/"
            || word
                .split_once(':')
                .is_some_and(|(user, rest)| is_user(user) && !rest.is_empty())
    })?;
    let password = match word.split_once(':') {
        // Logs write their fields so too, but further on, and seldom in mixed case.
        Some((_, password)) => {
            let lead = line[..span_of(line, word).start].split_whitespace().last();
            let is_next = lead.is_none_or(|lead| is_among(lead, &[":", "with", "as", "is", "are"]));
            let is_odd = has_both_cases(password) || has_random_stretch(password);
            (is_next && is_odd).then_some(password)?
        }
        None => words.next()?,
    };
    let start = span_of(text, password).start;
    let literal = Literal::at(text, start, Extent::Field, Form::Bare)?;
    let is_plain = !text[literal.span.clone()].contains(['/', ':', '.']);
    literal.secret(text, Role::Secret).filter(|_| is_plain)
}

/// The first later argument that could only be a password.
pub fn in_call(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[name.end..];
    let is_call = rest.starts_with('(') || rest.starts_with("=(") || rest.starts_with(" = (");
    let callee = &text[name.clone()];
    if !is_call || !(ends_in(callee, LOGIN_FUNCTIONS) || callee == "WiFi.begin") {
        return None;
    }
    let arguments = line_after(text, name.end, 200).split(')').next()?;
    let mut commas = arguments.match_indices(',').take(4);
    commas.find_map(|(comma, _)| {
        let start = name.end + arguments.len() - arguments[comma + 1..].trim_start().len();
        opening_quote(text.as_bytes(), start)?;
        let literal = Literal::at(text, start, Extent::Field, Form::Bare)?;
        let value = &text[literal.span.clone()];
        let is_odd = has_digit(value)
            && (has_both_cases(value)
                || value.contains(['!', '#', '*'])
                || has_random_stretch(value));
        let is_last = text[literal.span.end..].get(1..2) == Some(")");
        // A connection's first argument is its host, and its second seldom a password.
        let is_second = !arguments[..comma].contains(',');
        let follows_user =
            arguments[..comma].ends_with(['"', '\'']) && !(is_second && callee.contains("onnect"));
        if is_last && follows_user && is_unlike_a_label(value) {
            return literal
                .secret(text, Role::Password)
                .filter(|_| value.len() >= 10 || is_odd);
        }
        literal.secret(text, Role::Secret).filter(|_| is_odd)
    })
}
