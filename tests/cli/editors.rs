//! Programs that load Claude Code's settings and ignore `args`. The payloads of Cursor and VS Code
//! follow their documentation; the real Copilot CLI is in `tests/hosts`.

use serde_json::{Value, json};

use crate::claude::installed;
use crate::home::*;

const BLOCKED: &str = "Iris security gate blocked";
const DANGEROUS: &str = "rm -rf ~/absent";

fn run(home: &Home, event: &str, variables: &[(&str, &str)], payload: &str) -> Run {
    let settings = home.value(".claude/settings.json");
    let line = settings["hooks"][event][0]["hooks"][0]["command"].as_str();
    let mut shell = home.command("/bin/sh");
    shell.args(["-c", line.unwrap()]).envs(variables.to_vec());
    Run::of(&mut shell, payload.as_bytes())
}

fn cursor(home: &Home, tool: &str, input: Value) -> Run {
    let payload = json!({
        "cursor_version": "3.0.0", "conversation_id": "c1", "cwd": "",
        "workspace_roots": [home.at("work/app")], "tool_name": tool, "tool_input": input,
    });
    run(home, "PreToolUse", &[], &format!("\u{feff}{payload}"))
}

fn vs_code(home: &Home, tool: &str, input: Value) -> Run {
    let cwd = home.at("work/app");
    let payload = json!({"sessionId": "v1", "cwd": cwd, "tool_name": tool, "tool_input": input});
    run(home, "PreToolUse", &[], &payload.to_string())
}

#[test]
fn shell_calls_are_judged() {
    let home = installed();
    for command in ["ls", "rm -rf build", "rm -rf *"] {
        let input = json!({"command": command});
        assert_eq!(
            cursor(&home, "Shell", input.clone()).exits(0).stdout,
            "{}\n"
        );
        vs_code(&home, "run_in_terminal", input).exits(0);
    }
    let input = json!({"command": DANGEROUS});
    vs_code(&home, "run_in_terminal", input.clone())
        .exits(2)
        .says(BLOCKED);
    let reply = cursor(&home, "Shell", input).exits(2).json();
    assert_eq!(reply["permission"], "deny");
    assert!(
        reply["agent_message"]
            .as_str()
            .unwrap()
            .starts_with(BLOCKED)
    );
    let in_home = json!({"command": "rm -rf *", "working_directory": home.path});
    cursor(&home, "Shell", in_home).exits(2);
}

#[test]
fn file_writes_are_judged() {
    let home = installed();
    for (file, code) in [("work/app/a.py", 0), (".claude/settings.json", 2)] {
        let path = home.at(file).display().to_string();
        cursor(&home, "Write", json!({"file_path": path, "content": "x"})).exits(code);
        cursor(&home, "Delete", json!({"file_path": path})).exits(code);
        let edit = json!({"filePath": path, "oldString": "x", "newString": "y"});
        let patch = |change: &str| format!("*** Begin Patch\n{change}\n*** End Patch\n");
        let moved = patch(&format!("*** Update File: b\n*** Move to: {path}\n+x"));
        for (tool, input) in [
            ("create_file", json!({"filePath": path, "content": "x"})),
            ("replace_string_in_file", edit.clone()),
            (
                "multi_replace_string_in_file",
                json!({"replacements": [edit]}),
            ),
            (
                "edit_notebook_file",
                json!({"filePath": path, "newCode": ["x"]}),
            ),
            ("apply_patch", json!({"input": moved})),
            ("Edit", json!(patch(&format!("*** Delete File: {path}")))),
        ] {
            vs_code(&home, tool, input).exits(code);
        }
    }
}

#[test]
fn tools_that_we_do_not_know_pass_in_any_shape() {
    let home = installed();
    for input in [json!({"q": ["x"]}), json!("{\"q\": 1}"), json!(null)] {
        cursor(&home, "MCP:search", input.clone()).exits(0);
        vs_code(&home, "fetch_webpage", input).exits(0);
    }
}

#[test]
fn a_question_is_put_in_the_callers_words_or_becomes_a_block() {
    let home = installed();
    home.write(
        ".claude/iris/iris.toml",
        "[gate.rules]\nbroad-delete = 'ask'\n",
    );
    let input = json!({"command": DANGEROUS});
    assert_eq!(
        cursor(&home, "Shell", input.clone()).exits(2).json()["permission"],
        "deny"
    );

    let payload = json!({"tool_name": "Bash", "tool_input": input}).to_string();
    let reply = run(&home, "PreToolUse", &[("COPILOT_CLI", "1")], &payload)
        .exits(0)
        .json();
    assert_eq!(reply["permissionDecision"], "ask");
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "ask");
}
