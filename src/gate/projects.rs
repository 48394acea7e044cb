//! Finding the projects that have a say in a call.

use std::collections::{BTreeMap, BTreeSet};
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
    pub fn policy(&self, own: &Gate) -> Gate {
        if self.is_entered {
            self.file.tighten(own)
        } else {
            self.file.guard_files(own)
        }
    }
}

/// Where a call only visits a project, its rules are not for a program that runs elsewhere.
pub(super) struct EffectsByProject<'a> {
    effects: &'a [Located],
    /// The indices of those that run in no known directory, and so concern every project.
    anywhere: Vec<usize>,
    by_root: BTreeMap<Marked, Vec<usize>>,
}

impl<'a> EffectsByProject<'a> {
    pub fn of(analysis: &'a Analysis, surroundings: &Surroundings) -> EffectsByProject<'a> {
        let (mut anywhere, mut by_root) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut roots_of = BTreeMap::new();
        for (index, located) in analysis.effects.iter().enumerate() {
            // A shell that earlier calls have moved is not where a guess says.
            let directory = located
                .directory
                .as_ref()
                .filter(|it| !it.guessed || analysis.last_directory.is_none());
            let Some(path) = directory
                .map(|it| &it.path)
                .filter(|it| !marks::has_any(it))
            else {
                anywhere.push(index);
                continue;
            };
            let above = || roots_above(&BTreeSet::from([path.clone()]), surroundings);
            for root in roots_of.entry(path).or_insert_with(above).iter() {
                by_root.entry(root.clone()).or_default().push(index);
            }
        }
        EffectsByProject {
            effects: &analysis.effects,
            anywhere,
            by_root,
        }
    }

    pub fn for_project(&self, project: &Project) -> Vec<&'a Located> {
        let Some(root) = project
            .file
            .path
            .parent()
            .filter(|_| !project.holds_conversation)
        else {
            return self.effects.iter().collect();
        };
        let inside = self.by_root.get(&Marked::from_raw(&root.to_string_lossy()));
        let indices = BTreeSet::from_iter(self.anywhere.iter().chain(inside.into_iter().flatten()));
        indices
            .into_iter()
            .map(|index| &self.effects[*index])
            .collect()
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
    let around = roots_above(&own, surroundings);
    let entered = &around | &roots_above(&analysis.directories, surroundings);
    let reached = roots_above(&analysis.files, surroundings);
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
fn roots_above(paths: &BTreeSet<Marked>, surroundings: &Surroundings) -> BTreeSet<Marked> {
    let Surroundings {
        links,
        pinned_projects,
        ..
    } = surroundings;
    let mut roots = BTreeSet::new();
    let absolute = paths.iter().filter(|path| path.starts_with('/'));
    // Thousands of files yet to be made may share one directory.
    let starts: BTreeSet<_> = absolute.map(|path| part_that_exists(path, links)).collect();
    let mut spellings = BTreeSet::new();
    for start in starts {
        let written = Place::exact(start).path;
        spellings.extend([links.resolve(&written), written]);
    }
    let mut directories = BTreeSet::new();
    for spelling in &spellings {
        let ends = spelling.match_indices('/').map(|(at, _)| at);
        let above = ends.chain([spelling.len()]).map(|end| &spelling[..end]);
        directories.extend(above.take_while(|directory| !marks::has_any(directory)));
    }
    for directory in directories {
        let file = Marked::new([directory.trim_end_matches('/'), "/", FILE_NAME].concat());
        let is_pinned = pinned_projects.iter().any(|it| it == file.as_str());
        if is_pinned || !matches!(links.node(&file), Node::Unseen) {
            roots.insert(links.resolve(&Place::exact(&format!("{directory}/")).path));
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
