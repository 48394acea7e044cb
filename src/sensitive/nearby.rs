//! A value that no known syntax ties to a name, but that stands near one and looks like a secret.

use std::ops::Range;

use super::links::Site;
use super::literals::{Extent, Literal};
use super::names::{Role, is_aspect, role_of};
use super::scan::{
    is_among, is_key_byte, is_quote, line_after, line_before, short_run_end, span_of,
};
use super::values::{Form, JUDGED};
use super::words::{
    has_both_cases, has_digit, has_equals_sign, has_random_stretch, is_hex, is_lower_word, pieces,
};

const REACH: usize = 120;
const MOST_WORDS: usize = 8;
/// What follows one of these is an id, even near the name of a secret.
#[rustfmt::skip]
const OTHER_LABELS: &[&str] = &[
    "request", "trace", "session", "transaction", "tx", "order", "job", "run", "see", "in", "by",
    "integrity", "serial", "tenant", "cursor",
];
const OTHER_KOREAN_LABELS: &[&str] = &["아이디", "해시", "커밋", "주소"];

/// A word after the name, with what stands between it and the word before.
struct NextWord<'a> {
    previous: &'a str,
    gap: &'a str,
    word: &'a str,
}

pub fn value_of(site: &Site) -> Option<Range<usize>> {
    if site.role == Role::Vague {
        return None;
    }
    after(site).or_else(|| before(site)).or_else(|| below(site))
}

/// A sentence that ends in a colon, and then the value on a line of its own.
fn below(site: &Site) -> Option<Range<usize>> {
    let text = site.text;
    let sentence = line_after(text, site.name.end, REACH);
    if !sentence.trim_end().ends_with(':') || !sentence.starts_with([' ', '를', '는', '은', '을'])
    {
        return None;
    }
    let is_about_other = |word: &str| is_aspect(word) && !is_among(word, &["user", "host"]);
    let end = span_of(text, sentence).end;
    let start = short_run_end(text.as_bytes(), end, 40, |byte| {
        byte.is_ascii_whitespace() || byte == b'`'
    });
    let value = line_after(text, start, JUDGED).trim_end_matches([' ', '`']);
    let is_alone = !value.contains([' ', ':', '(', ',', '.']) && !has_equals_sign(value);
    if !is_alone || !has_digit(value) || pieces(sentence).any(is_about_other) {
        return None;
    }
    let role = if site.role == Role::Password {
        Role::Secret
    } else {
        Role::Key
    };
    Literal::at(text, start, Extent::Word, Form::Bare)?.secret(text, role)
}

fn after(site: &Site) -> Option<Range<usize>> {
    let text = site.text;
    let line = line_after(text, site.name.end, REACH);
    // Most lines have nothing that could be a value, and are left at this point.
    if !has_digit(line) && !has_random_stretch(line) {
        return None;
    }
    let is_gap = |c: char| !c.is_ascii_graphic() || "\"'`()[]{},;|\\".contains(c);
    let words = line.split(is_gap).filter(|word| !word.is_empty());
    let mut previous = &line[..0];
    let mut has_moved_on = false;
    for word in words.take(MOST_WORDS) {
        let span = span_of(text, word);
        let gap = &text[span_of(text, previous).end..span.start];
        let step = NextWord {
            previous,
            gap,
            word,
        };
        let ends_statement = gap.contains(';') && !(previous.is_empty() && gap == ";");
        if ends_statement || OTHER_KOREAN_LABELS.iter().any(|label| gap.contains(label)) {
            return None;
        }
        if !gap.is_empty() {
            if step.is_chosen_value(site, has_moved_on)
                && let Some(value) = chosen(text, word)
            {
                return Some(value);
            }
            if let Some(value) = unmistakable(text, span.start, step.is_introduced()) {
                return Some(value);
            }
        }
        has_moved_on |= gap.contains(',') || (previous.ends_with([':', '=']) && word.len() > 1);
        if step.changes_subject(text, has_moved_on) {
            return None;
        }
        previous = word;
    }
    None
}

