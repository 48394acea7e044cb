//! Finding the projects that have a say in a call.

use std::collections::BTreeSet;
use std::path::Path;

use super::effect::Located;
use super::flow::Analysis;
use super::links::{Links, Node};
use super::marks::{self, Marked};
use super::paths::Place;
use super::surroundings::Surroundings;
use crate::policy::Gate;
use crate::policy::project::{FILE_NAME, ProjectFile};

/// Reads a project's file that has been seen on the disk.
pub type Loader<'a> = &'a dyn Fn(&Path) -> Option<ProjectFile>;

#[derive(Debug)]
pub struct Project {
    pub file: ProjectFile,
    /// The call works there, and does not only reach its files from outside.
    pub is_entered: bool,
    /// The conversation works there, and not only a part of this call.
    pub holds_conversation: bool,
}

impl Project {
    /// Where a call only visits the project, its rules are not for a program that runs elsewhere.
    pub(super) fn has_a_say_in(&self, located: &Located, links: &Links) -> bool {
        let (Some(directory), Some(root)) = (&located.directory, self.file.path.parent()) else {
            return true;
        };
        let root = Marked::from_raw(&root.to_string_lossy());
        self.holds_conversation
            || marks::has_any(&directory.path)
            || roots_above(&BTreeSet::from([directory.path.clone()]), links).contains(&root)
    }

    pub fn policy(&self, own: &Gate) -> Gate {
        if self.is_entered {
            self.file.tighten(own)
        } else {
            self.file.guard_files(own)
        }
    }
}

/// Those around the conversation's own directories, the outermost first.
pub fn projects_around(surroundings: &Surroundings, load: Loader) -> Vec<Project> {
    reached_by(&Analysis::default(), surroundings, load)
}

pub(super) fn reached_by(
    analysis: &Analysis,
    surroundings: &Surroundings,
    load: Loader,
) -> Vec<Project> {
    let own = surroundings.project.iter().chain([&surroundings.cwd]);
    let mut own = BTreeSet::from_iter(own.map(|directory| Marked::from_raw(directory)));
    own.extend(
        analysis
            .last_directory
            .iter()
            .map(|place| place.path.clone()),
    );
    let around = roots_above(&own, &surroundings.links);
    let entered = &around | &roots_above(&analysis.directories, &surroundings.links);
    let reached = roots_above(&analysis.files, &surroundings.links);
    let project = |root: &Marked| {
        Some(Project {
            file: load(&Path::new(root.as_str()).join(FILE_NAME))?,
            is_entered: entered.contains(root),
            holds_conversation: around.contains(root),
        })
    };
    entered.union(&reached).filter_map(project).collect()
}

/// The directories that have such a file, at or above these paths or where their links lead.
fn roots_above(paths: &BTreeSet<Marked>, links: &Links) -> BTreeSet<Marked> {
    let mut roots = BTreeSet::new();
    let absolute = paths.iter().filter(|path| path.starts_with('/'));
    // Thousands of files yet to be made may share one directory.
    let starts: BTreeSet<_> = absolute.map(|path| part_that_exists(path, links)).collect();
    for start in starts {
        let written = Place::exact(start).path;
        for spelling in [&written, &links.resolve(&written)] {
            let mut directory = Place::exact("/");
            for name in spelling.split('/').take_while(|name| !marks::has_any(name)) {
                directory = directory.join(name);
                if !name.is_empty() && matches!(links.node(&directory.path), Node::Unseen) {
                    break;
                }
                if !matches!(links.node(&directory.join(FILE_NAME).path), Node::Unseen) {
                    roots.insert(links.resolve(&directory.path));
                }
            }
        }
    }
    roots
}

/// What lies beyond it is no project's root, and leads nowhere else.
fn part_that_exists<'a>(path: &'a str, links: &Links) -> &'a str {
    let ends = path.match_indices('/').map(|(at, _)| at).skip(1);
    let starts = ends.chain([path.len()]).map(|end| &path[..end]);
    let is_seen = |start: &&str| !matches!(links.node(&Marked::new(*start)), Node::Unseen);
    starts.take_while(is_seen).last().unwrap_or("/")
}
