//! Other people's guards that never run. They are only read.

use std::path::PathBuf;

use super::session::Session;
use crate::finding::Finding;
use crate::host::claude::entries;
use crate::host::claude::matcher;
use crate::host::config::layers::{Layer, Owner};
use crate::host::config::registrar::Registration;
use crate::host::config::survey::{MATCHER, PATH};
use crate::i18n::notice;
use crate::sys::fs;

const TOOL_EVENTS: [&str; 4] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
];
const OTHER_GUARD_EVENTS: [&str; 2] = ["PreSkillShellCommand", "UserPromptSubmit"];
/// The words that may come before a script.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "zsh", "python", "python3", "node", "bun", "deno", "ruby", "perl", "uv", "run",
];

pub fn check(session: &Session) -> Vec<Finding> {
    let mut findings = Vec::new();
    for layer in &session.loaded {
        for entry in session.entries_in(layer) {
            let is_for_tools = TOOL_EVENTS.contains(&entry.event.as_str());
            let is_guard = is_for_tools || OTHER_GUARD_EVENTS.contains(&entry.event.as_str());
            if entry.is_ours() || !is_guard {
                continue;
            }
            let place = layer.place_of(&entry);
            if is_for_tools && let Some(id) = matcher_problem(&entry) {
                let notice = notice!(id, matcher = entry.matcher, place);
                findings.push(MATCHER.warn(notice).manual());
            } else if let Some((id, path)) = script_problem(session, layer, &entry) {
                let notice = notice!(id, path, place);
                findings.push(PATH.warn(notice).manual());
            }
        }
    }
    findings
}

fn matcher_problem(entry: &Registration) -> Option<&'static str> {
    let matcher = entry.matcher.as_str()?;
    if matcher::is_broken(matcher) {
        Some("matcher-broken")
    } else if matcher::names_no_tool(matcher) {
        Some("matcher-dead")
    } else {
        None
    }
}

fn script_problem(
    session: &Session,
    layer: &Layer,
    entry: &Registration,
) -> Option<(&'static str, PathBuf)> {
    let words = entries::words(&entry.value);
    let is_interpreter = |word: &str| INTERPRETERS.contains(&fs::name_of(word.as_ref()));
    let position = words.iter().position(|word| !is_interpreter(word))?;
    let word = &words[position];
    // A bare name is looked for on a `PATH` that may not be ours.
    let is_file = word.contains('/') || (position > 0 && word.contains('.'));
    let path = entries::script_path(word, &session.claude.installation.env);
    let is_syntax = |c| "$`*?;|&<>()=".contains(c);
    let needs_a_shell = path.to_string_lossy().contains(is_syntax);
    // A user's hook may name a script that only some projects have.
    let is_certain = path.is_absolute() || layer.owner == Owner::Project;
    if !is_file || needs_a_shell || !is_certain || word.starts_with('-') {
        return None;
    }
    let path = session.project.join(path);
    if fs::is_missing(&path) {
        Some(("guard-missing", path))
    } else if position == 0 && !fs::is_executable(&path) {
        Some(("guard-not-executable", path))
    } else {
        None
    }
}
