//! Finding on the disk the files that a call names.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::call::{Cause, Undo, Worth};
use super::entry::{Content, Entry};
use super::rebuildable::{self, is_in_rebuildable};
use super::sqlite;
use super::tree::{Gap, Walk};
use crate::gate::{Glob, GlobStep, Risk, Target};
use crate::sys::fs;

/// A temporary directory is kept only as far as that is quick.
const MOST_TEMPORARY: usize = 2_000;

/// A file that a call names.
pub struct Named {
    pub entry: Entry,
    pub cause: Cause,
    /// The place of its target among the call's.
    pub target: usize,
    /// The call is sure to destroy it. Otherwise it is kept only where that costs little.
    pub is_sure: bool,
}

/// The target that is being looked up, as in [`Named`].
#[derive(Clone, Copy)]
struct Lookup {
    target: usize,
    cause: Cause,
    is_sure: bool,
}

pub struct Search<'a> {
    pub undo: &'a Undo<'a>,
    pub walk: Walk<'a>,
    worth: &'a Worth<'a>,
    current: Lookup,
    /// Where each path is in `named`.
    seen: HashMap<PathBuf, usize>,
    pub named: Vec<Named>,
    /// The targets that could not be listed whole.
    pub gaps: Vec<(usize, Gap)>,
    /// What the call writes that is not there yet.
    pub created: Vec<PathBuf>,
    /// Where it moves something to.
    pub destinations: Vec<PathBuf>,
    /// Directories that get files from a source that cannot be listed.
    pub written_into: Vec<PathBuf>,
    /// Where it moves the person's files to in a temporary directory.
    pub set_aside: Vec<PathBuf>,
    /// The caches and the build output that it deletes, each with its target.
    pub left_out: Vec<(usize, PathBuf)>,
}

/// With the links above it resolved, but not its own.
pub fn with_real_parent(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => match parent.canonicalize() {
            Ok(real) => real.join(name),
            Err(_) => with_real_parent(parent).join(name),
        },
        _ => path.to_owned(),
    }
}

/// The kernel's own files hold no work, and some never end.
fn is_of_kernel(path: &Path) -> bool {
    ["/proc", "/sys", "/dev"]
        .iter()
        .any(|top| path.starts_with(top))
        && !path.starts_with("/dev/shm")
}

impl<'a> Search<'a> {
    pub fn new(undo: &'a Undo, walk: Walk<'a>, worth: &'a Worth) -> Search<'a> {
        Search {
            undo,
            walk,
            worth,
            current: Lookup {
                target: 0,
                cause: Cause::Named,
                is_sure: true,
            },
            seen: HashMap::new(),
            named: Vec::new(),
            gaps: Vec::new(),
            created: Vec::new(),
            destinations: Vec::new(),
            written_into: Vec::new(),
            set_aside: Vec::new(),
            left_out: Vec::new(),
        }
    }

    pub fn add(&mut self, index: usize, target: &Target) {
        let is_edit = target.risk == Risk::Edit;
        let cause = if is_edit { Cause::Edit } else { Cause::Named };
        let name = target.path.name();
        // `find ~ -name .DS_Store -delete` is not worth a walk.
        let is_junk = rebuildable::is_cache_name(&name) || rebuildable::is_disposable_name(&name);
        self.current = Lookup {
            target: index,
            cause,
            is_sure: !is_edit && !target.is_vague && (!is_junk || target.path.rest().is_empty()),
        };
        match &target.risk {
            Risk::CopyOver { source, moves } => {
                if *moves {
                    self.add_moved_out(source, &with_real_parent(&target.path.start()));
                }
                self.add_copy(source, &target.path, *moves)
            }
            Risk::Mirror { source } => {
                for path in self.matches(&target.path) {
                    self.add_mirror(&source.start(), &fs::real_path(&path));
                }
            }
            Risk::Delete { recursive } => {
                for path in self.matches(&target.path) {
                    self.add_removed(&path, *recursive);
                }
            }
            risk => {
                for path in self.matches(&target.path) {
                    self.add_written(&path, *risk != Risk::Create);
                }
            }
        }
    }

    /// Files that git names for a target, with all below them.
    pub fn add_paths(&mut self, target: usize, paths: &[PathBuf], cause: Cause) {
        self.current = Lookup {
            target,
            cause,
            is_sure: true,
        };
        paths.iter().for_each(|path| self.add_removed(path, true));
    }

    fn note_gap(&mut self, gap: Gap) {
        let Lookup {
            target, is_sure, ..
        } = self.current;
        self.gaps.extend(is_sure.then_some((target, gap)));
    }

    fn push(&mut self, entry: Entry) {
        let Lookup {
            target,
            cause,
            is_sure,
        } = self.current;
        let at = *self
            .seen
            .entry(entry.path.clone())
            .or_insert(self.named.len());
        if at == self.named.len() {
            self.named.push(Named {
                entry,
                cause,
                target,
                is_sure,
            });
        } else if is_sure {
            let known = &mut self.named[at];
            (known.cause, known.target, known.is_sure) = (cause, target, true);
        }
    }

    fn entry_at(&self, path: &Path) -> Option<Entry> {
        let path = sqlite::database_of(path).unwrap_or(path);
        Some(
            Entry::at(path)
                .filter(|_| !is_of_kernel(path))?
                .with_journal(),
        )
    }

    /// A single file in a cache is kept too, but nobody is asked about it.
    fn push_file(&mut self, entry: Entry) {
        let parent = entry.path.parent().unwrap_or(&entry.path);
        match is_in_rebuildable(parent, self.worth.project) {
            true => self.unsure(|search| search.push(entry)),
            false => self.push(entry),
        }
    }

    /// What `look` finds is kept only where that costs little.
    fn unsure<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let was_sure = std::mem::take(&mut self.current.is_sure);
        let found = look(self);
        self.current.is_sure = was_sure;
        found
    }

