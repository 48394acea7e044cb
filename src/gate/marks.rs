//! Text with marks in it. What the gate cannot know, and which characters are wildcards, is written
//! into the text itself as private-use characters. Both then survive joining, splitting and being
//! parsed again by `sh -c`.

use std::borrow::{Borrow, Cow};
use std::ops::{Add, AddAssign, Deref};

use crate::shell::{RESERVED, STAND_IN};

/// Text that the gate cannot know, of no special origin.
pub const UNKNOWN: char = '\u{F0000}';
/// Text that was too long to keep.
pub const DROPPED: char = '\u{F0001}';
/// An unquoted `*`.
pub const STAR: char = '\u{F0002}';
/// An unquoted `?` or `[...]`.
pub const ANY_ONE: char = '\u{F0003}';
/// As a path component: any number of directories, as `find` walks them.
pub const DEEP: char = '\u{F0004}';
/// Where one word ends and the next begins.
pub const BREAK: char = '\u{F0005}';
/// Keeps a word that is empty but was quoted.
pub const KEEP: char = '\u{F0006}';
pub const TILDE: char = '\u{F0007}';
pub const OPEN: char = '\u{F0008}';
pub const COMMA: char = '\u{F0009}';
pub const CLOSE: char = '\u{F000A}';
/// The directory that the host says the call is made in, where the host only guesses.
pub const GUESSED_CWD: char = '\u{F000B}';

const FIRST_ORIGIN: char = '\u{F0010}';
const LAST_ORIGIN: char = *RESERVED.end();
/// The first byte of every mark in UTF-8.
const LEAD_BYTE: u8 = 0xF3;

/// Text that may hold marks. Text from outside the gate becomes one by [`Marked::from_raw`], and
/// one leaves the gate by [`Marked::shown`]: it has no `Display`, and cannot be serialised.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marked(String);

/// Empty standard input.
pub static NOTHING: Marked = Marked(String::new());

impl Marked {
    /// Text from outside, in which nothing may pass for a mark. Offsets stay as they were.
    pub fn from_raw(text: &str) -> Marked {
        Marked(if has_any(text) {
            text.replace(is_mark, STAND_IN.encode_utf8(&mut [0; 4]))
        } else {
            text.to_owned()
        })
    }

    /// Text made of marks, pieces of marked text and the gate's own literals.
    pub fn new(text: impl Into<String>) -> Marked {
        Marked(text.into())
    }

    pub fn unknown() -> Marked {
        Marked::new(UNKNOWN)
    }

    /// Several words as one value.
    pub fn of_words(words: &[impl Borrow<str>]) -> Marked {
        Marked(words.join(BREAK.encode_utf8(&mut [0; 4])))
    }

    pub fn words(&self) -> Vec<Marked> {
        self.split(BREAK).map(Marked::new).collect()
    }

    pub fn with(mut self, last: char) -> Marked {
        self.0.push(last);
        self
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As a person would write it.
    pub fn shown(&self) -> String {
        let mut plain = String::with_capacity(self.len());
        for c in self.chars() {
            match c {
                STAR => plain.push('*'),
                ANY_ONE => plain.push('?'),
                DEEP => plain.push_str("**"),
                BREAK => plain.push(' '),
                GUESSED_CWD => plain.push('.'),
                c if is_mark(c) => plain.push('…'),
                c => plain.push(c),
            }
        }
        plain
    }
}

impl AsRef<str> for Marked {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl Deref for Marked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Marked {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Marked {
    fn eq(&self, literal: &str) -> bool {
        self.0 == literal
    }
}

impl AddAssign<&Marked> for Marked {
    fn add_assign(&mut self, next: &Marked) {
        self.0 += next;
    }
}

impl Add<&Marked> for Marked {
    type Output = Marked;

    fn add(self, next: &Marked) -> Marked {
        Marked(self.0 + next)
    }
}

impl FromIterator<Marked> for Marked {
    fn from_iter<Pieces: IntoIterator<Item = Marked>>(pieces: Pieces) -> Marked {
        Marked(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

/// The mark of unknown text from the origin with this index.
pub fn for_origin(index: usize) -> Option<char> {
    (FIRST_ORIGIN..=LAST_ORIGIN).nth(index)
}

pub fn origin_index(mark: char) -> Option<usize> {
    (FIRST_ORIGIN..=LAST_ORIGIN)
        .contains(&mark)
        .then(|| mark as usize - FIRST_ORIGIN as usize)
}

fn is_mark(c: char) -> bool {
    RESERVED.contains(&c)
}

pub fn is_unknown(c: char) -> bool {
    c == UNKNOWN || c == DROPPED || origin_index(c).is_some()
}

pub fn is_wildcard(c: char) -> bool {
    matches!(c, STAR | ANY_ONE | DEEP)
}

pub fn all_in(text: &str) -> impl Iterator<Item = char> {
    memchr::memchr_iter(LEAD_BYTE, text.as_bytes())
        .filter_map(|at| text[at..].chars().next())
        .filter(|c| is_mark(*c))
}

pub fn has_any(text: &str) -> bool {
    !text.is_ascii() && all_in(text).next().is_some()
}

pub fn has_unknown(text: &str) -> bool {
    all_in(text).any(is_unknown)
}

/// What a program makes of its input: unknown text that came from the same places.
pub fn derived_from(input: &str) -> Marked {
    let mut origins: Vec<char> = all_in(input)
        .filter(|c| is_unknown(*c) && *c != UNKNOWN)
        .collect();
    origins.sort_unstable();
    origins.dedup();
    if origins.is_empty() {
        Marked::unknown()
    } else {
        Marked(origins.into_iter().collect())
    }
}

/// Turns `*`, `?` and `[...]` into wildcards.
pub fn with_wildcards(text: &str) -> Cow<'_, str> {
    if memchr::memchr3(b'*', b'?', b'[', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut marked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let (mark, length) = match c {
            '*' => (STAR, 1),
            '?' => (ANY_ONE, 1),
            '[' => class_length(rest).map_or((c, 1), |length| (ANY_ONE, length)),
            _ => (c, c.len_utf8()),
        };
        marked.push(mark);
        rest = &rest[length..];
    }
    Cow::Owned(marked)
}

/// The length of the `[...]` that starts `text`, if it is closed soon and not empty.
fn class_length(text: &str) -> Option<usize> {
    let mut bytes = text
        .bytes()
        .take(32)
        .take_while(|byte| !b" \n/".contains(byte));
    let end = bytes.position(|byte| byte == b']')?;
    (end > 1).then_some(end + 1)
}

/// Whether a pattern with wildcards matches the whole of `name`.
pub fn matches(pattern: &str, name: &str) -> bool {
    crate::text::fits_wildcards(pattern, name, [STAR, ANY_ONE])
}
