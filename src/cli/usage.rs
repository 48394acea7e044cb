//! Which common options belong to which command. Every command accepts them all, anywhere on the
//! line, but shows only its own and warns of the rest.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, CommandFactory};

use super::args::Cli;
use crate::i18n::{Notice, notice};

/// Whether a command acts on a common option, given by its long name.
fn takes(command: &str, option: &str) -> bool {
    let commands: &[&str] = match option {
        "json" | "lang" => return !matches!(command, "completions" | "man"),
        "yes" | "dry-run" => {
            return !matches!(command, "check" | "log" | "audit" | "completions" | "man");
        }
        "config" => &["install", "doctor", "check", "export"],
        "auditor" | "accept-hooks" => &["install", "doctor"],
        "profile" => &[
            "install",
            "doctor",
            "uninstall",
            "check",
            "log",
            "audit",
            "reports",
        ],
        "all-profiles" => &["install", "doctor", "uninstall", "log", "audit", "reports"],
        // The rest find the installation.
        _ => return !matches!(command, "export" | "completions" | "man"),
    };
    commands.contains(&command)
}

fn is_taken(command: &str, option: &Arg) -> bool {
    takes(command, option.get_long().unwrap_or_default())
}

/// Copies the common options into each command. `pick` may change one, or leave it out.
fn with_common_options(root: Command, pick: impl Fn(&str, &Arg) -> Option<Arg>) -> Command {
    let common: Vec<_> = root.get_arguments().cloned().collect();
    root.mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        command.args(common.iter().filter_map(|option| pick(&name, option)))
    })
}

/// What is accepted.
pub fn parser() -> Command {
    let root = Cli::command().mut_args(|option| option.global(true));
    with_common_options(root, |command, option| {
        Some(option.clone().hide(!is_taken(command, option)))
    })
}

/// What the manual, the reference and completions offer.
pub fn offered() -> Command {
    with_common_options(Cli::command(), |command, option| {
        is_taken(command, option).then(|| option.clone())
    })
}

/// A warning for each common option that was given to a command that does not act on it.
pub fn ignored(matches: &ArgMatches) -> Vec<Notice> {
    let Some((command, matches)) = matches.subcommand() else {
        return Vec::new();
    };
    let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
    let mut warnings = Vec::new();
    for argument in Cli::command().get_arguments() {
        if !is_given(argument.get_id().as_str()) {
            continue;
        }
        let name = argument.get_long().unwrap_or_default();
        let option = format!("--{name}");
        let needs_fix = command == "doctor" && matches!(name, "accept-hooks" | "dry-run");
        if !takes(command, name) {
            warnings.push(notice!("option-ignored", option, by = command));
        } else if needs_fix && !is_given("fix") {
            warnings.push(notice!("option-needs-fix", option));
        }
    }
    warnings
}
