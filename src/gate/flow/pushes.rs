//! What a push sends: the commits that no remote has, and what the same call commits.

use super::holdings::{excludes, is_fixture};
use super::state::{Flow, Launch};
use crate::gate::effect::Effect;
use crate::gate::links::Contents;
use crate::gate::marks::{self, Marked};
use crate::gate::paths::{self, Place};
use crate::gate::secrets;
use crate::sys::git::Untracked;

/// Of what one call commits and pushes, no more files are read.
const MOST_COMMITTED: usize = 2_000;

/// What a call has had git add, before it pushes.
#[derive(Default)]
pub struct Staging {
    /// Each with the untracked files that it takes along.
    added: Vec<(Place, Untracked)>,
    has_committed: bool,
    /// It has made the repository, so git cannot be asked about it yet.
    is_new: bool,
    /// It has made a branch or a tag, which starts at `HEAD`.
    has_new_name: bool,
}

impl Flow<'_> {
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
            ["init", ..] => staging.is_new = true,
            ["branch" | "checkout" | "switch" | "tag", ..] => staging.has_new_name = true,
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
                self.push(&directory, revisions_of(call, names))
            }
            _ => {}
        }
    }

    /// `gh repo create --push` and its kin.
    pub(super) fn push_by_other_program(&mut self, program: &str, args: &[Marked]) {
        if ["gh", "glab"].contains(&program) && args.iter().any(|it| it == "--push") {
            self.push(&self.located(&self.place(".")), Vec::new());
        }
    }

    fn push(&mut self, directory: &Place, mut revisions: Vec<&str>) {
        revisions
            .extend((revisions.is_empty() || self.known.staging.has_new_name).then_some("HEAD"));
        let disk = self
            .surroundings
            .links
            .disk()
            .filter(|_| !marks::has_any(&directory.path));
        let outgoing = disk
            .map(|disk| disk.outgoing(&directory.path, &revisions))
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
        // A key among tests is most often made up, so the person is asked.
        let fixtures =
            Vec::from_iter(secret.extract_if(.., |path| is_fixture(path, &directory.path)));
        let has_token = |path: &&String| {
            !self
                .secret_paths
                .holds(&Place::exact(&Marked::from_raw(path)), false)
        };
        let doubtful = fixtures
            .iter()
            .find(has_token)
            .map(|path| Place::exact(&Marked::from_raw(path)));
        let sent = self.marks_of(secret);
        if sent.is_empty() && (is_cut || doubtful.is_some()) {
            let what = self.shown_path(doubtful.as_ref().unwrap_or(directory));
            let (via, is_fixture) = (Marked::new("git push"), doubtful.is_some());
            self.record(Effect::SendDoubtful {
                via,
                what,
                is_fixture,
            });
        }
        self.send("git push", "", &(sent + &written));
    }

    /// The lines of a directory's `.gitignore`, also those that this call has written.
    fn ignore_patterns(&self, directory: &Place) -> Vec<String> {
        let path = directory.join(".gitignore").path;
        let mut text = self
            .known
            .files
            .get(&path)
            .map(|it| it.to_string())
            .unwrap_or_default();
        if let Contents::Text(stored) = self.surroundings.links.contents(&path) {
            text.extend(["\n", &stored]);
        }
        let lines = text.split(|c: char| c == '\n' || marks::is_unknown(c));
        Vec::from_iter(lines.map(|line| line.trim().to_owned()))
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
        let ignored = self.ignore_patterns(directory);
        let is_ignored = |path: &str| {
            let inside = paths::below(path, &directory.path).unwrap_or(path);
            ignored.iter().any(|pattern| excludes(pattern, inside))
        };
        let added = &self.known.staging.added;
        let is_added = |path: &str, least: Untracked| {
            let parts = paths::components(path);
            added.iter().any(|(place, untracked)| {
                let pattern = paths::Pattern::of(place.path.clone());
                *untracked >= least && (&place.path == "/" || pattern.is_reached_by(&parts, false))
            })
        };
        let mut files = list(None);
        if self.known.staging.is_new
            && !self
                .surroundings
                .links
                .is_directory(&directory.join(".git").path)
        {
            let found = disk.map(|disk| disk.search(&directory.path, &|_| true, &is_ignored));
            files = found.map_or_else(Vec::new, |found| found.unwrap_or_else(|part| part));
            files.retain(|path| is_added(path, Untracked::NotIgnored));
        }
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

/// `names` are the remote and what is pushed to it.
fn revisions_of<'a>(call: &Launch, names: &[&'a str]) -> Vec<&'a str> {
    let sources = names
        .iter()
        .skip(1)
        .filter_map(|it| it.trim_start_matches('+').split(':').next());
    let mut revisions =
        Vec::from_iter(sources.map(|it| if marks::has_any(it) { "HEAD" } else { it }));
    let has = |options: &[&str]| call.args.has_option(options);
    revisions.extend(has(&["--all", "--mirror", "--branches"]).then_some("--branches"));
    revisions.extend(has(&["--tags", "--mirror"]).then_some("--tags"));
    revisions
}
