//! The shell that the model has asked for. No hook is told, so it is read from the transcript.

use std::path::Path;

use serde_json::Value;

use crate::host::shell_filter::{ShellRoute, WhichShell};
use crate::host::wire::transcript;

/// Where a call is looked for: it is among the last records.
const TRANSCRIPT_END: u64 = 256 << 10;

pub fn route(transcript: &Path, call_id: &str) -> ShellRoute {
    let shells = transcript::latest(transcript, TRANSCRIPT_END, |record| {
        shells_of(&record["payload"], call_id)
    });
    let mut named = shells.iter().flatten().flatten();
    ShellRoute {
        reads_startup: named.all(|shell| shell.ends_with("bash") || shell.ends_with("zsh")),
        may_skip_startup: false,
        may_escape: transcript.is_file(),
        shell: match shells.as_deref() {
            None | Some([]) => WhichShell::Unknown,
            Some(shells) if shells.contains(&None) => WhichShell::Login,
            Some(_) => WhichShell::Named,
        },
    }
}

/// For each command of the call, the shell that it names.
fn shells_of(item: &Value, call_id: &str) -> Option<Vec<Option<String>>> {
    match item["type"].as_str()? {
        // The older shell tools have no such argument, so there is nothing to ask of the model.
        "function_call" if item["call_id"] == call_id && item["name"] == "exec_command" => {
            let arguments: Value = serde_json::from_str(item["arguments"].as_str()?).ok()?;
            Some(vec![arguments["shell"].as_str().map(str::to_owned)])
        }
        // A script, whose calls have ids of their own.
        "custom_tool_call" if item["name"] == "exec" => {
            let calls = item["input"].as_str()?.split("exec_command(").skip(1);
            Some(calls.map(named_in_script).collect())
        }
        _ => None,
    }
}

/// As in `{cmd: "ls", shell: "sh"}`. A command's own text, such as a workflow, may have the word too.
fn named_in_script(arguments: &str) -> Option<String> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    arguments.match_indices("shell").find_map(|(at, key)| {
        let before = arguments[..at].trim_end_matches(QUOTES).trim_end();
        let after = arguments[at + key.len()..].trim_start_matches(QUOTES);
        let value = after.trim_start().strip_prefix(':')?.trim_start();
        let shell = value.strip_prefix(QUOTES)?.split(QUOTES).next()?;
        before.ends_with(['{', ',']).then(|| shell.to_owned())
    })
}
