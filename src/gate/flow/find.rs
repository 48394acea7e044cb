//! `find`: what it finds is written as paths with wildcards.

use super::state::Flow;
use crate::gate::marks::{self, DEEP, Marked, STAR, UNKNOWN};
use crate::gate::paths;

const NAME_TESTS: &[&str] = &["-name", "-iname", "-path", "-ipath", "-wholename"];
/// Tests that pick out some files, which ones the gate cannot know.
#[rustfmt::skip]
const NARROWING_TESTS: &[&str] = &[
    "-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer", "-newermt", "-anewer",
    "-cnewer", "-size", "-empty", "-regex", "-iregex", "-lname", "-inum", "-samefile", "-links",
    "-perm", "-nouser", "-nogroup", "-xtype",
];
const RUNS_COMMAND: &[&str] = &["-exec", "-execdir", "-ok", "-okdir"];

#[derive(Default)]
struct Selection {
    names: Vec<String>,
    narrowed: bool,
    /// From `-maxdepth`.
    depth: Option<usize>,
}

impl Selection {
    fn paths(&self, roots: &[&str]) -> Vec<Marked> {
        let everything = [if self.narrowed { UNKNOWN } else { STAR }.to_string()];
        let names = if self.names.is_empty() {
            &everything[..]
        } else {
            &self.names
        };
        let path = |root: &str, name: &str| match self.depth {
            Some(0) => root.to_owned(),
            // To `find`, a leading `*` matches hidden files too, which no shell's wildcard can say.
            Some(1) if !name.starts_with(marks::is_wildcard) => format!("{root}/{name}"),
            _ if self.narrowed && paths::is_everything(name) => format!("{root}/{DEEP}/{UNKNOWN}"),
            _ => format!("{root}/{DEEP}/{name}"),
        };
        roots
            .iter()
            .flat_map(|root| names.iter().map(move |name| Marked::new(path(root, name))))
            .take(1_024)
            .collect()
    }
}

impl Flow<'_> {
    pub(super) fn find(&mut self, args: &[Marked]) -> Marked {
        let mut words = args
            .iter()
            .map(Marked::as_str)
            .skip_while(|word| matches!(*word, "-H" | "-L" | "-P" | "-E" | "-x" | "--"))
            .peekable();
        let mut roots: Vec<_> =
            std::iter::from_fn(|| words.next_if(|word| !word.starts_with(['-', '(', '!'])))
                .collect();
        if roots.is_empty() {
            roots.push(".");
        }
        let mut selection = Selection::default();
        let mut negated = false;
        let mut output: Option<Marked> = None;
        while let Some(word) = words.next() {
            match word {
                "-maxdepth" => selection.depth = words.next().and_then(|depth| depth.parse().ok()),
                "-type" => {
                    selection.narrowed |=
                        words.next().is_some_and(|kind| !kind.contains(['f', 'd'])) && !negated
                }
                "-prune" if matches!(words.peek(), Some(&("-o" | "-or"))) => {
                    selection.names.clear()
                }
                "-delete" => selection
                    .paths(&roots)
                    .iter()
                    .for_each(|path| self.delete(path, false)),
                "-fprint" | "-fprintf" | "-fprint0" | "-fls" => {
                    self.overwrite(words.next().unwrap_or_default())
                }
                _ if NAME_TESTS.contains(&word) => {
                    let name = paths::file_name(words.next().unwrap_or_default());
                    let name = marks::with_wildcards(name).into_owned();
                    if !negated {
                        selection.narrowed |= word.contains("path") && paths::is_everything(&name);
                        selection.names.push(name);
                    }
                }
                _ if NARROWING_TESTS.contains(&word) => selection.narrowed = true,
                _ if RUNS_COMMAND.contains(&word) => {
                    let command = words
                        .by_ref()
                        .take_while(|word| !matches!(*word, ";" | "+"));
                    let command = Vec::from_iter(command);
                    *output.get_or_insert_default() +=
                        &self.run_for_each(&command, "{}", &selection.paths(&roots));
                    // What a test program lets through is some of the files.
                    selection.narrowed |= matches!(command[..], ["test" | "[" | "grep", ..]);
                }
                _ => {}
            }
            negated = matches!(word, "!" | "-not");
        }
        output.unwrap_or_else(|| Marked::new(selection.paths(&roots).join("\n")).with('\n'))
    }
}
