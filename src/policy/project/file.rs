//! One project's file on disk. It comes with a repository, so nothing about it is trusted.

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::additions::Additions;
use super::reading;
use crate::error::{AtPath, Result};
use crate::i18n::{Notice, notice, t};
use crate::policy::gate::{Gate, ProjectPaths};
use crate::policy::rules::{Action, RuleId};
use crate::policy::settings::is_blank;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text;

pub const FILE_NAME: &str = ".iris.toml";
const MOST_BYTES: usize = 64 << 10;
const STICKY: u32 = 0o1000;

#[derive(Clone, Debug, Default)]
pub struct ProjectFile {
    pub path: PathBuf,
    /// After a mistake: what can still be read, and all that the last good copy had.
    pub additions: Additions,
    /// They may quote the file.
    pub mistakes: Vec<Notice>,
    /// Keys that are no project's to set.
    personal_keys: Vec<String>,
    loosening_keys: Vec<String>,
    /// Empty for a file that is gone.
    pub source: String,
}

impl ProjectFile {
    /// `None` for a file that another user has left in a directory such as `/tmp`.
    pub fn load(store: &Store, path: &Path) -> Option<ProjectFile> {
        if is_a_strangers(path) {
            return None;
        }
        let mut mistakes = Vec::new();
        let bytes = bytes_of(path).unwrap_or_else(|error| {
            mistakes.push(error.notice);
            Vec::new()
        });
        let source = String::from_utf8_lossy(&bytes).into_owned();
        let mut reading = reading::read(&source);
        if let Err(error) = str::from_utf8(&bytes) {
            let line = text::line_at(&source, error.valid_up_to());
            reading.mistakes.insert(0, (line, t!("project-not-utf8")));
        }
        for (line, cause) in reading.mistakes {
            let cause = text::clip(&text::one_line(&cause), 200);
            mistakes.push(notice!("project-invalid", path, line, cause));
        }
        if !mistakes.is_empty() || is_blank(&source) {
            match fs::read_lossily(&last_good_path(store, path)) {
                Ok(copy) => {
                    if mistakes.is_empty() && !is_blank(&copy) {
                        mistakes.push(notice!("project-emptied", path));
                    }
                    reading.additions.absorb(reading::read(&copy).additions)
                }
                Err(error) => mistakes.push(error.notice),
            }
        }
        Some(ProjectFile {
            path: path.to_owned(),
            additions: reading.additions,
            mistakes,
            personal_keys: reading.personal_keys,
            loosening_keys: reading.loosening_keys,
            source,
        })
    }

    /// The same with the rules of its `earlier` texts, which hold even if the file is gone.
    pub fn load_with(store: &Store, path: &Path, earlier: &[&str]) -> Option<ProjectFile> {
        let mut file = match !earlier.is_empty() && path.symlink_metadata().is_err() {
            true => ProjectFile {
                path: path.to_owned(),
                ..ProjectFile::default()
            },
            false => ProjectFile::load(store, path)?,
        };
        for text in earlier.iter().filter(|text| **text != file.source) {
            file.additions.absorb(reading::read(text).additions);
        }
        Some(file)
    }

    /// Keeps a copy of a valid file, whose rules still hold if the file is broken later.
    pub fn remember(&self, store: &Store) -> Result<()> {
        let copy = last_good_path(store, &self.path);
        if !self.mistakes.is_empty()
            || self.source.is_empty()
            || fs::holds(&copy, self.source.as_bytes())?
        {
            return Ok(());
        }
        store.make_room(Bucket::ProjectFiles)?;
        fs::write_private(&copy, &self.source)
    }

    pub fn checksum(&self) -> String {
        text::sha256(&self.source)
    }

    /// A list of the keys that would loosen this policy, or are no project's to set. A question
    /// where the person has chosen a block is not among them, unless the rule blocks by default.
    pub fn ignored_keys(&self, policy: &Gate) -> Option<String> {
        let mut keys = self.loosening_keys.clone();
        for (&rule, &action) in &self.additions.rules {
            let is_low = action == Action::Off || action < rule.default_action();
            if is_low && action < policy.action(rule) {
                keys.push(format!("gate.rules.{}", rule.name()));
            }
        }
        keys.extend(self.personal_keys.clone());
        (!keys.is_empty()).then(|| keys.join(", "))
    }

    /// The policy for a call that works in the project.
    pub fn tighten(&self, policy: &Gate) -> Gate {
        let mut tightened = self.with_paths(policy, &Vec::from_iter(RuleId::switchable()));
        tightened.deny.extend(self.additions.deny.clone());
        tightened
    }

    /// The policy for a call that only reaches its files from outside.
    pub fn guard_files(&self, policy: &Gate) -> Gate {
        self.with_paths(policy, &[RuleId::Exfil, RuleId::Tamper])
    }

    fn with_paths(&self, policy: &Gate, raised: &[RuleId]) -> Gate {
        let mut tightened = policy.clone();
        for (&rule, &action) in &self.additions.rules {
            if raised.contains(&rule) {
                let stricter = action.max(policy.action(rule));
                tightened.rules.insert(rule, stricter);
            }
        }
        let root = self.path.parent().unwrap_or(&self.path);
        tightened.project = Some(ProjectPaths {
            root: root.display().to_string(),
            secret: self.additions.secret_paths.clone(),
            protected: self.additions.protected_paths.clone(),
        });
        tightened
    }
}

fn last_good_path(store: &Store, path: &Path) -> PathBuf {
    store
        .bucket(Bucket::ProjectFiles)
        .join(text::sha256(path.as_os_str().as_encoded_bytes()))
}

fn is_a_strangers(path: &Path) -> bool {
    let mode = path.parent().and_then(fs::mode).unwrap_or_default();
    let is_for_everyone = mode & STICKY != 0 && mode & 0o002 != 0;
    is_for_everyone
        && path
            .symlink_metadata()
            .is_ok_and(|file| ![0, nix::unistd::geteuid().as_raw()].contains(&file.uid()))
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    // The caller has seen the path, so if it is missing it is a dangling link.
    let file = fs::open(path)?.ok_or_else(|| notice!("not-a-file", path))?;
    let mut bytes = Vec::new();
    file.take(MOST_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .at(path)?;
    if bytes.len() > MOST_BYTES {
        let limit = MOST_BYTES >> 10;
        return Err(notice!("project-too-large", path, limit).into());
    }
    Ok(bytes)
}
