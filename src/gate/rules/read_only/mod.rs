//! The auditor reads text that others wrote, so it may look and nothing else. Here what is unknown
//! is refused.

mod awk;
mod brackets;
mod git;
mod options;
mod sed;
mod system;
#[cfg(test)]
mod tests;
mod text_tools;

use super::context::RuleContext;
use super::offence::Offence;
use super::own_command;
use crate::catalogue::{CommandPattern, programs};
use crate::gate::effect::{Effect, Run};
use crate::i18n::notice;

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    if !context.surroundings.read_only {
        return None;
    }
    let what = match effect {
        Effect::Change { place, .. } | Effect::Delete { place, .. } => &place.path,
        Effect::Connect { via, .. }
        | Effect::Send { via, .. }
        | Effect::RunDownload { via, .. } => via,
        Effect::Outbound { tool, .. } => tool,
        Effect::Export { name, value } if !only_formats(name, value) => name,
        Effect::Run(run) if !only_looks(run, context) => &run.program,
        _ => return None,
    };
    Some(Offence::inexact(notice!("trigger-read-only", what)))
}

/// Whether a variable changes no more than how output looks.
fn only_formats(name: &str, value: &str) -> bool {
    match name {
        "LC_ALL" | "LANG" | "TZ" | "IFS" | "NO_COLOR" | "COLUMNS" | "TERM" => true,
        "PAGER" | "GIT_PAGER" | "SYSTEMD_PAGER" => matches!(value, "" | "cat"),
        _ => false,
    }
}

pub fn only_looks(run: &Run, context: &RuleContext) -> bool {
    let program = run.program.as_str();
    let entry = programs::named(program);
    if entry.is_some_and(|it| it.only_looks)
        || is_listed(run, &context.surroundings.auditor_programs)
    {
        return true;
    }
    if let Some(host) = context.surroundings.host_run_by(program) {
        let args = run.parse(host.valued_options);
        return options::are_all_known(run, &args) && (host.only_looks)(&args);
    }
    if let Some(looking) = entry.and_then(|entry| entry.program.auditor) {
        let args = run.parse(looking.options_with_value);
        return CommandPattern::new(looking.only).matches(&args.operands)
            && (looking.never.is_empty() || options::lacks(run, &args, looking.never));
    }
    match program {
        "iris-setup" => own_only_looks(run, context),
        "git" => git::only_looks(run),
        "sed" | "gsed" => sed::only_looks(run),
        "awk" | "gawk" | "mawk" | "nawk" => awk::only_looks(run),
        _ => text_tools::only_looks(run) || system::only_looks(run),
    }
}

/// Each entry is a program, and the words that must follow it.
fn is_listed(run: &Run, entries: &[String]) -> bool {
    entries.iter().any(|entry| {
        let mut words = entry.split_whitespace();
        let program = words.next().and_then(|path| path.rsplit('/').next());
        let mut given = run.words();
        program == Some(run.program.as_str()) && words.all(|word| given.next() == Some(word))
    })
}

fn own_only_looks(run: &Run, context: &RuleContext) -> bool {
    let args = own_command::parse(run, context);
    let acts = args.has_option(&["--fix", "--live", "--model", "--dismiss", "--revoke"]);
    let asks = matches!(
        args.operands[..],
        ["log" | "reports" | "check" | "doctor" | "audit", ..] | ["allow" | "undo"]
    );
    asks && !acts && options::are_all_known(run, &args)
}
