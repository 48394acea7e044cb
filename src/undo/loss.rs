//! What a call has deleted or replaced, and the words for it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::call::CallInfo;
use super::entry::{Content, Entry, Version};
use super::record;
use super::store::Locked;
use super::unit::{RECORD, Unit};
use crate::error::Result;
use crate::i18n::t;
use crate::sys::git::Repository;
use crate::text;

const NAMES_SHOWN: usize = 3;
/// How long a person's command waits for a hook that is using the store.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// The record of a unit of the kind `Minor` or `Loss`.
#[derive(Serialize, Deserialize)]
pub struct Loss {
    pub id: String,
    /// In nanoseconds: when the call began.
    pub began: i64,
    pub call: CallInfo,
    /// It was found after the call's reported end, so something else may have caused it.
    pub is_late: bool,
    /// Those whose ids it holds.
    pub repositories: Vec<Repository>,
    pub files: Vec<LostFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LostFile {
    pub entry: Entry,
    pub fate: Fate,
    /// Whether git could give it back. Git is not asked about edits and scratch files.
    pub in_git: Option<bool>,
    /// A temporary file, or one of the agent's own.
    pub is_scratch: bool,
    /// What the call left in its place.
    pub after: Option<Version>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Fate {
    Deleted,
    Replaced,
    Edited,
    Moved,
}

impl LostFile {
    pub fn is_destroyed(&self) -> bool {
        matches!(self.fate, Fate::Deleted | Fate::Replaced)
    }

    /// Whether only undo can give it back, and a person would miss it.
    pub fn is_real_loss(&self) -> bool {
        self.is_destroyed() && !self.is_scratch && self.in_git != Some(true)
    }

    pub fn is_kept(&self) -> bool {
        self.entry.content != Content::NotKept
    }
}

impl Loss {
    pub fn id_for(began: i64, key: &str) -> String {
        text::sha256(format!("{began} {key}"))[..8].to_owned()
    }

    pub fn time(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.began.into()).unwrap_or_default()
    }

    /// The call in one line: its command, or a file tool's name.
    pub fn title(&self) -> String {
        let CallInfo { tool, summary, .. } = &self.call;
        let is_of_file_tool = self
            .files
            .iter()
            .any(|it| it.entry.path.ends_with(summary.trim_start_matches("~/")));
        if is_of_file_tool || summary.starts_with('{') {
            tool
        } else {
            summary
        }
        .clone()
    }

    pub fn real_losses(&self) -> impl Iterator<Item = &LostFile> + Clone {
        self.files.iter().filter(|file| file.is_real_loss())
    }

    /// A path from where the call was made, or from the home.
    pub fn shown(&self, path: &Path, home: &Path) -> String {
        let in_home = || Ok(Path::new("~").join(path.strip_prefix(home)?));
        let inside = path.strip_prefix(&self.call.directory).map(Path::to_owned);
        let inside = inside
            .ok()
            .filter(|it| it != Path::new("") && self.call.directory != Path::new("/"));
        let shown: Result<PathBuf, std::path::StripPrefixError> = inside.map_or_else(in_home, Ok);
        text::printable(&shown.as_deref().unwrap_or(path).to_string_lossy()).replace('\n', "\\n")
    }

    /// The first few, and how many more there are.
    pub fn names<'f>(&self, files: impl Iterator<Item = &'f LostFile>, home: &Path) -> String {
        let mut files = Vec::from_iter(files);
        // A repository's own files say little to a person.
        files.sort_by_key(|file| file.entry.path.iter().any(|name| name == ".git"));
        let first = files.iter().take(NAMES_SHOWN);
        let names = Vec::from_iter(first.map(|file| self.shown(&file.entry.path, home))).join(", ");
        match files.len().saturating_sub(NAMES_SHOWN) {
            0 => names,
            count => t!("undo-names-more", names, count),
        }
    }

    /// Such as "deleted a, b; edited c". Directories count only where no file does.
    pub fn account(&self, home: &Path) -> String {
        let has_files = self.files.iter().any(|file| !file.entry.is_directory());
        let counts = |file: &&LostFile| !has_files || !file.entry.is_directory();
        let part = |fate: Fate| {
            let mut files = self
                .files
                .iter()
                .filter(counts)
                .filter(|it| it.fate == fate)
                .peekable();
            files.peek()?;
            Some(t!("undo-account", fate, names = self.names(files, home)))
        };
        let fates = [Fate::Deleted, Fate::Replaced, Fate::Edited, Fate::Moved];
        Vec::from_iter(fates.into_iter().filter_map(part)).join("; ")
    }

    /// Which files git could not give back, and which of those undo cannot either.
    pub fn warnings(&self, home: &Path) -> Vec<String> {
        let line = |id: &str, is_meant: fn(&&LostFile) -> bool| {
            let mut files = self.files.iter().filter(is_meant).peekable();
            files.peek()?;
            Some(t!(id, names = self.names(files, home)))
        };
        let lines = [
            line("undo-not-in-git", |it| it.is_real_loss() && it.is_kept()),
            line("undo-not-kept", |it| {
                it.is_destroyed() && !it.is_kept() && it.in_git != Some(true)
            }),
        ];
        lines.into_iter().flatten().collect()
    }
}

impl Locked<'_> {
    pub fn loss(&self, unit: &Unit) -> Result<Loss> {
        record::read(&self.path(unit).join(RECORD))
    }
}
