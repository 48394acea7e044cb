//! Which of the files that a call has destroyed git could give back.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::call::{Cause, Undo};
use super::changes::Change;
use super::entry::{self, Content};
use super::loss::LostFile;
use super::store::{Locked, Need};
use super::unit::Unit;
use super::{copies, refs};
use crate::error::Result;
use crate::sys::fs;
use crate::sys::git::{Git, Repository};

/// Sets `in_git`, to no where git fails, and drops the files that git has only written again.
/// `known` are the repositories whose ids the changes hold. Returns those that were asked.
pub fn mark(
    undo: &Undo,
    changes: &mut Vec<Change>,
    known: &[Repository],
    deadline: Instant,
) -> Vec<Repository> {
    let mut by_directory = HashMap::new();
    let removed = Vec::from_iter(changes.iter().filter_map(removed_work_tree));
    let mut groups: Vec<(Repository, Vec<Change>)> = Vec::new();
    for mut change in std::mem::take(changes) {
        let LostFile {
            entry, is_scratch, ..
        } = &change.file;
        let is_missed = !is_scratch || change.cause == Cause::Checkout;
        let repository = match entry.content {
            Content::Git(_) => Repository::innermost(known, &entry.path),
            Content::Copy(_) | Content::NotKept if change.file.is_destroyed() && is_missed => {
                let directory = entry.path.parent().unwrap_or(&entry.path).to_owned();
                let around = by_directory.entry(directory);
                Repository::innermost(&removed, &entry.path).or(around
                    .or_insert_with_key(|it| Repository::around(it))
                    .as_ref())
            }
            _ => {
                changes.push(change);
                continue;
            }
        };
        change.file.in_git = Some(false);
        match (
            repository,
            groups.iter_mut().find(|(it, _)| Some(it) == repository),
        ) {
            (_, Some((_, group))) => group.push(change),
            (Some(repository), None) => groups.push((repository.clone(), vec![change])),
            (None, None) => changes.push(change),
        }
    }
    let mut asked = Vec::new();
    for (repository, mut group) in groups {
        let _ = ask(undo, &repository, &mut group, deadline);
        changes.append(&mut group);
        asked.push(repository);
    }
    asked
}

/// A linked work tree or a submodule, by the copy of its deleted `.git`.
fn removed_work_tree(change: &Change) -> Option<Repository> {
    let path = &change.file.entry.path;
    let is_gone = path.ends_with(".git") && change.now.is_none();
    Repository::once_at(path.parent().filter(|_| is_gone)?, &text_of(change)?)
}

fn text_of(change: &Change) -> Option<String> {
    let Content::Copy(copy) = change.file.entry.content else {
        return None;
    };
    fs::read_text(&copies::path_of(&change.copies, copy)).ok()?
}

/// The files of the deleted branches that were merged.
fn of_merged_branches(git: &Git, changes: &[Change]) -> Vec<PathBuf> {
    let files = |change: &Change| {
        let name = change.file.entry.path.strip_prefix(&git.repository.common);
        let name = name
            .ok()?
            .to_str()
            .filter(|it| it.starts_with("refs/heads/"))?;
        (git.reaches(text_of(change)?.trim())).then(|| refs::files_of(git.repository, name))
    };
    changes.iter().filter_map(files).flatten().collect()
}

fn ask(
    undo: &Undo,
    repository: &Repository,
    changes: &mut Vec<Change>,
    deadline: Instant,
) -> io::Result<()> {
    let git = repository.open(undo.env, deadline)?;
    // The bytes whose id is not known: a copy's, or those now in the place of a file of git's.
    let to_hash = |change: &Change| match (&change.file.entry.content, &change.now) {
        (Content::Copy(copy), _) => Some(copies::path_of(&change.copies, *copy)),
        (Content::Git(_), Some(now)) if now.is_file() => {
            (now.version.size == change.file.entry.version.size).then(|| now.path.clone())
        }
        _ => None,
    };
    let mut hashes = git
        .ids_of(&Vec::from_iter(changes.iter().filter_map(to_hash)))?
        .into_iter();
    let mut ids = Vec::new();
    changes.retain(|change| {
        let hash = to_hash(change).and_then(|_| hashes.next());
        match &change.file.entry.content {
            Content::Git(id) if hash.as_ref() == Some(id) => return false,
            Content::Git(id) => ids.push(id.clone()),
            _ => ids.push(hash.unwrap_or_default()),
        }
        true
    });
    let paths = changes
        .iter()
        .map(|change| change.file.entry.path.as_path());
    let blobs = Vec::from_iter(paths.zip(ids.iter().map(String::as_str)));
    let looks_back = changes
        .iter()
        .any(|it| !matches!(it.cause, Cause::Named | Cause::Edit));
    let link = repository.work_tree.join(".git");
    let found = match link.exists() {
        true => git.has_at(&blobs, looks_back)?,
        // Its index has gone with it, and its branch is not the one that is checked out.
        false => git.has(&ids)?,
    };
    let merged = of_merged_branches(&git, changes);
    for (change, is_there) in changes.iter_mut().zip(found) {
        let entry = &change.file.entry;
        let is_spare = entry.is_converted || entry.path == link || merged.contains(&entry.path);
        change.file.in_git = Some(is_there || is_spare);
    }
    Ok(())
}

/// Git prunes a blob that was only ever staged, so that is copied. One that is gone is not kept.
pub fn copy_out(
    undo: &Undo,
    locked: &mut Locked,
    unit: &mut Unit,
    repository: &Repository,
    files: &mut [LostFile],
) -> Result<()> {
    let mut loose = Vec::from_iter(files.iter_mut().filter(|file| {
        let is_by_id = matches!(file.entry.content, Content::Git(_));
        is_by_id && file.in_git == Some(false) && file.entry.path.starts_with(&repository.work_tree)
    }));
    let bytes = loose.iter().map(|file| file.entry.bytes()).sum();
    if loose.is_empty() || locked.room(bytes, Need::Spare).0 < bytes {
        return Ok(());
    }
    locked.grow(unit, bytes, Need::Spare)?;
    let (directory, first) = (locked.path(unit), entry::now());
    let blobs = loose
        .iter()
        .zip(first..)
        .filter_map(|(file, copy)| match &file.entry.content {
            Content::Git(id) => Some((id.as_str(), copies::path_of(&directory, copy))),
            _ => None,
        });
    let git = repository.open(undo.env, Instant::now() + Duration::from_secs(2));
    let has_answered = git
        .and_then(|git| git.extract(&Vec::from_iter(blobs)))
        .is_ok();
    for (file, copy) in loose.iter_mut().zip(first..) {
        if has_answered && copies::path_of(&directory, copy).exists() {
            file.entry.content = Content::Copy(copy);
        } else if has_answered || !repository.common.join("objects").exists() {
            file.entry.content = Content::NotKept;
        }
    }
    Ok(())
}
