//! What the gate may ask of the disk, and following symbolic links there.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use super::marks::{self, Marked};
use super::paths::{self, Place};
use crate::shell::MAX_BYTES;
use crate::sys::git::Untracked;

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

#[derive(Clone)]
pub enum Node {
    /// Missing, or out of reach.
    Unseen,
    Plain,
    /// With its text.
    Link(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Missing,
    Text(String),
    /// A program that is no script.
    Binary,
    TooLarge,
    /// A pipe, a device or a directory, or a file that cannot be opened.
    Unreadable,
}

pub trait Disk {
    fn node(&self, path: &str) -> Node;
    fn names_in(&self, directory: &str) -> Vec<String>;
    /// Never waits, and gives up on a file of more than `limit` bytes.
    fn contents(&self, path: &str, limit: usize) -> Contents;

    /// The paths below a directory for which `is_wanted`, outside caches and `.git`. It enters no
    /// directory that `is_left_out`. `Err` has those found before there were too many to list.
    fn search(
        &self,
        _directory: &str,
        _is_wanted: PathTest,
        _is_left_out: PathTest,
    ) -> Result<Vec<String>, Vec<String>> {
        Ok(Vec::new())
    }

    /// Whether a file was made after the other was last written.
    fn is_newer(&self, _path: &str, _than: &str) -> bool {
        false
    }

    /// What the commits at `revisions` add that no remote has.
    fn outgoing(&self, _directory: &str, _revisions: &[&str]) -> Outgoing {
        Outgoing::default()
    }

    /// As git lists them for `Some`, and for `None` the staged files.
    fn uncommitted(&self, _directory: &str, _which: Option<Untracked>) -> Vec<String> {
        Vec::new()
    }

    /// Whether the remote's default branch has all of another's commits.
    fn is_merged(&self, _directory: &str, _remote: &str, _branch: &str) -> bool {
        false
    }
}

pub type PathTest<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Default)]
pub struct Outgoing {
    /// Each path in the work tree with the lines added to it, or `None` for a binary file.
    pub files: Vec<(String, Option<String>)>,
    /// There is more than could be read.
    pub is_cut: bool,
}

/// Asks the disk about each file once. With no disk, there are no links.
#[derive(Default)]
pub struct Links {
    disk: Option<Box<dyn Disk>>,
    seen: RefCell<BTreeMap<Marked, Node>>,
    listed: RefCell<BTreeMap<String, Vec<String>>>,
}

impl Links {
    pub fn on(disk: impl Disk + 'static) -> Links {
        Links {
            disk: Some(Box::new(disk)),
            ..Links::default()
        }
    }

    pub(super) fn disk(&self) -> Option<&dyn Disk> {
        self.disk.as_deref()
    }

    pub(super) fn is_merged(&self, directory: &str, remote: &str, branch: &str) -> bool {
        let is_known = !marks::has_any(remote) && !marks::has_any(branch);
        is_known
            && self
                .disk()
                .is_some_and(|disk| disk.is_merged(directory, remote, branch))
    }

    pub(super) fn is_directory(&self, path: &str) -> bool {
        matches!(self.node(&Marked::new(format!("{path}/."))), Node::Plain)
    }

    pub(super) fn contents(&self, path: &str) -> Contents {
        match &self.disk {
            Some(disk) if !marks::has_any(path) => disk.contents(path, MAX_BYTES),
            Some(_) => Contents::Unreadable,
            None => Contents::Missing,
        }
    }

    pub(super) fn node(&self, path: &Marked) -> Node {
        let Some(disk) = self.disk.as_ref().filter(|_| !marks::has_any(path)) else {
            return Node::Unseen;
        };
        if let Some(node) = self.seen.borrow().get(path) {
            return node.clone();
        }
        let node = disk.node(path);
        self.seen.borrow_mut().insert(path.clone(), node.clone());
        node
    }

    /// The path with links resolved, as far as it exists and holds no mark.
    pub(super) fn resolve(&self, path: &str) -> Marked {
        if !path.starts_with('/') {
            return Marked::new(path);
        }
        self.resolve_from(Place::exact("/"), path)
    }