    /// A directory and all that is in it.
    fn tree(&mut self, root: Entry) -> Vec<Entry> {
        if self.undo.is_too_wide(&root.path) {
            self.note_gap(Gap::Home);
            return Vec::new();
        }
        if is_in_rebuildable(&root.path, self.worth.project) {
            self.left_out.push((self.current.target, root.path));
            return Vec::new();
        }
        let is_temporary = self.worth.is_temporary(&root.path);
        let most = if is_temporary {
            MOST_TEMPORARY
        } else {
            self.walk.most_entries
        };
        let most_entries = most.saturating_sub(self.named.len());
        let tree = Walk {
            most_entries,
            ..self.walk
        }
        .tree(root);
        tree.gap.into_iter().for_each(|gap| self.note_gap(gap));
        let target = self.current.target;
        self.left_out
            .extend(tree.left_out.into_iter().map(|it| (target, it)));
        tree.entries
    }

    /// The paths that a glob may mean. One without a wildcard need not be there.
    fn matches(&mut self, glob: &Glob) -> Vec<PathBuf> {
        let mut found = vec![glob.start()];
        let mut steps = glob.rest().into_iter();
        while let Some(step) = steps.next() {
            let fits = |step: &GlobStep, path: &Path| {
                let name = path.file_name().unwrap_or_default();
                match step {
                    GlobStep::Name(wanted) => name.eq_ignore_ascii_case(wanted),
                    GlobStep::Wildcard(wildcard) => wildcard.matches(&name.to_string_lossy()),
                    GlobStep::AnyDepth => true,
                }
            };
            found = match step {
                GlobStep::Name(name) => found.iter().map(|path| path.join(name)).collect(),
                GlobStep::Wildcard(_) => {
                    let inside = found
                        .iter()
                        .flat_map(|path| fs::list(path).unwrap_or_default());
                    inside.filter(|path| fits(&step, path)).collect()
                }
                GlobStep::AnyDepth => {
                    let wanted = steps.next().unwrap_or(GlobStep::AnyDepth);
                    let is_all = matches!(&wanted, GlobStep::Wildcard(it) if it.is_everything());
                    let roots = found.iter().filter_map(|it| Entry::at(&fs::real_path(it)));
                    let trees = Vec::from_iter(roots)
                        .into_iter()
                        .flat_map(|it| self.tree(it));
                    let paths = trees.map(|entry| entry.path);
                    paths.filter(|path| is_all || fits(&wanted, path)).collect()
                }
            };
        }
        let mut parents = (PathBuf::new(), PathBuf::new());
        let with_parent = |path: &PathBuf| {
            let (parent, name) = (path.parent().unwrap_or(path), path.file_name());
            if parents.0 != parent {
                parents = (parent.to_owned(), with_real_parent(&parent.join("x")));
            }
            name.map_or(path.clone(), |name| parents.1.with_file_name(name))
        };
        found.iter().map(with_parent).collect()
    }

    fn add_removed(&mut self, path: &Path, recursive: bool) {
        let is_listed =
            self.current.is_sure && self.seen.contains_key(path) && self.is_listed_whole(path);
        match self.entry_at(path).filter(|_| !is_listed) {
            Some(entry) if !entry.is_directory() => self.push_file(entry),
            Some(entry) if recursive => self.tree(entry).into_iter().for_each(|it| self.push(it)),
            Some(entry) => self.push(entry),
            None if is_listed => {}
            None => {
                let error = path.symlink_metadata().err().map(|error| error.kind());
                if error == Some(std::io::ErrorKind::PermissionDenied) {
                    self.note_gap(Gap::Unreadable);
                }
            }
        }
    }

