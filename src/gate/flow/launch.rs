//! Starting programs, and those that start others: wrappers and shells.

use std::borrow::{Borrow, Cow};

use super::builtins::is_identifier;
use super::interpreters::interpreter_by_ending;
use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::{Opt, Purpose, programs};
use crate::gate::args::Args;
use crate::gate::effect::{Effect, Form, Run};
use crate::gate::marks::{self, Marked, NOTHING};
use crate::gate::paths;

/// Rules read a program's input only for statements, which are short.
const STDIN_KEPT: usize = 16_384;

impl Flow<'_> {
    fn host_directory(&self, program: &str) -> Option<Marked> {
        let layout = self.surroundings.host_run_by(program)?;
        let variable = |name| self.shell.variables.get(name);
        let directory = match variable(layout.home_variable).filter(|value| !value.is_empty()) {
            Some(value) => layout.directory_at(value),
            None => [variable("HOME")?, layout.directory].join("/"),
        };
        Some(self.shell.cwd.join(&directory).path)
    }

    /// Runs a program, and returns what it prints.
    pub fn run(&mut self, argv: &[Marked], stdin: &Marked) -> Marked {
        let Some((command, args)) = argv.split_first() else {
            return Marked::default();
        };
        let bytes = args.iter().map(|arg| arg.len()).sum();
        if !self.budget.spend(1 + args.len() / 16, bytes) {
            return Marked::default();
        }
        if command.starts_with(marks::is_unknown) && !command.contains('/') {
            self.check_program_text("shell", command);
        }
        let name = &*self.program_name(command);
        let found = programs::usage(name, args);
        let kept = (stdin.len() <= STDIN_KEPT).then(|| stdin.clone());
        self.record(Effect::Run(Run {
            program: Marked::new(name),
            args: args.to_vec(),
            stdin: kept.unwrap_or_default(),
            is_elsewhere: false,
            host_directory: self.host_directory(name),
        }));
        if let Some(script) = self.written_program(command) {
            return self.run_script(name, &script, args, stdin);
        }
        let is_file = command.contains('/') || interpreter_by_ending(name).is_some();
        let is_of_system = command.starts_with("/usr/bin/") || command.starts_with("/bin/");
        if is_file && found.is_none() && !is_of_system {
            let script = self.read(command, &NOTHING, false);
            if self.file_in(&script).is_some() || !marks::has_unknown(&script) {
                let output = self.run_script(name, &script, args, stdin);
                return output + &self.unknown_program(name, args, stdin);
            }
        }
        if let Some(output) = self.builtin(name, args, stdin) {
            return output;
        }
        self.run_recipes(name, args);
        self.push_by_other_program(name, args);
        self.run_sql_files(name, args, stdin);
        let Some((usage, subcommand)) = found else {
            return self.unknown_program(name, args, stdin);
        };
        let call = Launch {
            name,
            usage,
            args: Args::by_usage(usage, &args[subcommand..]),
            stdin,
        };
        if call.args.has(Opt::Inert) {
            return Marked::unknown();
        }
        match usage.purpose {
            Purpose::Wrapper { skip } => {
                self.deeper(|flow| flow.in_subshell(|flow| flow.wrapper(&call, skip)))
            }
            Purpose::BuiltinWrapper => {
                self.deeper(|flow| flow.run(&owned(&call.args.operands), stdin))
            }
            Purpose::ShellText => self.shell_text(&call, &call.args.operands),
            Purpose::ShellByOption => self.shell_text(&call, &[]),
            Purpose::Shell => self.shell_program(&call),
            Purpose::Interpreter => self.interpreter(&call),
            Purpose::Xargs => self.deeper(|flow| flow.xargs(&call)),
            Purpose::Crontab => self.crontab(&call),
            Purpose::Find => self.deeper(|flow| flow.find(args)),
            Purpose::Git => self.git(&call, args),
            Purpose::CloneRepository => {
                self.note_clone(&call.args.operands);
                Marked::unknown()
            }
            Purpose::Container => self.container(name, args, stdin),
            Purpose::Dump => {
                let dump = self.text_from(Origin::Dump(Marked::new(name)));
                self.deliver(call.args.value(Opt::Output), dump)
            }
            Purpose::Serve => self.serve(&call, Some(".")),
            Purpose::Tunnel => self.serve(&call, None),
            Purpose::WindowsShell => {
                let words = args.iter().skip(1).map(|word| match args.len() {
                    3.. if word.contains(' ') => format!("\"{}\"", word.as_str()),
                    _ => word.to_string(),
                });
                self.windows_text(&words.collect::<Vec<_>>().join(" "));
                Marked::unknown()
            }
            Purpose::Processes => {
                let is_style =
                    |word: &&str| word.contains('e') && word.chars().all(|c| "aefuwx".contains(c));
                if call.args.has_option(&["-E"]) || call.args.operands.iter().any(is_style) {
                    self.environment()
                } else {
                    Marked::unknown()
                }
            }
            Purpose::PrintsSecret => {
                let command = crate::text::clip(&argv[..=subcommand].join(" "), 80);
                let secrets = self.secret(&command, Form::Store);
                self.part_of(&secrets, call.args.operands.last().unwrap_or(&""))
            }
            Purpose::Network(kind) => self.network(kind, &call),
            Purpose::Transform(kind) => self.transform(kind, &call),
            Purpose::File(operation) => {
                self.file_operation(operation, &call);
                Marked::default()
            }
        }
    }

    /// Without its directory, Windows' ending, or the version that `npx` takes.
    fn program_name<'c>(&self, command: &'c str) -> Cow<'c, str> {
        // zsh reads `=rm` as the path of `rm`.
        let name = paths::file_name(command.trim_start_matches('=')).trim_end_matches(".exe");
        let name = name.split_once('@').map_or(name, |(name, _)| name);
        if self.surroundings.ignores_case() && name != "Rscript" {
            name.to_ascii_lowercase().into()
        } else {
            name.into()
        }
    }

    fn run_with_arguments(
        &mut self,
        via: &str,
        script: &Marked,
        args: &[impl Borrow<str>],
        stdin: &Marked,
    ) -> Marked {
        self.in_subshell(|flow| {
            flow.shell.set_arguments(args);
            flow.run_text(via, script, stdin)
        })
    }

    fn wrapper(&mut self, call: &Launch, skip: usize) -> Marked {
        if let Some(directory) = call.args.value(Opt::Chdir) {
            self.change_directory(directory);
        }
        let mut operands = call.args.operands.get(skip..).unwrap_or_default();
        let trailing_code = match operands {
            ["-c" | "--command", text, ..] => Some(*text),
            _ => None,
        };
        if let Some(text) = call.args.value(Opt::Code).or(trailing_code) {
            let rest = if call.name == "env" {
                operands.join(" ")
            } else {
                String::new()
            };
            let text = Marked::new(format!("{text} {rest}"));
            return self.run_text(call.name, &text, call.stdin);
        }
        while let Some((first, rest)) = operands.split_first() {
            if let Some((name, value)) = first.split_once('=')
                && is_identifier(name)
            {
                self.export(name, Marked::new(value));
            } else if !matches!(*first, "-" | "--") {
                break;
            }
            operands = rest;
        }
        match operands {
            [] if call.name == "env" => self.environment(),
            [] if call.args.has(Opt::FromStdin) => self.run_text(call.name, call.stdin, &NOTHING),
            _ => self.run(&owned(operands), call.stdin),
        }
    }

    /// `su -c`, `watch` and their kin hand text to a shell: an option's, their operands', or their
    /// input.
    fn shell_text(&mut self, call: &Launch, operands: &[&str]) -> Marked {
        match (call.args.value(Opt::Code), operands) {
            (Some(text), _) => self.run_shell(call.name, &Marked::new(text), call.stdin),
            (None, []) => self.run_shell(call.name, call.stdin, &NOTHING),
            (None, [program, option, ..]) if program.ends_with("sh") && option.starts_with('-') => {
                self.deeper(|flow| flow.run(&owned(operands), call.stdin))
            }
            (None, _) => self.run_shell(call.name, &Marked::new(operands.join(" ")), call.stdin),
        }
    }

    fn shell_program(&mut self, call: &Launch) -> Marked {
        match call.args.operands.split_first() {
            Some((text, rest)) if call.args.has(Opt::CodeOperand) => {
                // The word after `-c TEXT` is `$0`.
                let arguments = rest.get(1..).unwrap_or_default();
                self.run_with_arguments(call.name, &Marked::new(*text), arguments, call.stdin)
            }
            Some((script, rest)) if !call.args.has(Opt::FromStdin) => {
                let text = self.read(script, call.stdin, false);
                let stdin = if text == *call.stdin {
                    &NOTHING
                } else {
                    call.stdin
                };
                self.run_with_arguments(call.name, &text, rest, stdin) + &marks::derived_from(stdin)
            }
            _ => self.run_with_arguments(call.name, call.stdin, &call.args.operands, &NOTHING),
        }
    }
}

pub(super) fn owned(words: &[&str]) -> Vec<Marked> {
    words.iter().copied().map(Marked::new).collect()
}
