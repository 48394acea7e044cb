//! `make`, `just` and the package managers: what their recipes run is walked like a script.

use super::state::Flow;
use crate::gate::args::Args;
use crate::gate::links::Node;
use crate::gate::marks::{Marked, NOTHING};
use crate::gate::recipes::{self, Step};

#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "-C", "--directory", "-f", "--file", "--makefile", "--justfile", "--prefix", "--cwd", "--dir",
    "-I", "-o", "-W", "--filter", "--workspace",
];
const INERT: &[&str] = &[
    "-n",
    "--dry-run",
    "--just-print",
    "--list",
    "--show",
    "--help",
    "--version",
];
/// How far above the shell's directory `just` and the package managers look for their file.
const MOST_LEVELS: usize = 6;

impl Flow<'_> {
    /// Does nothing for any other program.
    pub(super) fn run_recipes(&mut self, program: &str, args: &[Marked]) {
        type Reader = for<'a> fn(&'a str, &[&'a str]) -> Vec<Step>;
        let (names, read): (&[&str], Reader) = match program {
            "make" | "gmake" => (
                &["GNUmakefile", "makefile", "Makefile"],
                recipes::of_makefile,
            ),
            "just" => (&["justfile", "Justfile", ".justfile"], recipes::of_justfile),
            "npm" | "pnpm" | "yarn" | "bun" => (&["package.json"], recipes::of_package),
            _ => return,
        };
        let args = Args::parse(args.iter().map(Marked::as_str), WITH_VALUE);
        let value_of = |options: &[&str]| options.iter().find_map(|it| args.values_of(it).last());
        let words = match (names, &args.operands[..]) {
            _ if args.has_option(INERT) => return,
            (["package.json"], ["run" | "run-script", words @ ..]) => words,
            (["package.json"], [first, ..])
                if program == "npm" && !["test", "start", "stop", "restart"].contains(first) =>
            {
                return;
            }
            // As in `make -j 4`.
            (_, [jobs, words @ ..]) if jobs.parse::<u32>().is_ok() => words,
            (_, words) => words,
        };
        self.in_subshell(|flow| {
            if let Some(directory) = value_of(&["-C", "--directory", "--prefix", "--cwd", "--dir"])
            {
                flow.change_directory(directory);
            }
            let named =
                value_of(&["-f", "--file", "--makefile", "--justfile"]).filter(|_| names.len() > 1);
            let levels = if program.ends_with("make") {
                1
            } else {
                MOST_LEVELS
            };
            let usual =
                (0..levels).flat_map(|up| names.iter().map(move |name| ("../".repeat(up), *name)));
            let is_there = |(up, name): &(String, &str)| {
                let place = flow.place(&format!("{up}{name}"));
                flow.known.files.contains_key(&place.path)
                    || !matches!(
                        flow.surroundings.links.node(&flow.located(&place).path),
                        Node::Unseen
                    )
            };
            if let Some((up, name)) = named
                .map(|it| (String::new(), it))
                .or_else(|| { usual }.find(is_there))
            {
                if !up.is_empty() {
                    flow.change_directory(&up);
                }
                flow.run_steps(program, name, words, read);
            }
            Marked::default()
        });
    }

    fn run_steps(
        &mut self,
        via: &str,
        file: &str,
        words: &[&str],
        read: for<'a> fn(&'a str, &[&'a str]) -> Vec<Step>,
    ) {
        let walk = |flow: &mut Self, source: &Marked| {
            for (command, range) in read(source, words) {
                let count = flow.effect_count();
                flow.run_shell(via, &Marked::new(command), &NOTHING);
                flow.place_effects(count, range);
            }
            Marked::unknown()
        };
        let source = self.read(file, &NOTHING, false);
        match self.file_in(&source) {
            Some(place) => self.run_file(&place, &format!("\n{}", words.join(" ")), walk),
            // This same call has written it.
            None => self.deeper(|flow| walk(flow, &source)),
        };
    }
}