    /// Whether this same target has listed a directory above the path, as `find -exec rm -r` does.
    fn is_listed_whole(&self, path: &Path) -> bool {
        let last = self.named.last();
        last.is_some_and(|it| it.target == self.current.target)
            && path
                .parent()
                .is_some_and(|parent| self.seen.contains_key(parent))
    }

    /// Some programs write through a link, and others put a file in its place.
    fn add_written(&mut self, path: &Path, loses: bool) {
        let Some(entry) = self.entry_at(path) else {
            let is_new = path.parent().is_some_and(|it| !it.is_file()) && fs::is_missing(path);
            return self.created.extend(is_new.then(|| path.to_owned()));
        };
        if !loses || entry.is_directory() {
            return;
        }
        if let Content::Link(_) = entry.content {
            let behind = self.entry_at(&fs::real_path(path));
            behind
                .into_iter()
                .filter(Entry::is_file)
                .for_each(|it| self.push_file(it));
        }
        self.push_file(entry);
    }

    /// A later call may delete a cache or a temporary directory unasked, with what was moved there.
    fn add_moved_out(&mut self, source: &Glob, to: &Path) {
        let worth = self.worth;
        let is_in_cache = is_in_rebuildable(to, worth.project);
        if !is_in_cache && !worth.is_temporary(&to.join("*")) {
            return;
        }
        let mut sources = self.unsure(|search| search.matches(source));
        sources.retain(|from| {
            !worth.is_temporary(from)
                && worth.own.made(from).is_none()
                && !is_in_rebuildable(from, worth.project)
        });
        for from in sources {
            match from.file_name() {
                _ if is_in_cache => self.unsure(|search| search.add_removed(&from, true)),
                Some(name) if to.is_dir() => self.set_aside.push(to.join(name)),
                _ => self.set_aside.push(to.to_owned()),
            }
        }
    }

    /// The gate gives both `cp a b` and `cp a b/a`, and a wildcard for each name that it matches.
    fn add_copy(&mut self, source: &Glob, target: &Glob, moves: bool) {
        let (directory, has_wildcard) = (target.start(), !target.rest().is_empty());
        if !has_wildcard && directory.symlink_metadata().is_err() {
            // Nothing is replaced, so the source need not be looked for.
            match moves {
                true => self.destinations.push(with_real_parent(&directory)),
                false => self.add_written(&with_real_parent(&directory), true),
            }
            return;
        }
        let sources = self.unsure(|search| search.matches(source));
        let copies_contents = has_wildcard && source.rest().is_empty();
        for source in sources {
            let name = source.file_name().unwrap_or(OsStr::new(""));
            let to = match has_wildcard && !copies_contents {
                true => with_real_parent(&directory.join(name)),
                false => with_real_parent(&directory),
            };
            let count = self.named.len();
            if moves && !to.is_dir() {
                self.destinations.push(to.clone());
            }
            self.add_overwritten(&source, &to, moves);
            if moves && self.named.len() > count {
                // Undo puts the moved file back too.
                self.unsure(|search| search.add_removed(&source, false));
            }
        }
    }

    fn add_overwritten(&mut self, source: &Path, target: &Path, moves: bool) {
        if !target.is_dir() {
            if !moves || target.symlink_metadata().is_ok() {
                self.add_written(target, true);
            }
            return;
        }
        let target = fs::real_path(target);
        match Entry::at(&fs::real_path(source)) {
            None => self.written_into.push(target),
            Some(root) if root.is_directory() && !moves => {
                let start = root.path.clone();
                let copied = self.unsure(|search| search.tree(root));
                for entry in copied.iter().filter(|entry| !entry.is_directory()) {
                    let namesake = target.join(entry.path.strip_prefix(&start).unwrap_or(&start));
                    if namesake.symlink_metadata().is_ok() {
                        self.add_written(&with_real_parent(&namesake), true);
                    }
                }
            }
            Some(_) => {}
        }
    }

    /// A mirror leaves alone the files that have the size and time of their source.
    fn add_mirror(&mut self, source: &Path, target: &Path) {
        for entry in Entry::at(target).map_or_else(Vec::new, |root| self.tree(root)) {
            let inside = entry.path.strip_prefix(target).unwrap_or(target);
            let is_same = Entry::at(&source.join(inside)).is_some_and(|twin| {
                let [one, other] = [&twin, &entry].map(|it| (it.version.size, it.version.modified));
                one == other && entry.is_file()
            });
            if !is_same {
                self.push(entry);
            }
        }
    }
}
