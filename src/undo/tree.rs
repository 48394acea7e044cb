//! Listing a directory with all that is in it, within limits.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::entry::Entry;
use super::rebuildable::{self, CACHE_TAG};
use super::sqlite;
use crate::sys::parallel;

/// The limits are looked at after this many directories.
const DIRECTORIES_AT_ONCE: usize = 256;

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub most_entries: usize,
    pub deadline: Instant,
    /// It leaves out each `.git`, and what is mounted below the root.
    pub is_of_project: bool,
    /// Undo's own directory.
    pub store: &'a Path,
}

/// Why undo has no copy of something. Each is a word in the message `trigger-unsaved`.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Gap {
    Size,
    Disk,
    Count,
    Time,
    Home,
    Unreadable,
    Remote,
    Store,
    Off,
}

#[derive(Default)]
pub struct Tree {
    /// Each directory before what it holds, the shallowest first.
    pub entries: Vec<Entry>,
    /// The directories that hold a `.git`.
    pub work_trees: Vec<PathBuf>,
    /// The directories that are taken for caches or build output.
    pub left_out: Vec<PathBuf>,
    pub gap: Option<Gap>,
}

#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    left_out: Vec<PathBuf>,
    has_git: bool,
    is_cache: bool,
}

impl Gap {
    pub fn of(error: &io::Error) -> Gap {
        match error.kind() {
            io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock => Gap::Time,
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Gap::Disk,
            io::ErrorKind::FileTooLarge => Gap::Size,
            _ => Gap::Unreadable,
        }
    }
}

impl Walk<'_> {
    /// The root itself, and for a directory all below it that cannot be rebuilt.
    pub fn tree(&self, root: Entry) -> Tree {
        let device = root.path.metadata().map_or(0, |metadata| metadata.dev());
        let mut tree = Tree::default();
        let mut directories = Vec::from_iter(root.is_directory().then_some(0));
        tree.entries.push(root);
        let mut caches = HashSet::new();
        let mut done = 0;
        while done < directories.len() {
            if tree.entries.len() > self.most_entries || Instant::now() > self.deadline {
                let is_late = tree.entries.len() <= self.most_entries;
                tree.gap = Some(if is_late { Gap::Time } else { Gap::Count });
                break;
            }
            let batch = directories[done..].iter().take(DIRECTORIES_AT_ONCE);
            let batch = Vec::from_iter(batch.copied());
            done += batch.len();
            let list = |at: &usize| self.list(&tree.entries[*at].path, device);
            for (at, listing) in batch.iter().zip(parallel::map(&batch, 4, list)) {
                let listing = listing.unwrap_or_else(|error| {
                    let is_gone = error.kind() == io::ErrorKind::NotFound;
                    tree.gap = tree.gap.or((!is_gone).then_some(Gap::Unreadable));
                    Listing::default()
                });
                if listing.is_cache && *at > 0 {
                    caches.insert(*at);
                    tree.left_out.push(tree.entries[*at].path.clone());
                    continue;
                }
                tree.left_out.extend(listing.left_out);
                if listing.has_git {
                    tree.work_trees.push(tree.entries[*at].path.clone());
                }
                for entry in listing.entries {
                    directories.extend(entry.is_directory().then_some(tree.entries.len()));
                    tree.entries.push(entry);
                }
            }
        }
        let mut places = 0..;
        if !caches.is_empty() {
            (tree.entries).retain(|_| places.next().is_some_and(|at| !caches.contains(&at)));
        }
        tree
    }

    fn list(&self, directory: &Path, device: u64) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let mut databases = Vec::new();
        for item in std::fs::read_dir(directory)?.take(self.most_entries + 1) {
            let item = item?;
            let path = item.path();
            let name = path.file_name().unwrap_or_default();
            listing.is_cache |= name == CACHE_TAG;
            listing.has_git |= name == ".git";
            if let Some(database) = sqlite::database_of(&path) {
                databases.push(database.to_owned());
            } else if !(self.is_of_project && name == ".git") {
                match self.entry(&item, path, device)? {
                    Some(entry)
                        if entry.is_directory() && rebuildable::is_rebuildable(&entry.path) =>
                    {
                        listing.left_out.push(entry.path)
                    }
                    entry => listing.entries.extend(entry),
                }
            }
        }
        for entry in listing
            .entries
            .iter_mut()
            .filter(|it| databases.contains(&it.path))
        {
            *entry = entry.clone().with_journal();
        }
        Ok(listing)
    }

    fn entry(&self, item: &DirEntry, path: PathBuf, device: u64) -> io::Result<Option<Entry>> {
        let Some(metadata) = crate::sys::fs::unless_missing(item.metadata())? else {
            return Ok(None);
        };
        let is_left_out = metadata.is_dir()
            && ((self.is_of_project && metadata.dev() != device) || path == self.store);
        Ok(Entry::new(path, &metadata).filter(|_| !is_left_out))
    }
}
