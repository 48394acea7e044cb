//! The look at a project before a program that the gate cannot see through. It remembers by their
//! ids the files that git has, and copies the others. The next look copies only what has changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::call::Undo;
use super::entry::{self, Content, Entry, Version, on_disk};
use super::store::{Locked, Need};
use super::tree::{Gap, Tree, Walk};
use super::unit::{Kind, RECORD, Unit};
use super::{copies, record};
use crate::error::{AtPath, Result};
use crate::sys::fs;
use crate::sys::git::Repository;
use crate::text;

const MOST_IN_REPOSITORY: usize = 200_000;
const MOST_ELSEWHERE: usize = 20_000;
const LARGEST_FILE: u64 = 100 << 20;
/// One project's copies take at most one part in so many of the store.
const SHARE_OF_STORE: u64 = 4;

/// The record of a unit of the kind `Project`.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Those whose ids it holds, each with the version of its index when git was last asked.
    pub repositories: Vec<(Repository, Option<Version>)>,
    pub entries: Vec<Entry>,
}

pub struct Look {
    pub root: PathBuf,
    pub key: String,
    pub tree: Tree,
}

impl Undo<'_> {
    /// The work tree that a directory is in, or else the directory. `None` for a home.
    pub fn project_of(&self, directory: &Path) -> Option<PathBuf> {
        let existing = directory.ancestors().find(|path| path.is_dir())?;
        let real = existing.canonicalize().ok()?;
        let work_tree = Repository::around(&real).map(|it| it.work_tree);
        let work_tree = work_tree.filter(|path| !self.is_too_wide(path));
        // A program that makes its directory destroys nothing around that.
        let plain = (existing == directory || directory.exists()).then_some(real);
        work_tree.or(plain.filter(|path| !self.is_too_wide(path)))
    }

    /// Lists a project. It needs no lock.
    pub fn look_at(&self, root: &Path, deadline: Instant) -> Option<Look> {
        let is_repository = root.join(".git").exists();
        let walk = Walk {
            most_entries: if is_repository {
                MOST_IN_REPOSITORY
            } else {
                MOST_ELSEWHERE
            },
            deadline,
            is_of_project: true,
            store: &self.store.root,
        };
        Some(Look {
            key: text::sha256(root.as_os_str().as_encoded_bytes())[..16].to_owned(),
            tree: walk.tree(Entry::at(root)?),
            root: root.to_owned(),
        })
    }

    /// Brings the project's unit up to date, and links its record into the call's. Returns the
    /// limit that has left something out, if one has.
    pub fn keep_project(
        &self,
        locked: &mut Locked,
        look: Look,
        call: &mut Unit,
        deadline: Instant,
    ) -> Result<Option<Gap>> {
        let known = locked.find(Kind::Project, &look.key);
        // A damaged record only means that all is copied again.
        let read = |unit: &Unit| record::read::<Snapshot>(&locked.path(unit).join(RECORD)).ok();
        let before = known.as_ref().and_then(read).unwrap_or_default();
        let mut gap = look.tree.gap;
        let mut snapshot = self.updated(&before, &look.root, look.tree, deadline);
        let most = self.store.limits.max_size / SHARE_OF_STORE;
        let kept: u64 = snapshot.entries.iter().map(Entry::bytes_kept).sum();
        let listed = on_disk(snapshot.entries.iter().map(Entry::bytes_listed).sum());
        let mut missing = Vec::from_iter(&mut snapshot.entries);
        missing.retain(|entry| entry.content == Content::NotKept);
        let count = missing.len();
        missing.retain(|entry| entry.bytes() <= LARGEST_FILE);
        let wanted = take_smallest(&mut missing, most.saturating_sub(kept));

        // The call's link keeps this record when a later look replaces it.
        locked.pinned.push(look.key.clone());
        let (room, limit) = locked.room(wanted + 2 * listed, Need::Spare);
        let Some(room) = room.checked_sub(2 * listed) else {
            return Ok(Some(limit));
        };
        let bytes = take_smallest(&mut missing, room);
        gap = gap.or((missing.len() < count).then_some(limit));
        let mut unit = match known {
            Some(unit) => unit,
            None => locked.begin(Kind::Project, &look.key)?,
        };
        if !missing.is_empty() {
            locked.grow(&mut unit, bytes, Need::Spare)?;
            let failure = copies::keep(&mut missing, &locked.path(&unit), deadline);
            gap = gap.or(failure.as_ref().map(Gap::of));
        }
        if snapshot != before {
            locked.grow(&mut unit, listed, Need::Spare)?;
            hand_over_outdated(locked, &unit, &before, &snapshot)?;
            record::write(&locked.path(&unit).join(RECORD), &snapshot)?;
            remove_unlisted(&locked.path(&unit), &snapshot)?;
        }
        let bytes = listed + snapshot.entries.iter().map(Entry::bytes_kept).sum::<u64>();
        locked.change(&mut unit, |unit| {
            (unit.time, unit.bytes) = (entry::now(), bytes)
        })?;
        locked.grow(call, listed, Need::Spare)?;
        let link = locked.path(call).join(&look.key);
        std::fs::hard_link(locked.path(&unit).join(RECORD), &link).at(&link)?;
        Ok(gap)
    }

    /// The tree, with the copies and ids that still hold. Git is asked only if its index has changed.
    fn updated(&self, before: &Snapshot, root: &Path, tree: Tree, deadline: Instant) -> Snapshot {
        let mut entries = tree.entries;
        let mut by_path = None;
        for (at, entry) in entries
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.is_file())
        {
            // Most looks find every file in the place that it had.
            let in_place = before.entries.get(at);
            let in_place = in_place.filter(|old| old.path.as_os_str() == entry.path.as_os_str());
            let old = in_place.or_else(|| {
                let all = || before.entries.iter().map(|old| (old.path.as_os_str(), old));
                let by_path = by_path.get_or_insert_with(|| HashMap::<_, _>::from_iter(all()));
                by_path.get(entry.path.as_os_str()).copied()
            });
            if let Some(old) = old.filter(|old| old.version == entry.version && !old.is_fresh) {
                (entry.content, entry.is_converted) = (old.content.clone(), old.is_converted);
            }
        }
        // A nested repository's objects go with it, so its files are copied. A submodule's stay.
        let mut work_trees = tree.work_trees;
        work_trees.retain(|path| path == root || path.join(".git").is_file());
        let repositories = Vec::from_iter(work_trees.iter().filter_map(|it| Repository::at(it)));
        let mut versions = Vec::new();
        for repository in &repositories {
            let mut index = repository
                .index()
                .metadata()
                .ok()
                .map(|it| Version::of(&it));
            if !before.repositories.contains(&(repository.clone(), index)) {
                let mut files = Vec::from_iter(entries.iter_mut().filter(|entry| {
                    entry.is_file()
                        && Repository::innermost(&repositories, &entry.path) == Some(repository)
                }));
                // An id from before may be that of a blob which is gone, or is only staged no more.
                for file in files
                    .iter_mut()
                    .filter(|it| matches!(it.content, Content::Git(_)))
                {
                    file.content = Content::NotKept;
                }
                let git = repository.open(self.env, deadline);
                index = index.filter(|_| git.and_then(|git| git.identify(&mut files)).is_ok());
            }
            versions.push((repository.clone(), index));
        }
        for entry in entries
            .iter_mut()
            .filter(|_| versions.len() < before.repositories.len())
        {
            let has_repository = || Repository::innermost(&repositories, &entry.path).is_some();
            if matches!(entry.content, Content::Git(_)) && !has_repository() {
                entry.content = Content::NotKept;
            }
        }
        Snapshot {
            repositories: versions,
            entries,
        }
    }
}

