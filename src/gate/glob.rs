//! A path that a call names, in the form in which it leaves the gate to be looked up on the disk.

use std::path::PathBuf;

use super::marks::{self, ANY_ONE, DEEP, Marked, STAR};
use super::paths::{self, Place};

/// An absolute path that may hold wildcards, and no other mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Glob(pub(super) Place);

/// What one component of a [`Glob`] asks for.
pub enum GlobStep<'a> {
    Name(&'a str),
    Wildcard(Wildcard<'a>),
    /// Any number of directories, as `find` walks them.
    AnyDepth,
}

pub struct Wildcard<'a>(&'a str);

impl Glob {
    /// The path up to its first wildcard.
    pub fn start(&self) -> PathBuf {
        let names = paths::steps(&self.0.path).take_while(|name| !marks::has_any(name));
        PathBuf::from_iter(["/"].into_iter().chain(names))
    }

    /// The components that follow [`Glob::start`].
    pub fn rest(&self) -> Vec<GlobStep<'_>> {
        let names = paths::steps(&self.0.path).skip_while(|name| !marks::has_any(name));
        Vec::from_iter(names.map(|name| match name {
            _ if name.contains(DEEP) => GlobStep::AnyDepth,
            _ if marks::has_any(name) => GlobStep::Wildcard(Wildcard(name)),
            _ => GlobStep::Name(name),
        }))
    }

    /// Its last component, as a person would write it.
    pub fn name(&self) -> String {
        Marked::new(self.0.name()).shown()
    }
}

impl Wildcard<'_> {
    /// Errs towards a match: the shell's options and `find -iname` are not known here. A shell
    /// leaves `[id]` as it is if nothing matches, so that may be a name too.
    pub fn matches(&self, name: &str) -> bool {
        let is_hidden = name.starts_with('.') && self.0.chars().eq([STAR]);
        let [pattern, name] = [self.0, name].map(str::to_lowercase);
        let as_brackets = || pattern.replace(ANY_ONE, &format!("[{STAR}]"));
        !is_hidden
            && (marks::matches(&pattern, &name)
                || (name.contains('[') && marks::matches(&as_brackets(), &name)))
    }

    /// Whether it is `*`, which to `find` means hidden files too.
    pub fn is_everything(&self) -> bool {
        self.0.chars().eq([STAR])
    }
}
