//! The paths that a project's file lists, where a relative one is the project's.

use super::links::{Links, Node};
use super::marks::{self, Marked};
use super::paths::{self, Pattern};
use super::surroundings::Surroundings;
use crate::policy::project::FILE_NAME;

pub struct ProjectPatterns {
    root: Marked,
    fixed: Vec<Pattern>,
    /// Written as `**/NAME`: in any directory of the project.
    anywhere: Vec<Pattern>,
    /// The file itself, and what it is a link to.
    own: [Pattern; 2],
}

impl ProjectPatterns {
    pub fn new(root: &str, listed: &[String], surroundings: &Surroundings) -> ProjectPatterns {
        let root = Marked::from_raw(root);
        let with_target = |pattern: Pattern| {
            let target = surroundings.links.resolve(pattern.text());
            [Pattern::of(target), pattern]
        };
        // The last slash keeps `/` from being no directory at all.
        let directory = format!("{}/", root.as_str());
        let mut fixed = Vec::new();
        let mut anywhere = Vec::new();
        for text in listed.iter().filter(|text| !text.is_empty()) {
            let pattern = Pattern::new(text, &surroundings.home);
            if text.starts_with("**/") {
                anywhere.push(pattern);
            } else if pattern.is_absolute() {
                fixed.extend(with_target(pattern));
            } else {
                fixed.extend(with_target(Pattern::under(&directory, pattern.text())));
            }
        }
        ProjectPatterns {
            own: with_target(Pattern::under(&directory, FILE_NAME)),
            root,
            fixed,
            anywhere,
        }
    }

    /// With `recursive`, also whether `path` is a directory above a listed one.
    pub fn lists(&self, path: &str, recursive: bool) -> bool {
        let is_among = |patterns: &[Pattern], path: &str| {
            let parts = paths::components(path);
            patterns
                .iter()
                .any(|pattern| pattern.is_reached_by(&parts, recursive))
        };
        is_among(&self.fixed, path)
            || paths::below(path, &self.root).is_some_and(|inside| is_among(&self.anywhere, inside))
    }

    /// The same, but a directory above counts only for what is there, or may be.
    pub fn holds(&self, path: &str, recursive: bool, links: &Links) -> bool {
        let parts = paths::components(path);
        let is_below = |pattern: &&Pattern| recursive && pattern.is_reached_by(&parts, true);
        let may_exist = |pattern: &Pattern| {
            let path = Marked::new(pattern.text());
            marks::has_any(&path) || !matches!(links.node(&path), Node::Unseen)
        };
        let mut below = self.fixed.iter().filter(is_below).peekable();
        match below.peek() {
            Some(_) => self.lists(path, false) || below.any(may_exist),
            None => self.lists(path, recursive),
        }
    }

    /// A directory above does not count: a clone that is removed whole needs its rules no more.
    pub fn is_own_file(&self, path: &str) -> bool {
        let parts = paths::components(path);
        self.own
            .iter()
            .any(|file| file.is_reached_by(&parts, false))
    }
}
