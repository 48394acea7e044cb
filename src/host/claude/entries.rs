//! Hook entries in a settings file: groups with a matcher, each with a list of hooks.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::command::{OWN_BINARY, config_directory, without_guard};
use super::{matcher, validate};
use crate::edit::{Document, Format, Refusal};
use crate::host::registrar::{Registrar, Registration};
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::fs;

pub struct Settings;

/// How an entry starts its program. Both forms are one line for a shell, because other programs
/// load these settings too and ignore `args`.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The shell becomes the program, and `onFailure` blocks if that cannot run.
    Exec,
    /// The shell waits, in order to exit 2 for a gate that could not run.
    Shell,
}

impl Form {
    pub const EXEC_SINCE: &[u32] = &[2, 1, 295];

    pub fn of(entry: &Value) -> Form {
        let command = entry["command"].as_str().unwrap_or_default();
        if has_args(entry) || without_guard(command).starts_with("exec ") {
            Form::Exec
        } else {
            Form::Shell
        }
    }
}

/// With `args`, Claude Code starts the program itself and no shell sees the command.
pub fn has_args(entry: &Value) -> bool {
    entry["args"].is_array()
}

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
        return Store::new(&directory, &directory).binary();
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

fn registration(event: &str, value: &Value, env: &Environment) -> Registration {
    let words = words(value);
    let command = value["command"].as_str().unwrap_or_default().to_owned();
    let program = words.first().map_or("", String::as_str);
    let script = if has_args(value) {
        PathBuf::from(program)
    } else {
        with_home(program, env)
    };
    let hook = match &words[..] {
        [_, hook, host, name, ..]
            if fs::name_of(&script) == "iris-setup" && hook == "hook" && host == "claude" =>
        {
            Some(name.clone())
        }
        _ => None,
    };
    Registration {
        event: event.to_owned(),
        hook,
        value: value.clone(),
        script,
        argv: if has_args(value) {
            words
        } else {
            vec!["/bin/sh".into(), "-c".into(), command.clone()]
        },
        command,
        timeout: Duration::from_secs(value["timeout"].as_u64().unwrap_or(600)),
        ..Registration::default()
    }
}

impl Registrar for Settings {
    fn format(&self) -> Format {
        Format::Json
    }

    fn entries(&self, settings: &Document, env: &Environment) -> Vec<Registration> {
        let mut entries = Vec::new();
        for event in settings.keys(&["hooks"]) {
            for (group, fields) in settings.items(&["hooks", &event]).iter().enumerate() {
                for (index, value) in fields["hooks"].as_array().into_iter().flatten().enumerate() {
                    let position = [
                        "hooks",
                        &event,
                        &group.to_string(),
                        "hooks",
                        &index.to_string(),
                    ]
                    .map(String::from);
                    entries.push(Registration {
                        position: position.into(),
                        matcher: fields["matcher"].clone(),
                        ..registration(&event, value, env)
                    });
                }
            }
        }
        entries
    }

    fn is_as_wanted(&self, entry: &Registration, group: &Value) -> bool {
        entry.matcher == group["matcher"] && entry.value == group["hooks"][0]
    }

    fn fires_for(&self, entry: &Registration, tool: &str) -> bool {
        matcher::fires_for(entry.matcher.as_str().unwrap_or_default(), tool)
    }

    fn weakening_keys(&self) -> &'static [&'static str] {
        &["async", "asyncRewake", "if"]
    }

    fn validate(&self, settings: &Document) -> Result<(), Refusal> {
        validate::check(settings)
    }

    /// Removes the entry, and its group only if nothing else is in it.
    fn remove(&self, settings: &mut Document, entry: &Registration) -> Result<(), Refusal> {
        let keys = entry.keys();
        let is_alone = settings.items(&keys[..4]).len() == 1;
        settings.remove(if is_alone { &keys[..3] } else { &keys })
    }
}
