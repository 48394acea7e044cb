//! What a directory holds, where that leaves the machine.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::Opt;
use crate::gate::links::Contents;
use crate::gate::marks::{self, Marked};
use crate::gate::paths::{self, Place};
use crate::gate::{secrets, throwaway};
use crate::sensitive::is_secret_name;

/// A reason names no more files than these.
const MOST_NAMED: usize = 3;
/// A bundler hands variables that start so to every browser.
const PUBLIC_PREFIXES: [&str; 5] = [
    "VITE_",
    "NEXT_PUBLIC_",
    "REACT_APP_",
    "PUBLIC_",
    "EXPO_PUBLIC_",
];
const IGNORING: [&str; 3] = [
    "--exclude-vcs-ignores",
    "--exclude-ignore",
    "--exclude-ignore-recursive",
];

impl Flow<'_> {
    /// Whether a file holds a secret, given its text if it has one. A name such as `.npmrc` or
    /// `.env.test` is not enough, and in any other file only what is certainly a key counts.
    pub(super) fn is_secret(&self, path: &str, text: Option<&str>) -> bool {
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
                let value = value.trim_matches([' ', '"', '\'', '\r']);
                let is_opaque = value.len() >= 8
                    && !value.contains(['/', ' '])
                    && value.contains(|c: char| c.is_ascii_digit())
                    && value.contains(char::is_alphabetic);
                !value.is_empty()
                    && !value.contains('$')
                    && !name.starts_with('#')
                    && !PUBLIC_PREFIXES
                        .iter()
                        .any(|prefix| name.starts_with(prefix))
                    && (is_secret_name(name) || (is_opaque && paths::file_name(path) == ".env"))
            })
        };
        text.is_none_or(|text| !detector.find(text).is_empty() || text.lines().any(sets_a_secret))
    }

    pub(super) fn file_is_secret(&self, path: &str) -> bool {
        match self.surroundings.links.contents(&Marked::from_raw(path)) {
            Contents::Text(text) => self.is_secret(path, Some(&text)),
            Contents::Binary | Contents::TooLarge => self.is_secret(path, None),
            Contents::Missing | Contents::Unreadable => false,
        }
    }

    pub(super) fn marks_of(&mut self, secret_files: impl IntoIterator<Item = String>) -> Marked {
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
        let origins = || self.known.origins.in_text(&content);
        let is_listed = call.is_some_and(|call| call.args.has_option(&["--files-from"]));
        let directories = origins().filter_map(|origin| match origin {
            Origin::File {
                place,
                recursive: true,
            } => Some(self.located(place)),
            _ => None,
        });
        // An archive or a copy has what it was given, and not all of the directory.
        let is_searched = |place: &Place| {
            origins().any(|it| matches!(it, Origin::Searched(path) if *path == place.path))
        };
        let directories = Vec::from_iter(directories.filter(|it| !is_listed && !is_searched(it)));
        let mut found = Marked::default();
        for place in directories {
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
            named.retain(|path| !is_fixture(path, directory) && self.file_is_secret(path));
            if named.is_empty() && is_cut {
                found += &self.text_from(Origin::Unsearched(
                    self.shown_path(&Place::exact(directory)),
                ));
            }
            found += &self.marks_of(named);
            found += &self.text_from(Origin::Searched(place.path.clone()));
        }
        content + &found
    }
}

/// Projects keep made-up keys and env files for their tests.
pub(super) fn is_fixture(path: &str, project: &str) -> bool {
    paths::below(path, project).is_some_and(throwaway::is_test_file)
}

/// Whether a pattern of tar's, zip's or rsync's leaves out a path, which is relative.
pub(super) fn excludes(pattern: &str, path: &str) -> bool {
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
