//! Values that are secrets whatever their shape. Any number of them are found in one pass.

use std::ops::Range;

use memchr::memmem;

use super::hit::{DataKind, Hit};
use super::scan::{is_word_byte, run_end};

/// Values are indexed by this many bytes at their end, where they differ most.
const TAIL: usize = 4;
const FILTER_BITS: u32 = 15;
/// A shorter value turns up inside other words by chance, so it counts only as a whole word.
const DISTINCTIVE: usize = 8;

#[derive(Clone, Debug)]
struct Known {
    /// `None` for a value that is too short to have one.
    tail: Option<u32>,
    value: String,
    /// Its variable's name, which may be empty.
    name: String,
}

#[derive(Clone, Debug, Default)]
pub struct KnownValues {
    by_tail: Vec<Known>,
}

impl KnownValues {
    pub fn add(&mut self, name: String, value: String) {
        let is_new = |known: &Known| known.value != value || known.name != name;
        let tail = value.as_bytes().last_chunk().map(|tail| folded(*tail));
        if !value.is_empty() && self.with_tail(tail).all(is_new) {
            let at = self.by_tail.partition_point(|known| known.tail <= tail);
            self.by_tail.insert(at, Known { tail, value, name });
        }
    }

    pub fn name_of(&self, value: &str) -> Option<&str> {
        let named = || self.by_tail.iter().filter(|known| !known.name.is_empty());
        let exact = named().find(|known| known.value == value);
        let known = exact.or_else(|| named().find(|known| known.value.eq_ignore_ascii_case(value)));
        known.map(|known| known.name.as_str())
    }

    pub fn value_of(&self, name: &str) -> Option<&str> {
        let known = self.by_tail.iter().find(|known| known.name == name);
        known.map(|known| known.value.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.by_tail.iter().map(|known| known.value.as_str())
    }

    /// How many bytes at the end of `text` are the start of a value.
    pub fn unfinished(&self, text: &str) -> usize {
        let overlap = |known: &Known| {
            let value = known.value.as_bytes();
            let mut lengths = (1..value.len().min(text.len() + 1)).rev();
            lengths.find(|length| text.as_bytes().ends_with(&value[..*length]))
        };
        self.by_tail.iter().filter_map(overlap).max().unwrap_or(0)
    }

    pub fn find(&self, text: &str, hits: &mut Vec<Hit>) {
        if self.by_tail.is_empty() {
            return;
        }
        let bytes = text.as_bytes();
        let mut add = |known: &Known, end: usize| {
            let kind = DataKind::KnownValue;
            hits.extend(known.ending_at(bytes, end).map(|span| Hit { kind, span }));
        };
        for known in self.with_tail(None) {
            for start in memmem::find_iter(bytes, &known.value) {
                add(known, start + known.value.len());
            }
        }
        let mut filter = [0u8; 1 << (FILTER_BITS - 3)];
        for tail in self.by_tail.iter().filter_map(|known| known.tail) {
            filter[slot(tail) / 8] |= 1 << (slot(tail) % 8);
        }
        for (start, window) in bytes.windows(TAIL).enumerate() {
            let tail = folded([window[0], window[1], window[2], window[3]]);
            if filter[slot(tail) / 8] & (1 << (slot(tail) % 8)) != 0 {
                self.with_tail(Some(tail))
                    .for_each(|known| add(known, start + TAIL));
            }
        }
    }

    fn with_tail(&self, tail: Option<u32>) -> impl Iterator<Item = &Known> {
        let first = self.by_tail.partition_point(|known| known.tail < tail);
        let rest = self.by_tail[first..].iter();
        rest.take_while(move |known| known.tail == tail)
    }
}

impl Known {
    fn ending_at(&self, bytes: &[u8], end: usize) -> Option<Range<usize>> {
        let start = end.checked_sub(self.value.len())?;
        let written = &bytes[start..end];
        let is_exact = written == self.value.as_bytes();
        let counts = if self.value.len() < DISTINCTIVE {
            let mut neighbours = bytes[..start].last().into_iter().chain(bytes.get(end));
            is_exact && !neighbours.any(u8::is_ascii_alphanumeric)
        } else {
            is_exact
                || (written.eq_ignore_ascii_case(self.value.as_bytes())
                    && is_in_host_name(bytes, start..end))
        };
        counts.then_some(start..end)
    }
}

/// A host name loses its case on the way, and still carries the value to whoever serves it.
fn is_in_host_name(bytes: &[u8], span: Range<usize>) -> bool {
    const LONGEST_LABEL: usize = 63;
    let after = &bytes[span.end..bytes.len().min(span.end + LONGEST_LABEL)];
    match after[run_end(after, 0, is_word_byte)..] {
        [b'.', next, ..] if next.is_ascii_alphanumeric() => true,
        _ => bytes[..span.start].ends_with(b".") || bytes[..span.start].ends_with(b"//"),
    }
}

/// The same number for both cases of a letter.
fn folded(tail: [u8; TAIL]) -> u32 {
    u32::from_le_bytes(tail) | 0x2020_2020
}

fn slot(tail: u32) -> usize {
    (tail.wrapping_mul(0x9E37_79B1) >> (u32::BITS - FILTER_BITS)) as usize
}
