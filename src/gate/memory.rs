//! What the gate remembers between calls: where things came from, and never what they hold.

use serde::{Deserialize, Serialize};

use super::effect::Form;

/// A file with more lines than these is remembered as written whole.
const MOST_LINES: usize = 64;

/// Notes are kept under a file's absolute path, `$NAME`, or one of the walk's own keys.
pub trait Memory {
    /// The oldest first.
    fn notes(&self, key: &str) -> Vec<Note>;
    /// The paths above or below this one whose notes have named a secret.
    fn secrets_around(&self, path: &str) -> Vec<String>;
}

/// For a call that is judged by itself.
pub struct NoMemory;

impl Memory for NoMemory {
    fn notes(&self, _: &str) -> Vec<Note> {
        Vec::new()
    }

    fn secrets_around(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

/// The key of the shell's directory, which each agent has for itself.
pub const DIRECTORY_KEY: &str = "directory";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// It adds to the notes before it. Otherwise it takes their place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adds: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) secrets: Vec<HeldSecret>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) downloads: Vec<HeldDownload>,
    /// The conversation wrote or fetched all of the file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) whole: bool,
    /// Checksums of the lines that it wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) lines: Vec<u32>,
    /// The lengths and checksums of what it wrote into the middle of a line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) pieces: Vec<(usize, u32)>,
    /// The path that a variable or the shell's directory is.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The file's size and time once the call had run, to tell whether it has changed since.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HeldSecret {
    pub name: String,
    pub form: Form,
    pub issuer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HeldDownload {
    pub host: String,
    /// A checksum of the address, which may itself hold a secret.
    pub address: String,
}

impl Note {
    /// What a key's notes come to. `None` if there are none.
    pub fn sum(notes: Vec<Note>) -> Option<Note> {
        notes.into_iter().reduce(|mut sum, next| {
            if !next.adds {
                return next;
            }
            sum.absorb(next);
            sum
        })
    }

    pub(super) fn absorb(&mut self, other: Note) {
        add_new(&mut self.secrets, other.secrets);
        add_new(&mut self.downloads, other.downloads);
        self.whole |= other.whole;
        self.version = other.version;
        self.lines.extend(other.lines);
        self.pieces.extend(other.pieces);
        if !other.path.is_empty() {
            self.path = other.path;
        }
    }

    pub fn names_secret(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Whether it names a secret or a download. Losing any other note only leaves a script unread.
    pub fn is_weighty(&self) -> bool {
        self.names_secret() || !self.downloads.is_empty()
    }

    /// Whether it is about all that the file holds, and so is wrong once another program rewrites that.
    pub fn needs_version(&self) -> bool {
        self.is_weighty() || self.whole
    }

    pub(super) fn add_file(&mut self, text: &str) {
        self.lines.extend(line_checksums(text).take(MOST_LINES + 1));
        if self.lines.len() > MOST_LINES {
            self.lines.clear();
            self.whole = true;
        }
    }

    /// For text that may start and end in the middle of a line.
    pub(super) fn add_edit(&mut self, text: &str) {
        let mut lines = text.lines().map(str::trim);
        for piece in [lines.next(), lines.next_back()].into_iter().flatten() {
            if !piece.is_empty() && self.pieces.len() < MOST_LINES {
                self.pieces.push((piece.len(), checksum(piece.as_bytes())));
            }
        }
        self.add_whole_lines(text);
    }

    /// Notes appended lines. Unlike `add_file`, it never marks the whole file as written.
    pub(super) fn add_whole_lines(&mut self, text: &str) {
        let room = (8 * MOST_LINES).saturating_sub(self.lines.len());
        self.lines.extend(line_checksums(text).take(room));
    }

    pub(super) fn has_written_any(&self) -> bool {
        self.whole || !self.lines.is_empty() || !self.pieces.is_empty()
    }

    pub(super) fn has_written(&self, line: &str) -> bool {
        let line = line.trim().as_bytes();
        // A short piece counts only as a word, since most lines have it somewhere.
        let is_in_word = |at: Option<&u8>| at.is_some_and(u8::is_ascii_alphanumeric);
        let has_piece = |(length, sum): &(usize, u32)| {
            let windows = line.windows((*length).max(1)).take(LONGEST_SEARCH);
            windows.enumerate().any(|(at, window)| {
                let stands_alone =
                    !is_in_word(line[..at].last()) && !is_in_word(line.get(at + length));
                (*length > 3 || stands_alone) && checksum(window) == *sum
            })
        };
        self.whole || self.lines.contains(&checksum(line)) || self.pieces.iter().any(has_piece)
    }
}

/// How far into a line a piece is looked for.
const LONGEST_SEARCH: usize = 512;

fn line_checksums(text: &str) -> impl Iterator<Item = u32> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| checksum(line.as_bytes()))
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

/// FNV-1a. It is too short to give the text back, and stays the same from release to release.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, byte| {
        (sum ^ u32::from(*byte)).wrapping_mul(0x0100_0193)
    })
}
