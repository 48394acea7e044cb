//! What a directory or a push holds, where that leaves the machine.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::Opt;
use crate::gate::effect::Effect;
use crate::gate::links::Contents;
use crate::gate::marks::{self, Marked};
use crate::gate::paths::{self, Place};
use crate::gate::secrets;
use crate::sensitive::is_secret_name;
use crate::sys::git::Untracked;

/// A reason names no more files than these.
const MOST_NAMED: usize = 3;
/// Of what one call commits and pushes, no more files are read.
const MOST_COMMITTED: usize = 2_000;
const IGNORING: [&str; 3] = [
    "--exclude-vcs-ignores",
    "--exclude-ignore",
    "--exclude-ignore-recursive",
];

/// What a call has had git add, before it pushes.
#[derive(Default)]
pub struct Staging {
    /// Each with the untracked files that it takes along.
    added: Vec<(Place, Untracked)>,
    has_committed: bool,
}

impl Flow<'_> {
    /// Whether a file holds a secret, given its text if it has one. A name such as `.npmrc` or
    /// `.env.test` is not enough, and in any other file only what is certainly a key counts.
    fn is_secret(&self, path: &str, text: Option<&str>) -> bool {
        let detector = &self.surroundings.detector;
        if !self
            .secret_paths
            .holds(&Place::exact(&Marked::from_raw(path)), false)
        {
            return text.is_some_and(|text| detector.finds_certain_secret(text));
        }
        let sets_a_secret = |line: &str| {
            line.split_once('=').is_some_and(|(name, value)| {
                let name = name.trim().trim_start_matches("export ");
                !value.trim_matches([' ', '"', '\'']).is_empty()
                    && !value.contains('$')
                    && !name.starts_with('#')
                    && (is_secret_name(name) || paths::file_name(path) == ".env")
            })
        };
        text.is_none_or(|text| !detector.find(text).is_empty() || text.lines().any(sets_a_secret))
    }

    fn file_is_secret(&self, path: &str) -> bool {
        match self.surroundings.links.contents(&Marked::from_raw(path)) {
            Contents::Text(text) => self.is_secret(path, Some(&text)),
            Contents::Binary | Contents::TooLarge => self.is_secret(path, None),
            Contents::Missing | Contents::Unreadable => false,
        }
    }

    fn marks_of(&mut self, secret_files: impl IntoIterator<Item = String>) -> Marked {
        let mark = |path: String| {
            let place = Place::exact(&Marked::from_raw(&path));
            self.secret(&self.shown_path(&place), secrets::form_of(&path))
        };
        secret_files
            .into_iter()
            .take(MOST_NAMED)
            .map(mark)
            .collect()
    }

    /// The patterns that an archiver or a copy is told to leave out.
    fn exclusions(&self, call: &Launch, directory: &Place) -> Vec<String> {
        let mut patterns = Vec::from_iter(call.args.values(Opt::Exclude).map(str::to_owned));
        if call.name == "zip" && !patterns.is_empty() {
            patterns.extend(call.args.operands.iter().skip(2).map(|it| it.to_string()));
        }
        let mut lists = Vec::new();
        for (option, value) in &call.args.options {
            match *option {
                "--exclude-from" | "-X" => lists.push(self.place(value)),
                _ if IGNORING.contains(option) || value.contains(".gitignore") => {
                    lists.push(directory.join(".gitignore"))
                }
                "--filter" | "-f" => patterns.extend(value.strip_prefix("- ").map(str::to_owned)),
                _ => {}
            }
        }
        for list in lists {
            if let Contents::Text(text) =
                self.surroundings.links.contents(&self.located(&list).path)
            {
                patterns.extend(text.lines().map(|line| line.trim().to_owned()));
            }
        }
        patterns
    }

    /// The content, with the secret files in each directory that it was read from.
    pub(super) fn with_holdings(&mut self, content: Marked, call: Option<&Launch>) -> Marked {
        let directories = self
            .known
            .origins
            .in_text(&content)
            .filter_map(|origin| match origin {
                Origin::File {
                    place,
                    recursive: true,
                } => Some(self.located(place)),
                _ => None,
            });
        let mut found = Marked::default();
        for place in Vec::from_iter(directories) {
            let directory = paths::without_everything(&place.path);
            let Some(disk) = self
                .surroundings
                .links
                .disk()
                .filter(|_| !marks::has_any(directory))
            else {
                continue;
            };
            let patterns = call.map_or_else(Vec::new, |call| self.exclusions(call, &place));
            // The shell's `*` leaves out the hidden files.
            let skips_hidden = place.name().starts_with(marks::STAR);
            let is_left_out = |path: &str| {
                let inside = paths::below(path, directory).unwrap_or(path);
                (skips_hidden && inside.starts_with('.'))
                    || patterns.iter().any(|it| excludes(it, inside))
            };
            let is_wanted = |path: &str| {
                self.secret_paths
                    .holds(&Place::exact(&Marked::from_raw(path)), false)
            };
            let (mut named, is_cut) = match disk.search(directory, &is_wanted, &is_left_out) {
                Ok(named) => (named, false),
                Err(named) => (named, true),
            };
            named.retain(|path| self.file_is_secret(path));
            if named.is_empty() && is_cut {
                found += &self.text_from(Origin::Unsearched(
                    self.shown_path(&Place::exact(directory)),
                ));
            }
            found += &self.marks_of(named);
        }
        content + &found
    }

    /// Follows `git add` and `git commit`, and at a push sends what the commits hold.
    pub(super) fn follow_commits(&mut self, call: &Launch, directory: &str) {
        let directory = self.located(&self.place(directory));
        let staging = &mut self.known.staging;
        match call.args.operands[..] {
            ["add" | "stage", ref names @ ..] if !call.args.has_option(&["-n", "--dry-run"]) => {
                let untracked = match () {
                    () if call.args.has_option(&["-u", "--update"]) => Untracked::None,
                    () if call.args.has_option(&["-f", "--force"]) => Untracked::All,
                    () => Untracked::NotIgnored,
                };
                let places = names
                    .iter()
                    .map(|name| directory.join(&marks::with_wildcards(name)));
                staging.added.extend(places.map(|place| (place, untracked)));
                staging
                    .added
                    .extend(names.is_empty().then(|| (Place::exact("/"), untracked)));
            }
            ["commit", ..] => {
                staging.has_committed = true;
                let takes_all = call.args.has_option(&["-a", "--all"]);
                staging
                    .added
                    .extend(takes_all.then(|| (Place::exact("/"), Untracked::None)));
            }
            ["push", ref names @ ..]
                if !call.args.has_option(&["-n", "--dry-run", "-d", "--delete"]) =>
            {
                self.push(call, &directory, names)
            }
            _ => {}
        }
    }

    fn push(&mut self, call: &Launch, directory: &Place, names: &[&str]) {
        let sources = names
            .iter()
            .skip(1)
            .map(|it| it.trim_start_matches('+').split(':').next());
        let mut revisions = Vec::from_iter(
            sources
                .flatten()
                .map(|it| if marks::has_any(it) { "HEAD" } else { it }),
        );
        revisions.extend(
            call.args
                .has_option(&["--all", "--mirror", "--branches"])
                .then_some("--branches"),
        );
        revisions.extend(
            call.args
                .has_option(&["--tags", "--mirror"])
                .then_some("--tags"),
        );
        revisions.extend(revisions.is_empty().then_some("HEAD"));
        let disk = self
            .surroundings
            .links
            .disk()
            .filter(|_| !marks::has_any(&directory.path));
        let remote = names.first().copied();
        let outgoing = disk
            .map(|disk| disk.outgoing(&directory.path, remote, &revisions))
            .unwrap_or_default();
        let secret = outgoing
            .files
            .iter()
            .filter(|(path, text)| self.is_secret(path, text.as_deref()));
        let mut secret = Vec::from_iter(secret.map(|(path, _)| path.clone()));
        let mut is_cut = outgoing.is_cut;
        let mut written = Marked::default();
        if self.known.staging.has_committed {
            let committed = self.committed(directory);
            is_cut |= committed.len() > MOST_COMMITTED;
            for path in committed.into_iter().take(MOST_COMMITTED) {
                match self.known.files.get(path.as_str()) {
                    Some(content) => written += content,
                    None => secret.extend(self.file_is_secret(&path).then_some(path)),
                }
            }
            // What is forced in by its name needs no look at the disk.
            let forced = self
                .known
                .staging
                .added
                .iter()
                .filter(|(_, it)| *it == Untracked::All);
            let forced = forced.filter(|(place, _)| {
                !marks::has_any(&place.path) && self.secret_paths.holds(place, false)
            });
            secret.extend(forced.map(|(place, _)| place.path.to_string()));
        }
        secret.dedup();
        let sent = self.marks_of(secret);
        if sent.is_empty() && is_cut {
            let (via, what) = (Marked::new("git push"), self.shown_path(directory));
            self.record(Effect::SendUnsearched { via, what });
        }
        self.send("git push", "", &(sent + &written));
    }

    /// The files in the commit that this call makes.
    fn committed(&self, directory: &Place) -> Vec<String> {
        let disk = self
            .surroundings
            .links
            .disk()
            .filter(|_| !marks::has_any(&directory.path));
        let list =
            |which| disk.map_or_else(Vec::new, |disk| disk.uncommitted(&directory.path, which));
        let added = &self.known.staging.added;
        let is_added = |path: &str, least: Untracked| {
            let parts = paths::components(path);
            added.iter().any(|(place, untracked)| {
                let pattern = paths::Pattern::of(place.path.clone());
                *untracked >= least && (&place.path == "/" || pattern.is_reached_by(&parts, false))
            })
        };
        let mut files = list(None);
        for untracked in [Untracked::None, Untracked::NotIgnored, Untracked::All] {
            if !added.iter().any(|(_, most)| *most >= untracked) {
                break;
            }
            for path in list(Some(untracked)) {
                let below = disk.map(|disk| disk.search(&path, &|_| true, &|_| false));
                let below = below
                    .into_iter()
                    .flat_map(|found| found.unwrap_or_else(|part| part));
                files.extend(
                    [path]
                        .into_iter()
                        .chain(below)
                        .filter(|it| is_added(it, untracked)),
                );
            }
        }
        // What this call writes is not on the disk yet. Git ignores most env files.
        let written = self.known.files.keys().filter(|path| {
            paths::is_inside(path, &directory.path)
                && is_added(path, Untracked::NotIgnored)
                && !secrets::is_env_file_name(paths::file_name(path))
        });
        files.extend(written.map(|path| path.to_string()));
        files.sort();
        files.dedup();
        files
    }
}

/// Whether a pattern of tar's, zip's or rsync's leaves out a path, which is relative.
fn excludes(pattern: &str, path: &str) -> bool {
    let pattern = pattern
        .trim_start_matches("./")
        .trim_start_matches("**/")
        .trim_matches('/');
    let pattern = marks::with_wildcards(pattern);
    let ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    let dotted = format!("./{path}");
    [path, &dotted]
        .into_iter()
        .chain(ends)
        .any(|end| marks::matches(&pattern, end))
}
