//! Hook entries in a settings file.

use std::path::PathBuf;

use serde_json::Value;

use super::command::{OWN_BINARY, config_directory, without_guard};
use super::{matcher, validate};
use crate::edit::{Document, Refusal};
use crate::host::config::groups;
use crate::host::config::registrar::{Registrar, Registration};
use crate::store::Store;
use crate::sys::env::Environment;

pub const ID: &str = "claude";

pub struct Settings;

/// The program and its arguments.
pub fn words(entry: &Value) -> Vec<String> {
    let command = entry["command"].as_str().unwrap_or_default();
    let Some(arguments) = entry["args"].as_array() else {
        let line = without_guard(command);
        let command = line.strip_prefix("exec ").unwrap_or(line);
        return shlex::split(command).unwrap_or_default();
    };
    [command]
        .into_iter()
        .chain(arguments.iter().filter_map(Value::as_str))
        .map(str::to_owned)
        .collect()
}

/// The path that a shell makes of a word that starts with the home.
fn with_home(word: &str, env: &Environment) -> PathBuf {
    if word == OWN_BINARY
        && let Ok(directory) = config_directory(env)
    {
        return Store::new(ID, &directory).binary();
    }
    let inside = ["~/", "$HOME/", "${HOME}/"]
        .into_iter()
        .find_map(|home| word.strip_prefix(home));
    match (inside, env.home()) {
        (Some(inside), Ok(home)) => home.join(inside),
        _ => word.into(),
    }
}

/// The same for a word in anybody's hook. A path in the project comes back relative.
pub fn script_path(word: &str, env: &Environment) -> PathBuf {
    let in_project = ["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/", "./"]
        .into_iter()
        .find_map(|project| word.strip_prefix(project));
    in_project.map_or_else(|| with_home(word, env), PathBuf::from)
}

fn registration(value: &Value, env: &Environment) -> Registration {
    let words = words(value);
    let program = words.first().map_or("", String::as_str);
    if !value["args"].is_array() {
        return groups::shell_hook(ID, value, with_home(program, env), &words);
    }
    // With `args`, Claude Code starts the program itself and no shell sees the command.
    let mut entry = groups::shell_hook(ID, value, program.into(), &words);
    entry.argv = words;
    entry
}

impl Registrar for Settings {
    fn entries(&self, settings: &Document, env: &Environment) -> Vec<Registration> {
        groups::entries(settings, |value| registration(value, env))
    }

    fn is_as_wanted(&self, entry: &Registration, group: &Value) -> bool {
        groups::is_as_wanted(entry, group)
    }

    fn fires_for(&self, entry: &Registration, tool: &str) -> bool {
        matcher::fires_for(entry.matcher.as_str().unwrap_or_default(), tool)
    }

    fn fail_closed_setting(&self) -> Option<(&'static str, Value)> {
        Some(("onFailure", "block".into()))
    }

    fn weakening_keys(&self) -> &'static [&'static str] {
        &["async", "asyncRewake", "if"]
    }

    fn validate(&self, settings: &Document) -> Result<(), Refusal> {
        validate::check(settings)
    }

    fn remove(&self, settings: &mut Document, entry: &Registration) -> Result<(), Refusal> {
        groups::remove(settings, entry)
    }
}
