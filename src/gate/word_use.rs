//! Whether a program takes its words for mere text.

use super::effect::Run;
use super::rules::{self, RuleContext};

/// What a program does with its words.
#[derive(PartialEq)]
pub enum Use {
    /// As a message or a name.
    Keeps,
    Searches,
    /// Perhaps changed, so that the gate loses sight of them.
    Prints,
    Unknown,
}

pub fn use_of_words(run: &Run, context: &RuleContext) -> Use {
    let subcommand = || run.parse(&["-C"]).operands.first().copied();
    match run.program.as_str() {
        "mkdir" => Use::Keeps,
        "git" if matches!(subcommand(), Some("add" | "commit" | "tag" | "push")) => Use::Keeps,
        "gh" | "glab" if matches!(subcommand(), Some("issue" | "pr" | "mr")) => Use::Keeps,
        "tee" => Use::Prints,
        _ if !rules::only_looks(run, context) => Use::Unknown,
        "grep" | "egrep" | "fgrep" => Use::Searches,
        "rg" if !run.parse(&[]).has_option(&["-r", "--replace"]) => Use::Searches,
        _ => Use::Prints,
    }
}
