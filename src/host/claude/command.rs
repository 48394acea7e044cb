//! The shell line of an entry. It is the same for everyone, so that settings can be synced or
//! committed, and so that Claude Code runs it once when two scopes have it.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::host::spec::{HookKind, HookSpec};
use crate::sys::env::Environment;

/// A person's own copy of the binary, in whatever home the settings are read.
pub const OWN_BINARY: &str = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/iris/bin/iris-setup";
/// In one language, or colleagues would keep rewriting a committed entry.
const NOT_INSTALLED: &str = "These settings need iris-setup, which is not set up here. \
    It is a tool that stops dangerous commands and keeps secrets from the model. \
    Whoever added these settings can give you the program. \
    Prompts and tools are blocked until you run, in a terminal: iris-setup install --host claude";
const GUARD_START: &str = "test -x ";
const GUARD_END: &str = "; }; ";

/// `line`, after what to do where the settings have arrived without the binary.
pub fn guarded(line: &str, hook: &HookSpec) -> String {
    let otherwise = match hook.kind {
        HookKind::Gate | HookKind::Turn => format!("echo '{NOT_INSTALLED}' >&2; exit 2"),
        HookKind::SessionStart => {
            format!("echo '{{\"systemMessage\": \"{NOT_INSTALLED}\"}}'; exit 0")
        }
        _ => "exit 0".to_owned(),
    };
    format!("{GUARD_START}\"{OWN_BINARY}\" || {{ {otherwise}{GUARD_END}{line}")
}

pub fn without_guard(command: &str) -> &str {
    let guarded = command.strip_prefix(GUARD_START);
    match guarded.and_then(|rest| rest.split_once(GUARD_END)) {
        Some((guard, line)) if guard.contains("iris-setup") => line,
        _ => command,
    }
}

/// The user's own Claude Code directory.
pub fn config_directory(env: &Environment) -> Result<PathBuf> {
    let directory = env.var("CLAUDE_CONFIG_DIR").unwrap_or("~/.claude");
    env.absolute(Path::new(directory))
}
