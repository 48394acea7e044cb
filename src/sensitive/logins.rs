//! A password that follows a user's name in a call: `login("kim", "…")`.

use std::ops::Range;

use super::literals::{Extent, Literal, opening_quote};
use super::names::Role;
use super::scan::{is_among, line_after};
use super::values::Form;
use super::words::{has_both_cases, has_digit, pieces};

/// The last words of functions and classes that take a login.
#[rustfmt::skip]
const TAKERS: &[&str] = &[
    "login", "auth", "authenticate", "authentication", "credential", "credentials", "connect",
    "connection",
];

/// The first later argument that could only be a password.
pub fn password(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[name.end..];
    let is_call = rest.starts_with('(') || rest.starts_with("=(") || rest.starts_with(" = (");
    if !is_call || !is_among(pieces(&text[name.clone()]).last()?, TAKERS) {
        return None;
    }
    let arguments = line_after(text, name.end, 200).split(')').next()?;
    let mut commas = arguments.match_indices(',').take(4);
    commas.find_map(|(comma, _)| {
        let start = name.end + arguments.len() - arguments[comma + 1..].trim_start().len();
        opening_quote(text.as_bytes(), start)?;
        let literal = Literal::at(text, start, Extent::Field, Form::Bare)?;
        let value = &text[literal.span.clone()];
        let is_odd = has_digit(value) && (has_both_cases(value) || value.contains(['!', '#', '*']));
        literal.secret(text, Role::Secret).filter(|_| is_odd)
    })
}