impl NextWord<'_> {
    /// Whether something presents the word as a value.
    fn is_introduced(&self) -> bool {
        let follows_name = !self.previous.contains(char::is_alphanumeric);
        (follows_name && !self.gap.contains(" ("))
            || is_among(self.previous, &["is", "s", "to", "or", "q", "0"])
            || self.previous.ends_with(':')
            // After a question, 40 digits are a commit.
            || (self.previous.ends_with('?') && self.word.len() != 40)
            || self.gap.contains(['"', '\'', '`', '|'])
            || !self.gap.is_ascii()
    }

    /// Whether the word stands where a password that a person chose would.
    fn is_chosen_value(&self, site: &Site, has_moved_on: bool) -> bool {
        if !has_digit(self.word) || is_hex(self.word) || site.role < Role::Secret {
            return false;
        }
        let is_stated = matches!(self.previous, "is" | "s" | "/" | "0")
            || self.previous.ends_with(':')
            || self.gap.contains(['는', '은']);
        let is_cell =
            self.previous.is_empty() && matches!(self.gap, "," | ";") && site.before().is_empty();
        let is_string = self.gap.ends_with(['"', '\'']) && has_both_cases(self.word);
        let is_password = site.role == Role::Password;
        is_password
            && (is_string || is_cell || (is_stated && !has_moved_on && !self.gap.contains(',')))
    }

    /// Whether the word is another field's name, or says that an id or a hash follows.
    fn changes_subject(&self, text: &str, has_moved_on: bool) -> bool {
        let word = self.word;
        let after = &text[span_of(text, word).end..];
        let is_label = word.ends_with(':') || after.starts_with("\":") || after.starts_with("':");
        let is_field =
            word.contains('=') && word.contains(char::is_alphabetic) && !self.gap.is_empty();
        let is_lookup = word.contains(['.', ':']) && after.starts_with(['(', '[']);
        let is_other_name = pieces(word).last().is_some_and(|last| {
            (is_aspect(last) || is_among(last, OTHER_LABELS)) && role_of(word).is_none()
        });
        is_field || (is_label && has_moved_on) || (is_other_name && !is_lookup)
    }
}

/// "… is my API key", "… 이 토큰으로".
fn before(site: &Site) -> Option<Range<usize>> {
    const POINTERS: &[&str] = &["is", "as", "이", "이게", "이거", "이건", "<-", "←"];
    let text = site.text;
    let is_prose =
        text[..site.name.start].ends_with(' ') && !text[site.name.end..].starts_with([':', '=']);
    if site.role < Role::Secret || !is_prose {
        return None;
    }
    let mut words = line_before(text, site.name.start, JUDGED)
        .rsplit(' ')
        .take(6);
    words.find(|word| POINTERS.contains(word))?;
    let value = words
        .next()?
        .trim_matches(|c: char| c.is_ascii() && is_quote(c as u8));
    unmistakable(text, span_of(text, value).start, true)
}

fn chosen(text: &str, word: &str) -> Option<Range<usize>> {
    let literal = Literal::at(text, span_of(text, word).start, Extent::Field, Form::Bare)?;
    let after = &text[literal.span.end..];
    let is_part_of_string =
        text[..literal.span.start].ends_with(['"', '\'']) && !after.starts_with(['"', '\'', '\\']);
    literal
        .secret(text, Role::Secret)
        .filter(|_| !is_part_of_string)
}

/// A long random word. Hashes and ids are hexadecimal too, so that needs an introduction.
fn unmistakable(text: &str, start: usize, is_introduced: bool) -> Option<Range<usize>> {
    let first = text.as_bytes().get(start..start + 16)?;
    if !first.iter().copied().all(is_key_byte) {
        return None;
    }
    let mut literal = Literal::at(text, start, Extent::Query, Form::Bare)?;
    let value = text[literal.span.clone()].split([',', ';']).next()?;
    literal.span = span_of(text, value);
    let is_plain = value.bytes().all(is_key_byte) && !has_equals_sign(value);
    let is_mixed = has_both_cases(value) && (has_digit(value) || value.len() >= 20);
    let is_directory = |part: &str| part.len() >= 5 && is_lower_word(part);
    let is_evident = is_mixed || (is_introduced && value.len() >= 20);
    if !is_plain || !is_evident || value.split('/').any(is_directory) {
        return None;
    }
    literal.secret(text, Role::Key)
}
