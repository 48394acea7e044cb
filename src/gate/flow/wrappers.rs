//! Programs that the catalogue does not know, and those that run a command somewhere else.

use super::interpreters::interpreter_by_ending;
use super::launch::owned;
use super::removal::git_directory;
use super::state::{Flow, Launch};
use crate::catalogue::{Opt, programs};
use crate::gate::addresses;
use crate::gate::args::Args;
use crate::gate::effect::{Effect, Run};
use crate::gate::marks::{self, Marked};
use crate::gate::paths::{self, Place};

/// How far into its arguments a wrapper's command may start.
const FURTHEST_COMMAND: usize = 12;
#[rustfmt::skip]
const RUN_WORDS: &[&str] = &[
    "exec", "run", "x", "dlx", "proxy", "with", "wrap", "do", "shell", "env", "launch", "execute",
];
const TEXT_OPTIONS: &[&str] = &[
    "--run",
    "--command",
    "--cmd",
    "--exec",
    "-c",
    "-x",
    "--",
    "run",
];
#[rustfmt::skip]
const CONTAINER_OPTIONS: &[&str] = &[
    "-e", "--env", "--env-file", "-u", "--user", "-w", "--workdir", "-v", "--volume", "-p",
    "--publish", "--name", "--network", "--net", "--entrypoint", "--index", "--platform", "--link",
    "--mount", "-c", "--container", "-n", "--namespace", "--image",
];

