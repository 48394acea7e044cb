//! Hook entries in `config.yaml`. Ours are known by the script that they run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::hooks::{LAUNCHERS, LONGEST_TIMEOUT, Launcher};
use crate::edit::{Document, Format};
use crate::host::config::registrar::{Registrar, Registration};
use crate::sys::env::Environment;
use crate::sys::fs;

const SCRIPT_ENDINGS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "py", "pyw", "rb", "pl", "lua", "js", "mjs", "cjs", "ts",
];

pub struct ConfigYaml;

impl Registrar for ConfigYaml {
    fn fail_closed_setting(&self) -> Option<(&'static str, Value)> {
        Some(("fail_closed", true.into()))
    }

    fn format(&self) -> Format {
        Format::Yaml
    }

    fn entries(&self, config: &Document, env: &Environment) -> Vec<Registration> {
        let mut entries = Vec::new();
        for event in config.keys(&["hooks"]) {
            for (index, value) in config.items(&["hooks", &event]).iter().enumerate() {
                let position = vec!["hooks".into(), event.clone(), index.to_string()];
                entries.push(Registration {
                    event: event.clone(),
                    position,
                    ..registration(value, env)
                });
            }
        }
        entries
    }

    /// Keys that we do not set are the person's.
    fn is_as_wanted(&self, entry: &Registration, item: &Value) -> bool {
        let is_same = |key: &str| entry.value[key] == item[key];
        ["command", "matcher", "timeout"].into_iter().all(is_same)
            && (item["fail_closed"].is_null() || is_same("fail_closed"))
    }

    fn fires_for(&self, entry: &Registration, tool: &str) -> bool {
        let matcher = entry.matcher.as_str().unwrap_or_default().trim();
        if matcher.is_empty() {
            return true;
        }
        regex_lite::Regex::new(&format!("^(?:{matcher})$"))
            .map_or(matcher == tool, |pattern| pattern.is_match(tool))
    }
}

fn registration(value: &Value, env: &Environment) -> Registration {
    // Consent is given for the command with its variables expanded.
    let command = expand_variables(value["command"].as_str().unwrap_or_default().trim(), env);
    let written = script_of(&command);
    let in_home = PathBuf::from(written.replace("$HOME", "~"));
    let script = env.with_home(&in_home).unwrap_or(in_home);
    let mut argv = words(&command);
    let is_interpreted = argv.first() != Some(&written);
    if let Some(program) = argv.first_mut().filter(|program| program.starts_with('~')) {
        *program = script.display().to_string();
    }
    let seconds = value["timeout"].as_u64().unwrap_or(60);
    Registration {
        hook: launcher_of(&command).map(|launcher| launcher.hook.name.to_owned()),
        matcher: value["matcher"].clone(),
        value: value.clone(),
        command,
        argv,
        script,
        is_interpreted,
        timeout: Duration::from_secs(seconds.clamp(1, LONGEST_TIMEOUT)),
        ..Registration::default()
    }
}

fn expand_variables(command: &str, env: &Environment) -> String {
    let mut pieces = command.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let variable = piece.split_once('}');
        match variable.and_then(|(name, rest)| Some([env.var(name)?, rest])) {
            Some(value_and_rest) => expanded.extend(value_and_rest),
            None => expanded.extend(["${", piece]),
        }
    }
    expanded
}

/// Hermes splits a command into words itself; no shell sees it.
fn words(command: &str) -> Vec<String> {
    shlex::split(command).unwrap_or_else(|| vec![command.to_owned()])
}

/// Whether a command holds a pipe, a redirection or the like, which its program gets as a word.
pub fn needs_shell(argv: &[String]) -> bool {
    let openings = ["|", "&", ";", ">", "<", "2>", "$(", "`"];
    let is_syntax = |word: &String| {
        let is_marked = openings.iter().any(|opening| word.starts_with(opening));
        // A word with a space in it was quoted.
        (is_marked || word.ends_with(';')) && !word.contains(char::is_whitespace)
    };
    let assigns = |program: &String| program.contains('=') && !program.starts_with('/');
    argv.first().is_some_and(assigns) || argv.iter().any(is_syntax)
}

/// As in `sh -c '…'`, where what looks like a path is part of a program.
pub fn has_inline_code(argv: &[String]) -> bool {
    let is_code = |pair: &[String]| {
        ["-c", "-lc", "-ec", "-e"].contains(&pair[0].as_str()) && pair[1].contains([' ', '(', '$'])
    };
    argv.windows(2).any(is_code)
}

pub fn is_script(word: &str) -> bool {
    word.rsplit_once('.')
        .is_some_and(|(_, ending)| SCRIPT_ENDINGS.contains(&ending))
}

/// The word that Hermes takes for the command's script.
pub fn script_of(command: &str) -> String {
    let words = words(command);
    let is_path = |word: &&String| word.contains('/') || word.starts_with('~');
    words
        .iter()
        .find(|word| is_script(word))
        .or(words.iter().find(is_path))
        .or(words.first())
        .cloned()
        .unwrap_or_default()
}

/// Which of our launchers a command runs, from whatever directory.
pub fn launcher_of(command: &str) -> Option<&'static Launcher> {
    let script = script_of(command);
    LAUNCHERS
        .into_iter()
        .find(|launcher| fs::name_of(Path::new(&script)) == launcher.script)
}
