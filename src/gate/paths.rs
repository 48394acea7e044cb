//! Paths as a command names them: resolved without looking at the disk, and possibly holding marks.

use crate::gate::marks::{self, DEEP, Marked, STAR, UNKNOWN};

/// No file system takes a longer path.
const LONGEST: usize = 4_096;
const TEMPORARY: &[&str] = &[
    "/tmp",
    "/var/tmp",
    "/dev/shm",
    "/private/tmp",
    "/var/folders",
    "/private/var/folders",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// Without `.`, `..` or a trailing slash. It starts with `/`, or with a mark if its start is
    /// unknown.
    pub path: Marked,
    /// Rests on a working directory that the host only guessed.
    pub guessed: bool,
}

impl Place {
    pub fn exact(path: &str) -> Place {
        let nowhere = Place {
            path: Marked::unknown(),
            guessed: false,
        };
        nowhere.join(path)
    }

    /// A path that rests on the working directory that the host guessed.
    pub fn guess(path: &str) -> Place {
        Place {
            guessed: true,
            ..Place::exact(path)
        }
    }

    /// Another path that is as certain as this one.
    pub fn with_path(&self, path: Marked) -> Place {
        Place {
            path,
            guessed: self.guessed,
        }
    }

    /// Where `name` leads from this directory.
    pub fn join(&self, name: &str) -> Place {
        let absolute = name.starts_with('/');
        let mut path = String::with_capacity(self.path.len() + name.len() + 1);
        if !absolute && !name.starts_with(marks::is_unknown) {
            path += &self.path;
        }
        for component in steps(name).filter(|name| *name != ".") {
            if component == ".." {
                match path.rfind('/') {
                    Some(slash) if !marks::has_unknown(&path[slash..]) => {
                        path.truncate(slash.max(1))
                    }
                    None if path.is_empty() => path.push('/'),
                    _ => path.extend(['/', UNKNOWN]),
                }
            } else {
                if !path.ends_with('/') && (absolute || !path.is_empty()) {
                    path.push('/');
                }
                path.push_str(component);
            }
        }
        if path.len() > LONGEST {
            path = UNKNOWN.into();
        }
        if path.is_empty() {
            path.push('/');
        }
        Place {
            path: Marked::new(path),
            guessed: self.guessed && !absolute,
        }
    }

    /// This place and, if it differs, the real one. Links are not followed from a mere guess.
    pub fn spellings(&self, real: Marked) -> impl Iterator<Item = Place> {
        let counts = !self.guessed && real != self.path;
        std::iter::once(self.clone()).chain(counts.then(|| self.with_path(real)))
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }
}

pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// What follows a name's last dot, or nothing.
pub fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The names in a path. On text this short, splitting at an array is quicker than at a `char`.
pub fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/']).filter(|name| !name.is_empty())
}

pub fn components(path: &str) -> Vec<&str> {
    steps(path).collect()
}

/// The part of `path` below `directory`: empty if they are the same.
pub fn below<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(directory.trim_end_matches('/'))?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

/// The way from `directory` to `path`.
pub fn relative(path: &str, directory: &str) -> String {
    let [path, directory] = [path, directory].map(components);
    let pairs = path.iter().zip(&directory);
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let mut steps = vec![".."; directory.len() - shared];
    steps.extend(&path[shared..]);
    format!("./{}", steps.join("/"))
}

pub fn is_inside(path: &str, directory: &str) -> bool {
    below(path, directory).is_some_and(|rest| !rest.is_empty())
}

/// Whether a component is all of its directory: `*`, `.*`, `.[!.]*` or all that `find` finds.
pub fn is_everything(component: &str) -> bool {
    let rest = component.strip_prefix('.').unwrap_or(component);
    rest.chars().all(marks::is_wildcard) && rest.contains([STAR, DEEP])
}

/// The directory that `path` is all the contents of, or else `path`.
pub fn without_everything(mut path: &str) -> &str {
    while let Some((directory, name)) = path.rsplit_once('/')
        && is_everything(name)
    {
        path = if directory.is_empty() { "/" } else { directory };
    }
    path
}

/// Whether a component, perhaps with wildcards, names `name`. As in the shell, `*` does not match a
/// leading dot.
pub fn names(component: &str, name: &str) -> bool {
    component == name
        || (component.starts_with('.') == name.starts_with('.') && marks::matches(component, name))
}

fn same_name(component: &str, target: &str) -> bool {
    // Most differ in their first letter, and no mark is ASCII.
    if let (Some(one), Some(other)) = (component.bytes().next(), target.bytes().next())
        && one != other
        && one.is_ascii()
        && other.is_ascii()
    {
        return false;
    }
    names(component, target)
        || (target.contains(marks::is_wildcard) && marks::matches(target, component))
}

/// Both the path and the target may hold wildcards.
fn reaches<'a>(path: &[&str], mut target: impl Iterator<Item = &'a str>, recursive: bool) -> bool {
    let mut path = path.iter();
    while let Some(wanted) = target.next() {
        let Some(component) = path.next() else {
            return recursive;
        };
        if component.starts_with(DEEP) {
            let Some(found) = path.next() else {
                return true;
            };
            let mut rest = std::iter::once(wanted).chain(target);
            let is_found = |name| marks::matches(found, name);
            return if recursive {
                rest.any(is_found)
            } else {
                rest.last().is_some_and(is_found)
            };
        }
        if !same_name(component, wanted) {
            return false;
        }
    }
    true
}

/// A path from the policy or a host: absolute, under `~`, or relative and then matched in any
/// directory.
pub struct Pattern {
    marked: Marked,
}

impl Pattern {
    pub fn new(pattern: &str, home: &str) -> Pattern {
        let pattern = Marked::from_raw(pattern);
        let pattern = pattern
            .trim_end_matches("/**")
            .trim_start_matches("**/")
            .trim_start_matches("./");
        let directory = if pattern.starts_with('~') { home } else { "" };
        Pattern::under(directory, pattern.trim_start_matches('~'))
    }

    /// `directory` is taken literally, whatever characters it holds.
    pub fn under(directory: &str, pattern: &str) -> Pattern {
        let separator = if directory.is_empty() { "" } else { "/" };
        let pattern = marks::with_wildcards(pattern);
        Pattern::of(Marked::new(format!("{directory}{separator}{pattern}")))
    }

    /// A path whose wildcards are marks already.
    pub fn of(marked: Marked) -> Pattern {
        Pattern { marked }
    }

    pub fn text(&self) -> &str {
        &self.marked
    }

    pub fn is_absolute(&self) -> bool {
        self.marked.starts_with('/')
    }

    /// Whether `path` is this or inside it; with `recursive`, also whether it is a directory above.
    pub fn is_reached_by(&self, path: &[&str], recursive: bool) -> bool {
        let target = steps(&self.marked);
        let Some(first) = target.clone().next() else {
            return false;
        };
        if self.is_absolute() {
            return reaches(path, target, recursive);
        }
        let starts_here =
            |start: &usize| same_name(path[*start], first) && !is_everything(path[*start]);
        (0..path.len())
            .filter(starts_here)
            .any(|start| reaches(&path[start..], target.clone(), recursive))
    }
}

pub fn is_temporary(path: &str) -> bool {
    TEMPORARY.iter().any(|directory| is_inside(path, directory))
}

/// As WSL mounts them.
pub fn is_on_windows_drive(path: &str) -> bool {
    let drive = below(path, "/mnt").and_then(|rest| rest.split('/').next());
    drive.is_some_and(|drive| drive.len() == 1)
}
