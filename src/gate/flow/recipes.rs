//! `make`, `just` and the package managers: what their recipes run is walked like a script.

use super::state::Flow;
use crate::gate::args::Args;
use crate::gate::links::Node;
use crate::gate::marks::{Marked, NOTHING};
use crate::gate::{paths, recipes};

#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "-C", "--directory", "-f", "--file", "--makefile", "--justfile", "--prefix", "--cwd", "--dir",
    "-I", "-o", "-W", "--filter", "-F", "--workspace",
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

/// Where a monorepo keeps a package that a command names.
const WORKSPACES: [&str; 4] = ["", "apps/", "packages/", "services/"];

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Make,
    Just,
    Package,
}

impl Runner {
    fn files(self) -> &'static [&'static str] {
        match self {
            Runner::Make => &["GNUmakefile", "makefile", "Makefile"],
            Runner::Just => &["justfile", "Justfile", ".justfile"],
            Runner::Package => &["package.json"],
        }
    }
}

impl Flow<'_> {
    /// Does nothing for any other program.
    pub(super) fn run_recipes(&mut self, program: &str, args: &[Marked]) {
        let runner = match program {
            "make" | "gmake" => Runner::Make,
            "just" => Runner::Just,
            "npm" | "pnpm" | "yarn" | "bun" | "run-s" | "run-p" | "npm-run-all" => Runner::Package,
            "node" if args.first().is_some_and(|it| it == "--run") => Runner::Package,
            _ => return,
        };
        let mut with_value = WITH_VALUE.to_vec();
        with_value.extend((program == "npm").then_some("-w"));
        let args = Args::parse(args.iter().map(Marked::as_str), &with_value);
        let value_of = |options: &[&str]| options.iter().find_map(|it| args.values_of(it).last());
        let (workspace, operands) = match &args.operands[..] {
            ["workspace", name, rest @ ..] if program == "yarn" => (Some(*name), rest),
            operands => (value_of(&["--filter", "-F", "--workspace", "-w"]), operands),
        };
        let words = match operands {
            _ if args.has_option(INERT) => return,
            ["run" | "run-script", words @ ..] if runner == Runner::Package => words,
            [first, ..]
                if program == "npm" && !["test", "start", "stop", "restart"].contains(first) =>
            {
                return;
            }
            // As in `make -j 4`.
            [jobs, words @ ..] if jobs.parse::<u32>().is_ok() => words,
            words => words,
        };
        let runs_several = program.contains("run-");
        let named = value_of(&["-f", "--file", "--makefile", "--justfile"])
            .filter(|_| runner != Runner::Package);
        self.in_subshell(|flow| {
            if let Some(directory) = value_of(&["-C", "--directory", "--prefix", "--cwd", "--dir"])
            {
                flow.change_directory(directory);
            }
            let found = named.map(|name| (String::new(), name));
            if let Some((directory, file)) = found.or_else(|| flow.file_of(runner, workspace)) {
                if !directory.is_empty() {
                    flow.change_directory(&directory);
                }
                match runs_several {
                    true => words
                        .chunks(1)
                        .for_each(|one| flow.run_steps(program, runner, file, one)),
                    false => flow.run_steps(program, runner, file, words),
                }
            }
            Marked::default()
        });
    }

    /// The way to the directory that has the runner's file, and that file's name.
    fn file_of(&self, runner: Runner, workspace: Option<&str>) -> Option<(String, &'static str)> {
        let levels = if runner == Runner::Make {
            1
        } else {
            MOST_LEVELS
        };
        let directories = match workspace.filter(|_| runner == Runner::Package) {
            // Of `@shop/api`, only the last name is a directory's.
            Some(name) if name.starts_with('@') => WORKSPACES
                .map(|it| format!("{it}{}/", paths::file_name(name)))
                .to_vec(),
            Some(name) => WORKSPACES.map(|it| format!("{it}{name}/")).to_vec(),
            None => Vec::from_iter((0..levels).map(|up| "../".repeat(up))),
        };
        let mut candidates = directories
            .iter()
            .flat_map(|it| runner.files().iter().map(move |name| (it.clone(), *name)));
        candidates.find(|(directory, name)| self.is_there(&format!("{directory}{name}")))
    }

    fn is_there(&self, name: &str) -> bool {
        let place = self.place(name);
        self.known.files.contains_key(&place.path)
            || !matches!(
                self.surroundings.links.node(&self.located(&place).path),
                Node::Unseen
            )
    }

    fn run_steps(&mut self, via: &str, runner: Runner, file: &str, words: &[&str]) {
        let walk = |flow: &mut Self, source: &Marked| {
            let steps = match runner {
                Runner::Make => recipes::of_makefile(source, words, |target| flow.is_there(target)),
                Runner::Just => recipes::of_justfile(source, words),
                Runner::Package => recipes::of_package(source, words),
            };
            for (command, range) in steps {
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