impl Flow<'_> {
    /// An unknown program is taken for a wrapper if a known command follows, as in `foo -- rm x`.
    pub(super) fn unknown_program(
        &mut self,
        name: &str,
        args: &[Marked],
        stdin: &Marked,
    ) -> Marked {
        if args.is_empty()
            || programs::named(name).is_some_and(|entry| entry.wraps_nothing)
            || self.surroundings.host_run_by(name).is_some()
        {
            return self.derived(stdin);
        }
        for (at, word) in args.iter().enumerate().take(FURTHEST_COMMAND) {
            let before = &args[..at];
            if matches!(word.as_str(), "--help" | "--dry-run") {
                break;
            }
            let previous = before.last().map_or("", Marked::as_str);
            if TEXT_OPTIONS.contains(&previous)
                && let Some((program, _)) = word.split_once(' ')
                && (self.is_command(program, &[], true) || program == "cd")
            {
                return self.run_shell(name, word, stdin);
            }
            let is_script = interpreter_by_ending(word).is_some()
                && (previous == "--" || RUN_WORDS.contains(&previous));
            if is_script
                || (previous == "--" && programs::named(word).is_some())
                || leads_to_command(before)
                    && self.is_command(word, &args[at + 1..], previous == "--")
            {
                return self.deeper(|flow| flow.in_subshell(|flow| flow.run(&args[at..], stdin)));
            }
        }
        self.derived(stdin)
    }

    /// `is_expected` where nothing but a command would stand, so that an everyday word is one too.
    fn is_command(&self, word: &str, args: &[Marked], is_expected: bool) -> bool {
        let parent = word.rsplit('/').nth(1);
        if parent.is_some_and(|parent| !parent.ends_with("bin")) {
            return false;
        }
        let name = paths::file_name(word);
        let mut denied = self.policy.deny.iter();
        let entry = programs::named(name);
        (is_expected || !entry.is_some_and(|entry| entry.is_everyday_word))
            && (programs::usage(name, args).is_some()
                || entry.is_some_and(|entry| entry.program.is_judged())
                || name == "iris-setup"
                || self.surroundings.host_run_by(name).is_some()
                || denied.any(|rule| paths::file_name(&rule.program) == name))
    }

    /// `docker exec`, `kubectl exec` and their kin.
    pub(super) fn container(&mut self, name: &str, args: &[Marked], stdin: &Marked) -> Marked {
        let mut words = args.iter().map(Marked::as_str);
        if let Some(verb) = words.find(|word| matches!(*word, "exec" | "run")) {
            // A new container holds nothing, unless something is mounted into it.
            let mounts = |word: &Marked| {
                word.starts_with("-v")
                    || word.starts_with("--volume")
                    || word.starts_with("--mount")
            };
            let has_data = verb == "exec"
                || args.iter().any(mounts)
                || name.contains("compose")
                || &args[0] == "compose";
            let operands = Args::parse_leading(words, CONTAINER_OPTIONS).operands;
            let start = operands.iter().position(|word| *word == "--").unwrap_or(0);
            let command = owned(operands.get(start + 1..).unwrap_or_default());
            self.run_elsewhere(name, has_data, |flow| flow.run(&command, stdin));
        }
        self.derived(stdin)
    }

    /// Walks what runs in a container or on another machine. Its files and its network are not
    /// ours, so only the programs that start there count and, if it `has_data`, what they wipe.
    pub(super) fn run_elsewhere(
        &mut self,
        via: &str,
        has_data: bool,
        walk: impl FnOnce(&mut Self) -> Marked,
    ) {
        let effects = std::mem::take(&mut self.effects);
        let files = std::mem::take(&mut self.known.files);
        let was_elsewhere = std::mem::replace(&mut self.is_elsewhere, true);
        self.deeper(|flow| {
            flow.in_subshell(|flow| {
                flow.shell.cwd = Place::exact(&Marked::unknown());
                walk(flow)
            })
        });
        (self.known.files, self.is_elsewhere) = (files, was_elsewhere);
        for mut located in std::mem::replace(&mut self.effects, effects) {
            let via = Marked::new(via);
            located.effect = match located.effect {
                Effect::Run(run) => Effect::Run(Run {
                    is_elsewhere: true,
                    ..run
                }),
                Effect::Delete {
                    place,
                    recursive: true,
                } if has_data => Effect::DeleteElsewhere { via, place },
                Effect::Change { place, .. } if has_data && place.path.starts_with("/dev/") => {
                    Effect::DeleteElsewhere { via, place }
                }
                kept @ (Effect::DropData { .. }
                | Effect::DeleteElsewhere { .. }
                | Effect::Request { .. }
                | Effect::ReplaceCrontab) => kept,
                _ => continue,
            };
            self.effects.push(located);
        }
    }

    /// What the walk needs to know of git. Its rule knows the rest.
    pub(super) fn git(&mut self, call: &Launch, args: &[Marked]) -> Marked {
        let operands = &call.args.operands[..];
        if let Some("clone" | "push" | "pull" | "fetch" | "ls-remote" | "remote") =
            call.first_operand()
        {
            for url in operands.iter().filter(|operand| operand.contains("://")) {
                self.send_url(call.name, url);
            }
        }
        if !self.is_elsewhere {
            self.follow_commits(call, &format!("{}.", git_directory(call)));
        }
        match operands {
            ["rev-parse"] if call.args.has_option(&["--show-toplevel"]) => {
                let project = self.surroundings.project.as_deref().map(Marked::from_raw);
                let around =
                    project.filter(|project| paths::is_inside(&self.shell.cwd.path, project));
                return around
                    .unwrap_or_else(|| self.working_directory())
                    .with('\n');
            }
            ["clone", rest @ ..] => self.note_clone(rest),
            ["rm", removed @ ..] => self.take_from_work_tree(call, removed, None),
            ["mv", moved @ .., target] => self.take_from_work_tree(call, moved, Some(target)),
            ["submodule", "foreach", program, ..] => {
                let words = args.iter().map(Marked::as_str);
                let words = words.skip_while(|word| *word != "foreach");
                let command: Vec<_> = words.skip_while(|word| word != program).collect();
                return self.run_shell(call.name, &Marked::new(command.join(" ")), call.stdin);
            }
            _ => self.check_out(call, args),
        }
        self.derived(call.stdin)
    }

    /// A web server hands out all that is in its directory, or in its `usual` one.
    pub(super) fn serve(&mut self, call: &Launch, usual: Option<&str>) -> Marked {
        let is_port = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        let operands = call.args.operands.iter().copied();
        let mut directories = Vec::from_iter(call.args.values(Opt::Chdir));
        directories.extend(operands.filter(|word| !is_port(word)));
        if directories.is_empty() {
            directories.extend(usual);
        }
        let mut values = call.args.values(Opt::Value);
        let is_local = values.any(|it| {
            it != "0.0.0.0" && it != "::" && addresses::is_loopback(addresses::host_of(it))
        });
        for directory in directories {
            self.serve_directory(call.name, directory.trim_start_matches("file://"), is_local);
        }
        Marked::unknown()
    }

    /// One that `is_local` listens on this machine alone.
    pub(super) fn serve_directory(&mut self, via: &str, directory: &str, is_local: bool) {
        let mut content = self.read(directory, &marks::NOTHING, true);
        if !is_local {
            content = self.with_holdings(content, None);
        }
        self.send(via, "", &content);
    }

    /// Text for `cmd.exe` or PowerShell, as WSL starts them: only removals are followed.
    pub(super) fn windows_text(&mut self, text: &str) {
        for statement in text.split([';', '&', '|', '\n']) {
            let statement = statement.replace('\\', "/");
            let words = shlex::split(&statement).unwrap_or_default();
            let is = |word: &String, names: &[&str]| names.contains(&&*word.to_ascii_lowercase());
            let removers = ["rd", "rmdir", "del", "remove-item", "ri", "rm"];
            if !words.first().is_some_and(|word| is(word, &removers))
                || words.iter().any(|word| is(word, &["-whatif"]))
            {
                continue;
            }
            let recursive = words.iter().any(|word| is(word, &["/s", "-recurse", "-r"]));
            for word in &words {
                if let Some((drive, path)) =
                    word.split_once(':').filter(|(drive, _)| drive.len() == 1)
                {
                    let path = marks::with_wildcards(path);
                    let drive = drive.to_ascii_lowercase();
                    self.delete(&format!("/mnt/{drive}/{path}"), recursive);
                }
            }
        }
    }
}

/// Whether a command may follow these: options and their values, or anything up to a word such as
/// `exec` and a name after that, or `--`.
fn leads_to_command(before: &[Marked]) -> bool {
    let is_plain = |at: &usize| {
        let is_value = *at > 0 && before[at - 1].starts_with('-') && !before[at - 1].contains('=');
        !is_value && !before[*at].starts_with('-') && !before[*at].contains('=')
    };
    let plain: Vec<_> = (0..before.len())
        .filter(is_plain)
        .map(|at| before[at].as_str())
        .collect();
    let starts_with_option = before.first().is_some_and(|first| first.starts_with('-'));
    let mut last_two = plain.iter().rev().take(2);
    plain.is_empty()
        || (starts_with_option && plain.iter().all(|word| word.starts_with('/')))
        || last_two.any(|word| RUN_WORDS.contains(word))
        || matches!(
            before.last().map(Marked::as_str),
            Some("--" | "-c" | "--command")
        )
}
