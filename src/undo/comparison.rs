//! How a file differs from its copy: not at all, by an edit, or by being another text.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::sqlite::{JOURNALS, with_ending};
use crate::sys::fs;

/// A larger file is compared by its size alone.
const LARGEST_TEXT: u64 = 1 << 20;

/// Whether `file` starts with all the bytes of `start`.
pub fn starts_with(file: &Path, start: &Path) -> bool {
    let (Ok(Some(file)), Ok(Some(start))) = (fs::open(file), fs::open(start)) else {
        return false;
    };
    let [mut file, mut start] = [file, start].map(|it| BufReader::with_capacity(64 << 10, it));
    while let (Ok(ahead), Ok(wanted)) = (file.fill_buf(), start.fill_buf()) {
        let length = ahead.len().min(wanted.len());
        if length == 0 || ahead[..length] != wanted[..length] {
            return wanted.is_empty();
        }
        file.consume(length);
        start.consume(length);
    }
    false
}

fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

pub fn have_same_bytes(one: &Path, other: &Path) -> bool {
    size_of(one) == size_of(other) && starts_with(one, other)
}

/// The same for a database's log and journal. An empty one is as good as none.
pub fn have_same_journals(one: &Path, other: &Path) -> bool {
    JOURNALS.iter().all(|ending| {
        let [one, other] = [one, other].map(|path| with_ending(path, ending));
        size_of(&one) + size_of(&other) == 0 || have_same_bytes(&one, &other)
    })
}

/// The share of the words in `old` that `new` has too, from 0 to 1. A formatter or an edit leaves
/// most of them, and a stub few. `None` unless both are text.
pub fn words_left(old: &Path, new: &Path) -> Option<f64> {
    let text_of = |path| {
        fs::read_text(path)
            .ok()?
            .filter(|text| !text.contains('\0'))
    };
    if size_of(old).max(size_of(new)) > LARGEST_TEXT {
        return None;
    }
    let (old, new) = (text_of(old)?, text_of(new)?);
    let new = HashSet::<_>::from_iter(words_in(&new));
    let old = HashSet::<_>::from_iter(words_in(&old));
    let lost = old.difference(&new).count();
    Some(1.0 - lost as f64 / old.len().max(1) as f64)
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}
