//! The paths that lead to a user's one policy. They are hard links, which an editor, `sed -i` or
//! git breaks by saving a new file in the place of one. The file that differs from the last good
//! policy is then the edit: it holds for every host, and the others are linked to it again.

use std::path::PathBuf;

use crate::error::{AtPath, Result};
use crate::i18n::notice;
use crate::store::{Shared, Store};
use crate::sys::fs::{self, Attributes, Staged};

pub struct PolicyFiles {
    /// The one that this host goes by.
    pub source: PathBuf,
    /// All that are to say the same, the shared one first.
    pub all: Vec<PathBuf>,
    /// Files that were edited in different ways. Until an install combines them, a host goes by its
    /// own if that is one of them, and otherwise by the shared one.
    pub conflicting: Vec<PathBuf>,
    pub last_good: PathBuf,
    are_linked: bool,
}

impl PolicyFiles {
    pub fn of(store: &Store) -> PolicyFiles {
        PolicyFiles::among(store, Shared::of(store))
    }

    /// Quicker, for reading: while all are one file, their paths lead through the host's link.
    pub(super) fn to_read(store: &Store) -> PolicyFiles {
        PolicyFiles::among(store, Shared::behind_link(store))
    }

    fn among(store: &Store, shared: Option<Shared>) -> PolicyFiles {
        let own = store.policy();
        let mut files = PolicyFiles {
            source: own.clone(),
            all: vec![own],
            conflicting: Vec::new(),
            last_good: store.last_good_policy(),
            are_linked: true,
        };
        if let Some(shared) = shared {
            files.look_in(&shared);
        }
        files
    }

    /// The file to name to a person. Until the next hook, an edit may be in another host's copy alone.
    pub fn shown(store: &Store) -> PathBuf {
        let (own, source) = (store.policy(), PolicyFiles::of(store).source);
        match own.exists() && source.exists() && !fs::is_same_file(&source, &own) {
            true => source,
            false => own,
        }
    }

    fn look_in(&mut self, shared: &Shared) {
        let links = shared.member_links();
        let members = links
            .iter()
            .map(|link| link.join(fs::name_of(&self.source)));
        let all = Vec::from_iter([shared.policy()].into_iter().chain(members));
        self.last_good = shared.last_good_policy();
        if all[1..].iter().all(|path| fs::is_same_file(path, &all[0])) {
            self.all = all;
            return;
        }
        let shared = shared.resolved();
        let members = shared.members();
        let all = [shared.policy()].into_iter();
        let all = Vec::from_iter(all.chain(members.iter().map(Store::policy)));
        let read = |path: &PathBuf| fs::read(path).ok().flatten();
        let last_good = read(&self.last_good);
        let mut edits = Vec::from_iter(all.iter().map(|path| (read(path), path)));
        edits.retain(|(text, _)| text.is_some() && *text != last_good);
        edits.sort_by(|(one, _), (other, _)| one.cmp(other));
        edits.dedup_by(|(one, _), (other, _)| one == other);
        // A host's directory that was away, or comes out of a backup, brings an outdated policy.
        let is_outdated =
            |path: &PathBuf| *path != all[0] && fs::modified(path) < fs::modified(&self.last_good);
        let source = match &edits[..] {
            [] => all.iter().find(|path| path.is_file()),
            [(_, edited)] if !is_outdated(edited) => Some(*edited),
            _ => {
                self.conflicting = edits.iter().map(|(_, path)| path.to_path_buf()).collect();
                if edits.len() == 1 {
                    self.conflicting.push(all[0].clone());
                }
                if read(&self.source) == last_good && all[0].is_file() {
                    self.source = all[0].clone();
                }
                return;
            }
        };
        self.source = source.unwrap_or(&self.source).clone();
        (self.all, self.are_linked) = (all, false);
    }

    /// Whether no other host is known to share the policy.
    pub fn stands_alone(&self) -> bool {
        self.all.len() == 1
    }

    pub fn require_no_conflict(&self) -> Result<()> {
        if self.conflicting.is_empty() {
            return Ok(());
        }
        let paths = Vec::from_iter(self.conflicting.iter().map(|it| it.to_string_lossy()));
        Err(notice!("policy-conflict", paths = paths.join(", ")).into())
    }

    /// Makes every path lead to `text`, which the source holds. A symbolic link is the person's, as
    /// into their dotfiles, and is written through.
    pub fn link_again(&self, text: &str) -> Result<()> {
        for path in self.all.iter().filter(|_| !self.are_linked) {
            if !path.is_symlink() && !self.source.is_symlink() {
                fs::link_to(path, &self.source)?;
            } else if !fs::holds(path, text.as_bytes())? {
                let attributes = Attributes {
                    modified: None,
                    ..Attributes::of(path).unwrap_or(Attributes::PRIVATE)
                };
                let staged = Staged::new(&fs::link_target(path), text.as_bytes(), attributes);
                staged.and_then(Staged::publish).at(path)?;
            }
        }
        Ok(())
    }
}
