//! The programs of `data/programs/`.

use super::pattern::CommandPattern;
use super::usage::{FileOperation, Network, Opt, Purpose, Transform, Usage};
use crate::policy::RuleId;
use crate::text;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// For a program whose file lists none: after these comes a name or a message.
const USUAL_OPTIONS_WITH_VALUE: &[&str] = &["--name", "--message", "-m"];

/// One of a file's names.
pub struct Entry {
    name: &'static str,
    pub program: &'static Program,
    /// The name is as likely to be a subcommand or a plain argument.
    pub is_everyday_word: bool,
    /// A command among its arguments is not run on this machine.
    pub wraps_nothing: bool,
    /// No option makes it change or send anything.
    pub only_looks: bool,
    /// It deletes and replaces no file, so undo need not look at the project.
    pub destroys_no_file: bool,
}

pub struct Program {
    usages: &'static [Usage],
    /// Patterns, each with the rule that a match breaks.
    destroys: &'static [(RuleId, &'static str)],
    /// Patterns of commands that make something run again later.
    persists: &'static [&'static str],
    pub options_with_value: &'static [&'static str],
    pub language: Option<Language>,
    pub auditor: Option<&'static Looking>,
}

/// What a program's arguments are written in, where a rule reads that and no pattern can.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Sql,
    Redis,
    Mongo,
    Kubernetes,
}

/// When a program only looks, and so the auditor may run it.
pub struct Looking {
    /// A pattern that its operands must match.
    pub only: &'static str,
    /// Options that make it do more.
    pub never: &'static [&'static str],
    pub options_with_value: &'static [&'static str],
}

pub fn named(name: &str) -> Option<&'static Entry> {
    let exactly = |name: &str| {
        let index = BY_NAME.binary_search_by_key(&name, |entry| entry.name);
        index.ok().map(|index| &BY_NAME[index])
    };
    // `python3.12` is `python`, but `base64` is not `base`.
    let unversioned = || {
        let entry = exactly(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))?;
        let mut usages = entry.program.usages.iter();
        usages
            .any(|it| it.purpose == Purpose::Interpreter)
            .then_some(entry)
    };
    let in_family = || FAMILIES.iter().find(|entry| text::fits(entry.name, name));
    exactly(name).or_else(unversioned).or_else(in_family)
}

/// How a command uses its program, and how many of its arguments come before that usage's own.
pub fn usage(name: &str, args: &[impl AsRef<str>]) -> Option<(&'static Usage, usize)> {
    named(name)?.program.usages.iter().find_map(|usage| {
        let end = CommandPattern::new(usage.subcommand).find(args, |_| false);
        Some((usage, end?))
    })
}

impl Program {
    fn has(&self, pattern: &str, args: &[impl AsRef<str>]) -> bool {
        let listed = Some(self.options_with_value).filter(|it| !it.is_empty());
        let takes_value = |it: &str| listed.unwrap_or(USUAL_OPTIONS_WITH_VALUE).contains(&it);
        CommandPattern::new(pattern)
            .find(args, takes_value)
            .is_some()
    }

    pub fn breaks(&self, rule: RuleId, args: &[impl AsRef<str>]) -> bool {
        let mut patterns = self.destroys.iter();
        patterns.any(|(of, pattern)| *of == rule && self.has(pattern, args))
    }

    pub fn persists(&self, args: &[impl AsRef<str>]) -> bool {
        self.persists.iter().any(|pattern| self.has(pattern, args))
    }

    /// Whether the gate judges it by its arguments, so that a wrapper must not hide it.
    pub fn is_judged(&self) -> bool {
        !self.destroys.is_empty() || !self.persists.is_empty() || self.language.is_some()
    }
}
