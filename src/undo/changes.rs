//! Comparing what was saved with the disk: what is deleted, replaced, edited or only moved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::call::{CallInfo, Cause, Undo, Worth};
use super::comparison::{have_same_journals, starts_with, words_left};
use super::entry::{Content, Entry, Version};
use super::loss::{Fate, LostFile};
use super::rebuildable::is_in_rebuildable;
use super::store::Locked;
use super::tree::Walk;
use super::{copies, refs, sqlite};
use crate::error::Result;
use crate::gate::is_env_file_name;
use crate::sys::{fs, parallel};

/// How far into a call's new directories a moved file is looked for.
const MOST_ARRIVALS: usize = 100_000;
/// Below this size an ordinary edit can halve a file, so shrinking says nothing.
const SMALL_FILE: u64 = 200;

/// A file that is no longer as it was.
pub struct Change {
    pub file: LostFile,
    pub cause: Cause,
    pub now: Option<Entry>,
    /// The directory that has its copy.
    pub copies: PathBuf,
}

pub struct Changes<'a> {
    undo: &'a Undo<'a>,
    worth: Worth<'a>,
    deadline: Instant,
    pub found: Vec<Change>,
    /// What the call has made, but not what is below that.
    created: Vec<PathBuf>,
}

impl<'a> Changes<'a> {
    pub fn new(undo: &'a Undo, info: &'a CallInfo, deadline: Instant) -> Changes<'a> {
        Changes {
            undo,
            worth: undo.worth(info),
            deadline,
            found: Vec::new(),
            created: Vec::new(),
        }
    }

    /// A copy is in the first of `directories` that has it.
    pub fn compare(
        &mut self,
        entries: &[Entry],
        cause_of: impl Fn(usize) -> Cause,
        directories: [&Path; 2],
        is_project: bool,
    ) {
        // A named database may have a new log. In a project, that shows in its directory.
        let has_changed = |entry: &Entry| {
            let now = || {
                entry
                    .path
                    .symlink_metadata()
                    .ok()
                    .map(|it| Version::of(&it))
            };
            !is_project || entry.is_fresh || now() != Some(entry.version)
        };
        let changed = parallel::map(entries, 512, has_changed);
        let mut suspects = Vec::from_iter((0..entries.len()).filter(|at| changed[*at]));
        let grown = Vec::from_iter(
            suspects
                .iter()
                .map(|at| &entries[*at])
                .filter(|it| it.is_directory()),
        );
        if is_project && !grown.is_empty() {
            suspects.extend(self.find_new(entries, &grown));
            suspects.sort_unstable();
            suspects.dedup();
        }
        for at in suspects {
            let entry = &entries[at];
            let copy_in = |directory: &&Path| match entry.content {
                Content::Copy(copy) => copies::path_of(directory, copy).exists(),
                _ => true,
            };
            let now = entry.successor();
            let copies = match directories[0] == directories[1] {
                true => directories[0],
                false => directories
                    .into_iter()
                    .find(copy_in)
                    .unwrap_or(directories[0]),
            };
            if let Some(fate) = self.fate_of(entry, now.as_ref(), cause_of(at), copies) {
                self.add(entry, fate, now, cause_of(at), copies);
            }
        }
    }

    /// Notes what is new in these directories. Returns the places of databases that have a new log.
    fn find_new(&mut self, entries: &[Entry], directories: &[&Entry]) -> Vec<usize> {
        let parents = HashSet::<_>::from_iter(directories.iter().map(|it| it.path.as_os_str()));
        let inside = entries.iter().enumerate().filter(|(_, entry)| {
            let path = entry.path.as_os_str().as_encoded_bytes();
            let parent = &path[..memchr::memrchr(b'/', path).unwrap_or(0)];
            parents.contains(OsStr::from_bytes(parent))
        });
        let known = HashMap::<_, _>::from_iter(inside.map(|(at, it)| (it.path.as_path(), at)));
        let mut databases = Vec::new();
        for path in directories
            .iter()
            .flat_map(|it| fs::list(&it.path).unwrap_or_default())
        {
            match sqlite::database_of(&path) {
                Some(database) => databases.extend(known.get(database)),
                None if known.contains_key(&*path) || path.ends_with(".git") => {}
                None => self.created.push(path),
            }
        }
        databases
    }

    /// `None` if nothing of it is lost.
    fn fate_of(
        &self,
        old: &Entry,
        now: Option<&Entry>,
        cause: Cause,
        copies: &Path,
    ) -> Option<Fate> {
        let Some(now) = now else {
            let is_out_of_reach = !fs::is_missing(&old.path) && old.has_its_directory();
            // Git has moved a branch's own small file into `packed-refs`.
            let is_packed = cause == Cause::Named
                && old.version.size < 100
                && old.path.iter().any(|name| name == "refs")
                && refs::is_packed(&old.path);
            return (!is_out_of_reach && !is_packed).then_some(Fate::Deleted);
        };
        if !old.is_file() || !now.is_file() {
            return (old.content != now.content).then_some(Fate::Replaced);
        }
        if old.version == now.version && !old.is_fresh {
            return None;
        }
        let (size, size_now) = (old.version.size, now.version.size);
        let copy = match old.content {
            Content::Copy(copy) => Some(copies::path_of(copies, copy)),
            _ if old.version.of_contents() == now.version.of_contents() => return None,
            _ => None,
        };
        let copy = copy.filter(|_| Instant::now() < self.deadline);
        let is_database = sqlite::is_database(&now.path, size_now);
        // What is only appended to loses nothing, unless the call was to put something in its place.
        let may_have_grown = size_now > size && cause == Cause::Program && !is_database;
        if let Some(copy) = &copy
            && (size == size_now || may_have_grown)
            && starts_with(&now.path, copy)
            && (!is_database || have_same_journals(&now.path, copy))
        {
            return None;
        }
        // A database that is emptied keeps its size.
        let (size, size_now) = match &copy {
            Some(copy) if is_database => (sqlite::bytes_used(copy), sqlite::bytes_used(&now.path)),
            _ => (size, size_now),
        };
        let has_shrunk_to = |part: u64| size > SMALL_FILE && size_now < size / part;
        let words_left = || copy.as_ref().and_then(|copy| words_left(copy, &now.path));
        // Each word of an env file may be a key.
        let least = if is_env_file_name(fs::name_of(&old.path)) {
            1.0
        } else {
            0.5
        };
        let is_replaced = match cause {
            Cause::Edit => has_shrunk_to(10) || size_now == 0,
            Cause::Checkout | Cause::Discard => true,
            Cause::Named => words_left().is_none_or(|share| share < least),
            Cause::Program => words_left().map_or(has_shrunk_to(2), |share| share < least),
        };
        Some(if is_replaced {
            Fate::Replaced
        } else {
            Fate::Edited
        })
    }

    fn add(&mut self, entry: &Entry, fate: Fate, now: Option<Entry>, cause: Cause, copies: &Path) {
        // Git's discards are how an agent throws away its own work by mistake.
        let is_own = || cause != Cause::Discard && self.worth.own.has(entry);
        let file = LostFile {
            entry: entry.clone(),
            fate,
            in_git: None,
            is_scratch: self.worth.is_disposable(entry) || is_own(),
            after: now.as_ref().map(|now| now.version.of_contents()),
        };
        self.found.push(Change {
            file,
            cause,
            now,
            copies: copies.to_owned(),
        });
    }

    /// A named file is in the look at its project too. The first that has a copy stays.
    pub fn drop_repeats(&mut self) {
        self.found.sort_by_key(|change| !change.file.is_kept());
        let mut seen = HashSet::new();
        self.found
            .retain(|change| seen.insert(change.file.entry.path.clone()));
    }

    /// Long after a call, others have been at work too. Their losses are theirs, and an edit in a
    /// project is taken to be somebody else's.
    pub fn drop_recorded(&mut self, locked: &Locked, since: i64, goes_on: bool) {
        (self.found).retain(|it| it.file.is_destroyed() || it.cause != Cause::Program || !goes_on);
        let later = locked
            .units
            .iter()
            .filter(|it| it.is_restorable() && it.time >= since);
        let later = later.filter(|_| !self.found.is_empty());
        let files = later
            .filter_map(|unit| locked.loss(unit).ok())
            .flat_map(|loss| loss.files);
        let recorded = HashSet::<_>::from_iter(files.map(|file| file.entry.path));
        self.found
            .retain(|change| !recorded.contains(&change.file.entry.path));
    }

    /// Tells a file that is now somewhere else from one that is gone. Returns where such files are.
    pub fn find_moves(&mut self, destinations: Vec<PathBuf>) -> HashSet<PathBuf> {
        let mut moved_to = HashSet::new();
        if !self.found.iter().any(|it| it.file.is_destroyed()) {
            return moved_to;
        }
        let walk = Walk {
            most_entries: MOST_ARRIVALS,
            deadline: self.deadline,
            is_of_project: true,
            store: &self.undo.store.root,
        };
        let roots = self
            .created
            .iter()
            .chain(&destinations)
            .filter_map(|it| Entry::at(it));
        let roots = roots.filter(|root| !is_in_rebuildable(&root.path, self.worth.project));
        let arrivals = roots.flat_map(|root| walk.tree(root).entries);
        let arrivals = arrivals.chain(self.found.iter().filter_map(|it| it.now.clone()));
        // A new file can get the inode of a deleted one, but not its time of birth.
        let identity = |it: &Entry| (it.version.of_contents(), it.written);
        let arrivals = HashMap::<_, _>::from_iter(arrivals.map(|it| (identity(&it), it.path)));
        for file in self.found.iter_mut().map(|change| &mut change.file) {
            if let Some(path) = arrivals.get(&identity(&file.entry))
                && *path != file.entry.path
                && !file.entry.is_fresh
            {
                file.fate = Fate::Moved;
                moved_to.insert(path.clone());
            }
        }
        moved_to
    }

    /// What a call has made or made anew is the conversation's own from now on.
    pub fn note_own(&mut self, moved_to: HashSet<PathBuf>, since: i64) -> Result<()> {
        let remade = self.found.iter().filter(|change| {
            matches!(change.cause, Cause::Program | Cause::Named)
                && change.file.fate == Fate::Replaced
        });
        let mut paths = Vec::from_iter(remade.map(|change| change.file.entry.path.clone()));
        paths.extend(
            self.created
                .drain(..)
                .filter(|path| !moved_to.contains(path)),
        );
        self.worth.own.add(&paths, since)
    }
}
