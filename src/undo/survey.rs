//! What a call's targets come to on the disk: files, projects and refs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::call::{Cause, Undo, Worth};
use super::entry::{Content, Entry};
use super::named::Search;
use super::refs;
use super::tree::{Gap, Walk};
use crate::gate::{Risk, Target};
use crate::sys::fs;
use crate::sys::git::{Repository, Untracked};

const MOST_NAMED: usize = 100_000;

pub struct Survey<'a> {
    pub search: Search<'a>,
    pub projects: BTreeMap<PathBuf, Cause>,
    /// The refs that have no file, each as the file that it would be, with its id.
    pub packed_refs: Vec<(Entry, String)>,
}

impl Undo<'_> {
    pub(super) fn survey<'s>(
        &'s self,
        targets: &[Target],
        worth: &'s Worth,
        deadline: Instant,
    ) -> Survey<'s> {
        let walk = Walk {
            most_entries: MOST_NAMED,
            deadline,
            is_of_project: false,
            store: &self.store.root,
        };
        let mut survey = Survey {
            search: Search::new(self, walk, worth),
            projects: BTreeMap::new(),
            packed_refs: Vec::new(),
        };
        let mut directories = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            let start = target.path.start();
            match &target.risk {
                Risk::Program => directories.push((start, Cause::Program)),
                Risk::Checkout => directories.push((start, Cause::Checkout)),
                Risk::Discard(_) => directories.push((start, Cause::Discard)),
                Risk::DropRef(name) => survey.add_ref(index, &start, name),
                _ => survey.search.add(index, target),
            }
        }
        let left_out = std::mem::take(&mut survey.search.left_out);
        for group in left_out.chunk_by(|one, other| one.0 == other.0) {
            let directories = Vec::from_iter(group.iter().map(|it| it.1.clone()));
            self.add_tracked(&mut survey.search, &directories, group[0].0, Cause::Named);
        }
        let written_into = std::mem::take(&mut survey.search.written_into);
        directories.extend(written_into.into_iter().map(|it| (it, Cause::Program)));
        for (directory, cause) in directories {
            if fs::is_missing(&directory) && cause == Cause::Program {
                survey.search.created.push(directory.clone());
            }
            if let Some(root) = self.project_of(&directory) {
                let known = survey.projects.entry(root).or_insert(cause);
                *known = cause.max(*known);
            }
        }
        survey
    }

    /// Names the files that git's discards would take, where no look at the project has them all.
    pub(super) fn add_discarded(&self, survey: &mut Survey, targets: &[Target], deadline: Instant) {
        for (index, target) in targets.iter().enumerate() {
            if let Risk::Discard(untracked) = target.risk
                && let Some(repository) = Repository::around(&fs::real_path(&target.path.start()))
            {
                let git = repository.open(self.env, deadline);
                match git.and_then(|git| git.uncommitted(untracked)) {
                    Ok(paths) if untracked != Untracked::None => {
                        let paths = narrowed(paths, &fs::real_path(&target.path.start()));
                        survey.search.add_paths(index, &paths, Cause::Discard)
                    }
                    Ok(paths) => survey.search.add_paths(index, &paths, Cause::Discard),
                    Err(error) => survey.search.gaps.push((index, Gap::of(&error))),
                }
            }
        }
    }

    /// Git may track a file in what is taken for build output, and its changes cannot be rebuilt.
    pub(super) fn add_tracked(
        &self,
        search: &mut Search,
        directories: &[PathBuf],
        target: usize,
        cause: Cause,
    ) {
        let repository = directories
            .first()
            .and_then(|it| Repository::around(it.parent()?));
        if let Some(repository) = repository.filter(|it| it.may_track(directories)) {
            let git = repository.open(self.env, search.walk.deadline);
            let changed = git.and_then(|git| git.uncommitted(Untracked::None));
            let mut changed = changed.unwrap_or_default();
            changed.retain(|path| directories.iter().any(|it| path.starts_with(it)));
            search.add_paths(target, &changed, cause);
        }
    }
}

/// Those of git's untracked paths that are in a directory. Git names a directory for all in it.
fn narrowed(paths: Vec<PathBuf>, directory: &Path) -> Vec<PathBuf> {
    match paths.iter().any(|path| directory.starts_with(path)) {
        true => vec![directory.to_owned()],
        false => Vec::from_iter(paths.into_iter().filter(|it| it.starts_with(directory))),
    }
}

impl Survey<'_> {
    /// After a save that has failed.
    pub fn forget_copies(&mut self) {
        let named = self.search.named.iter_mut();
        for named in named.filter(|it| it.entry.is_file()) {
            named.entry.content = Content::NotKept;
        }
    }

    fn add_ref(&mut self, index: usize, directory: &Path, name: &str) {
        let Some(repository) = Repository::around(&fs::real_path(directory)) else {
            return;
        };
        if repository.common.join("reftable").exists() {
            return self.search.gaps.push((index, Gap::Unreadable));
        }
        let files = refs::files_of(&repository, name);
        if !files[0].exists()
            && let Some(id) = refs::packed_id(&repository.common, name)
            && let Some(mut entry) = Entry::at(&repository.common.join("packed-refs"))
        {
            (entry.path, entry.version.size) = (files[0].clone(), id.len() as u64 + 1);
            self.packed_refs.push((entry, id));
        }
        self.search.add_paths(index, &files, Cause::Named);
    }
}