    /// The same for the rest of a path, from a place that is resolved already.
    fn resolve_from(&self, mut reached: Place, rest: &str) -> Marked {
        let mut ahead = Vec::from_iter(paths::steps(rest).rev().map(Cow::from));
        let mut followed = 0;
        while let Some(name) = ahead.pop() {
            let next = reached.join(&name);
            match self.node(&next.path) {
                Node::Plain => reached = next,
                Node::Link(text) if followed < MOST_LINKS => {
                    followed += 1;
                    if text.starts_with('/') {
                        reached = Place::exact("/");
                    }
                    let text = Marked::from_raw(&text);
                    ahead.extend(paths::steps(&text).rev().map(|it| it.to_owned().into()));
                }
                Node::Link(_) | Node::Unseen => {
                    ahead.push(name);
                    ahead.reverse();
                    return reached.join(&format!("./{}", ahead.join("/"))).path;
                }
            }
        }
        reached.path
    }

    /// The same for a call that removes or moves: that acts on a link itself, not on its target.
    pub(super) fn resolve_directory_of(&self, path: &str) -> Marked {
        match path.rsplit_once('/') {
            Some((directory, name)) if !directory.is_empty() => {
                Place::exact(&self.resolve(directory)).join(name).path
            }
            _ => Marked::new(path),
        }
    }

    /// Where a pattern below a directory really is: as a pattern still, for files yet to be made,
    /// and at each match of a wildcard, which may be a link.
    pub(super) fn resolve_all(&self, directory: &str, pattern: &str) -> Vec<Marked> {
        let pattern = marks::with_wildcards(pattern);
        let mut found = vec![self.resolve(directory)];
        for component in paths::components(&pattern) {
            let mut deeper = Vec::new();
            for directory in &found {
                let place = Place {
                    path: directory.clone(),
                    guessed: false,
                };
                if !directory.starts_with('/') || !matches!(self.node(directory), Node::Plain) {
                    deeper.push(place.join(component).path);
                    continue;
                }
                let names = self.matches_in(directory, component);
                for name in names.iter().map(Marked::as_str).chain([component]) {
                    deeper.push(self.resolve_from(place.clone(), name));
                }
            }
            found = deeper;
        }
        found
    }

    /// Up to `most` files that copies put over others, from each copy's source and target. Either
    /// may be a directory, or end in a wildcard.
    pub(super) fn replacements(
        &self,
        copies: Vec<(Marked, Marked)>,
        most: usize,
    ) -> Vec<(Marked, Marked)> {
        let mut ahead = VecDeque::from(copies);
        let mut found = Vec::new();
        let mut directories = 0;
        let every_name = marks::STAR.to_string();
        while let Some((from, to)) = ahead.pop_front().filter(|_| found.len() < most) {
            let (into, pattern) = match to.rsplit_once('/') {
                Some((parent, name)) if name.contains(marks::is_wildcard) => (parent, name),
                _ if matches!(self.node(&to), Node::Unseen) => continue,
                _ if self.is_directory(&to) => (to.as_str(), &*every_name),
                _ => {
                    found.push((from, to));
                    continue;
                }
            };
            let source = match from.rsplit_once('/') {
                Some((parent, name)) if name.contains(marks::is_wildcard) => parent,
                _ => &from,
            };
            directories += 1;
            if directories <= most {
                ahead.extend(self.matches_in(source, pattern).iter().map(|name| {
                    let below = |directory| Marked::new(format!("{directory}/{}", name.as_str()));
                    (below(source), below(into))
                }));
            }
        }
        found
    }

    fn matches_in(&self, directory: &str, component: &str) -> Vec<Marked> {
        let Some(disk) = &self.disk else {
            return Vec::new();
        };
        if !component.contains(marks::is_wildcard) || marks::has_any(directory) {
            return Vec::new();
        }
        let mut listed = self.listed.borrow_mut();
        let names = listed.entry(directory.into());
        let names = names.or_insert_with(|| disk.names_in(directory)).iter();
        let matching = names.filter(|name| marks::matches(component, name));
        matching.map(|name| Marked::from_raw(name)).collect()
    }
}
