//! What programs do and what their options mean. A new program is a row in one of the tables.

mod args;
mod files;
mod launchers;
mod network;

use std::collections::HashMap;

pub use args::{Args, Opt};

pub struct Program {
    /// Separated by spaces. `gh+gist+create` is a subcommand, and `mkfs.*` is any name that starts so.
    names: &'static str,
    pub role: Role,
    /// Options separated by spaces, and what they mean. Any other option is taken to be a flag of no consequence.
    options: &'static [(&'static str, Opt)],
}

const fn row(names: &'static str, role: Role, options: &'static [(&'static str, Opt)]) -> Program {
    Program { names, role, options }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Runs its operands, after the first `skip`, as a command.
    Wrapper {
        skip: usize,
    },
    /// Runs its operands as a command of the current shell.
    Builtin,
    /// Hands its operands after the first `skip`, or its input, to a shell as text.
    ShellText {
        skip: usize,
    },
    Shell,
    Interpreter,
    Xargs,
    Crontab,
    Find,
    PrintsSecret,
    Network(Network),
    Transform(Transform),
    File(FileOperation),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    /// `saves` if it writes a file unless told to print.
    Http {
        saves: bool,
    },
    Httpie,
    /// Sends its input and prints the reply.
    Socket,
    Socat,
    Ssh,
    /// Copies its operands to the last one; those with a colon are remote.
    Transfer,
    /// Uploads its input and the files that its operands name.
    Publish,
    /// Sends its input and its operands.
    Message,
    /// Sends its operands.
    Lookup,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    /// Prints every line of its input.
    Concatenate,
    Encode,
    /// Prints part of its input. With `script`, the first operand says which part.
    Select {
        script: bool,
    },
    /// Replaces a file by one with this suffix added or removed.
    Compress {
        suffix: &'static str,
    },
    /// Prints something from which the input cannot be recovered.
    Digest,
    Tee,
    Dd,
    Tar,
    Zip,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileOperation {
    Remove,
    Trash,
    Shred,
    Copy,
    Move,
    Overwrite,
    Chmod,
    Chown,
    /// Writes to a device. With `only_when_told`, that takes a `Destructive` option or word.
    Format {
        only_when_told: bool,
    },
}

/// Finds programs in the tables, searching once for each name.
#[derive(Default)]
pub struct Catalogue {
    /// For each name, its rows and the subcommands that they need.
    rows: HashMap<String, Vec<(&'static str, &'static Program)>>,
}

impl Catalogue {
    /// The row for a command, and how many of its arguments come before its own.
    pub fn find(&mut self, name: &str, args: &[String]) -> Option<(&'static Program, usize)> {
        if !self.rows.contains_key(name) {
            self.rows.insert(name.to_owned(), rows_for(name));
        }
        self.rows[name].iter().find_map(|(subcommand, program)| {
            let words = subcommand.split('+').skip(1);
            let length = words.clone().count();
            // Options may come first, as in `aws --profile work s3 cp`.
            let skips = |at: &usize| *at == 0 || args[at.saturating_sub(2)..*at].iter().any(|arg| arg.starts_with('-'));
            let is_here = |at: &usize| words.clone().eq(args[*at..].iter().take(length).map(String::as_str));
            (0..=args.len().min(8)).take_while(skips).find(is_here).map(|at| (*program, at + length))
        })
    }
}

fn rows_for(name: &str) -> Vec<(&'static str, &'static Program)> {
    // `python3.12` is `python`, but `base64` is not `base`.
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let stem = unversioned.split('.').next().unwrap_or_default();
    let (mut rows, finder) = (Vec::new(), memchr::memmem::Finder::new(stem));
    let programs = [launchers::PROGRAMS, network::PROGRAMS, files::PROGRAMS].into_iter().flatten();
    for program in programs.filter(|program| !stem.is_empty() && finder.find(program.names.as_bytes()).is_some()) {
        for entry in program.names.split(' ') {
            let (listed, subcommand) = entry.split_at(entry.find('+').unwrap_or(entry.len()));
            let family = listed.strip_suffix('*').is_some_and(|start| name.starts_with(start));
            if listed == name || family || (program.role == Role::Interpreter && listed == unversioned) {
                rows.push((subcommand, program));
            }
        }
    }
    rows.sort_by_key(|(subcommand, _)| std::cmp::Reverse(subcommand.len()));
    rows
}
