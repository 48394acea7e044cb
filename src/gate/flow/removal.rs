//! Removing files, and the cases of it that only the walk can tell.

use super::recall::clone_key;
use super::state::{Flow, Launch};
use crate::gate::effect::Effect;
use crate::gate::links::Node;
use crate::gate::marks::{self, DEEP, Marked, STAR};
use crate::gate::paths::{self, Place};

/// How many of a directory's entries are looked at for being a repository.
const MOST_CHILDREN: usize = 200;

impl Flow<'_> {
    pub fn delete(&mut self, name: &str, recursive: bool) {
        if name.is_empty() {
            return;
        }
        let mut place = self.place(name);
        // With its final slash, the name of a link means the directory behind it.
        if recursive
            && name.ends_with('/')
            && matches!(self.surroundings.links.node(&place.path), Node::Link(_))
        {
            self.delete(&format!("{name}{STAR}"), true);
            self.delete(&format!("{name}.{STAR}"), true);
        }
        // `find` takes a tree apart file by file.
        let takes_all = recursive || (name.contains(DEEP) && paths::is_everything(place.name()));
        if takes_all {
            place = self.located(&place);
            if let Some(name) = self.unset_before_everything(name) {
                self.record(Effect::DeleteUnderUnset { name });
            }
        }
        if takes_all && self.is_history_of_project(&place) {
            let path = Marked::new(paths::without_everything(&place.path));
            let place = place.with_path(path);
            self.record(Effect::DeleteHistory { place });
        } else if takes_all
            && let Some(place) = self
                .matching(&place)
                .iter()
                .find_map(|it| self.old_repository_in(it))
        {
            self.record(Effect::DeleteHistory { place });
        }
        self.record(Effect::Delete { place, recursive });
    }

    /// `git rm` and `git mv`. Git can bring the files back, so this is no delete, but until then
    /// they are not in their place.
    pub(super) fn take_from_work_tree(
        &mut self,
        call: &Launch,
        names: &[&str],
        target: Option<&str>,
    ) {
        if call.args.has_option(&["--cached", "-n", "--dry-run"]) {
            return;
        }
        let directory = git_directory(call);
        let located = |name: &str| {
            if name.starts_with('/') {
                name.to_owned()
            } else {
                format!("{directory}{name}")
            }
        };
        for name in names {
            // Git expands a quoted wildcard itself.
            self.displace(&marks::with_wildcards(&located(name)));
        }
        if let Some(target) = target {
            self.overwrite(&located(target));
        }
    }

    /// The git commands that put a commit's or a patch's files into the work tree.
    pub(super) fn check_out(&mut self, call: &Launch, args: &[Marked]) {
        let after_dashes = args.iter().map(Marked::as_str).skip_while(|it| *it != "--");
        let paths = match &call.args.operands[..] {
            // `-b` and `-c` have taken the new branch's name.
            ["checkout" | "switch"] | ["stash", "list" | "show" | "drop" | "clear", ..] => return,
            ["reset", ..] if !call.args.has_option(&["--hard", "--merge", "--keep"]) => return,
            ["restore", paths @ ..] if !call.args.has_option(&["--staged"]) => paths.to_vec(),
            [
                "checkout" | "switch" | "reset" | "stash" | "pull" | "merge" | "rebase",
                ..,
            ]
            | ["revert" | "cherry-pick" | "apply" | "am", ..] => after_dashes.skip(1).collect(),
            _ => return,
        };
        self.unpack_by(&format!("{}.", git_directory(call)), &paths, true);
    }

    /// The `X` of `"$X"/*` or of `"$X/$Y"/*`, if nothing has set any of them.
    fn unset_before_everything(&self, path: &str) -> Option<Marked> {
        let directory = paths::without_everything(path);
        // `find` fails on an empty name, where `rm` is handed the root's contents.
        if directory.len() == path.len() || path.contains(DEEP) {
            return None;
        }
        let unset = |part| {
            self.inherited_name(part)
                .filter(|name| !self.may_be_set(name))
        };
        let names: Option<Vec<_>> = directory.split('/').map(unset).collect();
        names?.into_iter().next()
    }

    fn may_be_set(&self, name: &Marked) -> bool {
        let mut inherited = self.surroundings.environment.iter();
        self.shell.hides_variables
            || self.known.tested.contains(name)
            || inherited.any(|(variable, value)| *name == **variable && !value.is_empty())
            || self.note_of_variable(name).is_some()
    }

    pub(super) fn note_clone(&mut self, operands: &[&str]) {
        let directory = match operands {
            [source] => paths::file_name(source).trim_end_matches(".git"),
            [_, directory, ..] => directory,
            [] => return,
        };
        self.known.clones.push(self.place(directory));
    }

    /// What a last name such as `shop*` stands for on the disk. Any other place stands for itself.
    fn matching(&self, place: &Place) -> Vec<Place> {
        let whole = paths::without_everything(&place.path);
        let (parent, pattern) = whole.rsplit_once('/').unwrap_or_default();
        let is_pattern = pattern.contains(marks::is_wildcard)
            && !marks::has_unknown(pattern)
            && !marks::has_any(parent);
        let Some(disk) = self.surroundings.links.disk().filter(|_| is_pattern) else {
            return vec![place.clone()];
        };
        let names = disk
            .names_in(parent)
            .into_iter()
            .map(|it| Marked::from_raw(&it));
        let fitting = names
            .filter(|name| paths::names(pattern, name))
            .take(MOST_CHILDREN);
        Vec::from_iter(
            fitting.map(|name| place.with_path(Marked::new(format!("{parent}/{}", name.as_str())))),
        )
    }

    /// The repository from before the conversation that a directory is, is the `.git` of, or holds
    /// directly. One inside the project is among the project's files, which undo keeps.
    fn old_repository_in(&self, place: &Place) -> Option<Place> {
        let (links, whole) = (
            &self.surroundings.links,
            paths::without_everything(&place.path),
        );
        let directory = whole.strip_suffix("/.git").unwrap_or(whole);
        let is_link =
            whole.len() == place.path.len() && matches!(links.node(&place.path), Node::Link(_));
        let start = &self.known.start;
        let is_guess = place.guessed && paths::is_inside(directory, start);
        let is_scratch = paths::is_temporary(directory)
            && paths::below(start, directory).is_none()
            && !paths::is_inside(directory, &self.surroundings.home);
        let disk = links
            .disk()
            .filter(|_| !self.is_elsewhere && !marks::has_any(directory))?;
        let has_history = |it: &str| links.is_directory(&format!("{it}/.git/objects"));
        let is_project = |it: &str| {
            it.len() > self.surroundings.home.len()
                && paths::below(start, it).is_some()
                && has_history(it)
        };
        let is_nested = || {
            directory
                .match_indices('/')
                .any(|(at, _)| is_project(&directory[..at]))
        };
        let is_cache = |name: &str| [".cache", "cache", "caches"].contains(&&*name.to_lowercase());
        if is_link
            || is_guess
            || is_scratch
            || !links.is_directory(directory)
            || paths::steps(directory).any(is_cache)
            || is_nested()
        {
            return None;
        }
        let is_old = |path: &String| {
            let marker = self.surroundings.start_marker.as_ref();
            has_history(path)
                && !marker.is_some_and(|marker| disk.is_newer(&format!("{path}/.git"), marker))
                && !self.is_clone(path)
        };
        let inside = (whole == directory)
            .then(|| disk.names_in(directory))
            .into_iter()
            .flatten();
        let inside = inside
            .take(MOST_CHILDREN)
            .map(|name| format!("{directory}/{}", Marked::from_raw(&name).as_str()));
        let found = [directory.to_owned()]
            .into_iter()
            .chain(inside)
            .find(is_old)?;
        Some(Place::exact(if whole == directory {
            &found
        } else {
            whole
        }))
    }

    fn is_clone(&self, repository: &str) -> bool {
        self.known.clones.iter().any(|it| it.path == *repository)
            || self.note(&clone_key(repository)).is_some()
    }

    fn is_history_of_project(&self, place: &Place) -> bool {
        let Some(repository) = paths::without_everything(&place.path).strip_suffix("/.git") else {
            return false;
        };
        let mut projects = self.known.projects.iter();
        projects.any(|project| paths::below(project, repository).is_some())
            && !self.is_clone(repository)
            // The shell may have gone into a clone, if its directory is only guessed.
            && !(place.guessed && self.note(&clone_key("")).is_some())
    }
}

/// Where git's `-C` options lead, with a final `/`. Empty without one.
pub(super) fn git_directory(call: &Launch) -> String {
    let steps = call.args.values_of("-C");
    steps.map(|step| format!("{step}/")).collect()
}
