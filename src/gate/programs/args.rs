//! Sorting a program's arguments into options and operands, by its row.

use super::{Network, Program, Role, Transform};
use crate::gate::{marks, paths};
use crate::text::listed;

/// What an option means. Those before `Inert` take a value.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Opt {
    /// A value of no consequence, listed so that it is not taken for an operand.
    Value,
    /// Text that goes into the output, or is sent.
    Data,
    /// The same, or `@file`.
    DataOrFile,
    /// A name, then text that goes into the output.
    NamedData,
    /// A name, then a file that is read.
    NamedInput,
    Upload,
    Header,
    Credential,
    Url,
    Input,
    Output,
    OutputDirectory,
    Chdir,
    Exclude,
    /// A program, or a filter's script.
    Code,
    Module,
    Placeholder,

    /// The program does nothing: help, a listing, a dry run.
    Inert,
    /// A long flag with a single dash, listed so that it is not read letter by letter.
    Flag,
    /// The first operand is the program's text.
    CodeOperand,
    /// The program's text comes from its input.
    FromStdin,
    WholeLines,
    Recursive,
    InPlace,
    Append,
    NoContent,
    DecodeBase64,
    ToStdout,
    Extract,
    RemoteName,
    KeepSource,
    RemoveSource,
    /// Deletes from the target whatever the source lacks.
    Mirror,
    Destructive,
}

pub struct Args<'a> {
    program: &'static Program,
    pub options: Vec<(Opt, &'a str)>,
    pub unknown_options: Vec<&'a str>,
    pub operands: Vec<&'a str>,
}

impl<'a> Args<'a> {
    pub fn values(&self, meaning: Opt) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(found, _)| *found == meaning).map(|(_, value)| *value)
    }

    pub fn value(&self, meaning: Opt) -> Option<&'a str> {
        self.values(meaning).last()
    }

    pub fn has(&self, meaning: Opt) -> bool {
        self.values(meaning).next().is_some()
    }

    /// Whether the row gives a bare word this meaning.
    pub fn means(&self, word: &str, meaning: Opt) -> bool {
        self.program.meaning(word) == Some(meaning)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.values(Opt::Exclude)
            .take(64)
            .any(|pattern| marks::matches(&marks::with_wildcards(pattern), paths::file_name(path)))
    }

    fn add(&mut self, meaning: Opt, attached: Option<&'a str>, rest: &mut impl Iterator<Item = &'a str>) {
        let mut value = || if meaning < Opt::Inert { rest.next().unwrap_or_default() } else { "" };
        let first = attached.unwrap_or_else(&mut value);
        self.options.push(match meaning {
            Opt::NamedData => (Opt::Data, value()),
            Opt::NamedInput => (Opt::Input, value()),
            _ => (meaning, first),
        });
    }

    /// Reads `-abc`, where a letter that takes a value takes the rest of the word, or else the next one.
    fn add_letters(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) {
        let letters = word.trim_start_matches(['-', '+']);
        let mut known = false;
        for (at, letter) in letters.char_indices().take_while(|(_, letter)| letter.is_ascii_graphic()).take(32) {
            let Some(meaning) = self.program.meaning(&format!("-{letter}")) else { continue };
            known = true;
            // In tar's old style, `tar cfz NAME`, values always follow.
            let attached =
                Some(&letters[at + 1..]).filter(|value| meaning < Opt::Inert && !value.is_empty() && word != letters);
            self.add(meaning, attached, rest);
            if attached.is_some() || (meaning == Opt::InPlace && letters[at + 1..].starts_with('.')) {
                break;
            }
        }
        self.unknown_options.extend((!known).then_some(word));
    }
}

impl Program {
    fn meaning(&self, option: &str) -> Option<Opt> {
        let listed = self.options.iter().find(|(names, _)| listed(names, option)).map(|(_, meaning)| *meaning);
        listed.or(matches!(option, "--help" | "--version").then_some(Opt::Inert))
    }

    /// Whether what follows the first operand belongs to another program.
    fn stops_at_operand(&self) -> bool {
        match self.role {
            Role::ShellText { skip } => skip != usize::MAX,
            Role::Wrapper { .. } | Role::Builtin | Role::Shell | Role::Interpreter | Role::Xargs => true,
            _ => false,
        }
    }

    pub fn parse<'a>(&'static self, words: &'a [String]) -> Args<'a> {
        let mut args = Args { program: self, options: Vec::new(), unknown_options: Vec::new(), operands: Vec::new() };
        let mut rest = words.iter().map(String::as_str).peekable();
        if let Some(letters) =
            rest.next_if(|word| self.role == Role::Transform(Transform::Tar) && !word.starts_with('-'))
        {
            args.add_letters(letters, &mut rest);
        }
        while let Some(word) = rest.next() {
            let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let is_option =
                word.len() > 1 && (word.starts_with('-') || (self.role == Role::Shell && word.starts_with('+')));
            if word == "--" {
                break;
            } else if !is_option {
                args.operands.push(word);
                if self.stops_at_operand() || (self.role == Role::Network(Network::Ssh) && args.operands.len() > 1) {
                    break;
                }
            } else if let Some(meaning) = self.meaning(name).filter(|_| name.len() > 2) {
                args.add(meaning, attached, &mut rest);
            } else if word.starts_with("--") {
                args.unknown_options.push(word);
            } else {
                args.add_letters(word, &mut rest);
            }
            if matches!(args.options.last(), Some((Opt::Module, _))) {
                break;
            }
        }
        args.operands.extend(rest);
        args
    }
}