/// Leaves the smallest files that fit into `room`, in that order. Returns what they take.
pub fn take_smallest(entries: &mut Vec<&mut Entry>, room: u64) -> u64 {
    entries.sort_by_key(|entry| entry.bytes());
    let mut total = 0;
    entries.retain(|entry| {
        let fits = total + entry.bytes() <= room;
        total += if fits { entry.bytes() } else { 0 };
        fits
    });
    total
}

fn copies_in(snapshot: &Snapshot) -> HashSet<i64> {
    let copies = snapshot.entries.iter().filter_map(|it| match it.content {
        Content::Copy(copy) => Some(copy),
        _ => None,
    });
    copies.collect()
}

/// A call that is still running may yet need the copies that this look has replaced.
fn hand_over_outdated(
    locked: &mut Locked,
    project: &Unit,
    before: &Snapshot,
    after: &Snapshot,
) -> Result<()> {
    let current = copies_in(after);
    for mut call in Vec::from_iter(locked.calls_in(&project.key).cloned()) {
        let (from, to) = (locked.path(project), locked.path(&call));
        let mut bytes = 0;
        for entry in &before.entries {
            let is_outdated = |copy| copy < call.time && !current.contains(&copy);
            if matches!(entry.content, Content::Copy(copy) if is_outdated(copy))
                && copies::link(&from, &to, entry).is_ok()
            {
                bytes += entry.bytes();
            }
        }
        locked.change(&mut call, |call| call.bytes += bytes)?;
    }
    Ok(())
}

fn remove_unlisted(directory: &Path, snapshot: &Snapshot) -> Result<()> {
    let current = copies_in(snapshot);
    for path in fs::list(directory)? {
        let name = fs::name_of(&path);
        let copy = name.split('-').next().and_then(|it| it.parse().ok());
        if name != RECORD && copy.is_none_or(|copy| !current.contains(&copy)) {
            fs::remove(&path)?;
        }
    }
    Ok(())
}
