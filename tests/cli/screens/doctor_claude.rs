//! The doctor on Claude Code.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::diagnosis;
use crate::home::*;
use crate::transcript::Transcript;

const SETTINGS: &str = ".claude/settings.json";
const PROJECT: &str = "work/.claude/settings.json";
const BINARY: &str = ".claude/iris/bin/iris-setup";

fn set_gate(home: &Home, key: &str, value: Value) {
    home.resave(SETTINGS, |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0][key] = value
    });
}

fn set_matcher(home: &Home, matcher: &str) {
    home.resave(SETTINGS, |settings| {
        settings["hooks"]["PreToolUse"][0]["matcher"] = json!(matcher)
    });
}

fn add_foreign_hook(home: &Home, event: &str, matcher: &str, command: &str) {
    let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    home.write(PROJECT, &json!({"hooks": {event: [group]}}).to_string());
}

#[test]
fn healthy() {
    let mut screens = Transcript::installed("claude");
    screens.run_in_both_languages("doctor");
    screens.run_in_both_languages("doctor --verbose");
    screens.run("doctor --json");
    assert_snapshot!(screens);
}

#[test]
fn not_installed() {
    let mut screens = Transcript::with("claude");
    screens.run_in_both_languages("doctor");
    screens.run("doctor --json");
    assert_snapshot!(screens);
}

#[test]
fn every_personal_scope() {
    let mut screens = Transcript::installed("claude");
    for scope in ["project", "local"] {
        screens
            .home
            .iris(&format!("install --host claude --yes --scope {scope}"))
            .exits(0);
    }
    screens.run_in_both_languages("doctor");
    screens.run("doctor --json");
    assert_snapshot!(screens);
}

#[test]
fn missing_entry() {
    let screens = diagnosis("claude", |home| {
        home.resave(SETTINGS, |settings| settings["hooks"]["Stop"] = json!([]))
    });
    assert_snapshot!(screens);
}

#[test]
fn missing_gate_entry() {
    let screens = diagnosis("claude", |home| {
        home.resave(SETTINGS, |settings| {
            settings["hooks"]["PreToolUse"] = json!([])
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn every_entry_missing() {
    let screens = diagnosis("claude", |home| home.write(SETTINGS, "{}"));
    assert_snapshot!(screens);
}

#[test]
fn misspelt_event() {
    let screens = diagnosis("claude", |home| {
        home.replace(SETTINGS, "\"SubagentStop\":", "\"SubAgentStop\":")
    });
    assert_snapshot!(screens);
}

#[test]
fn entry_under_another_event() {
    let screens = diagnosis("claude", |home| {
        home.replace(SETTINGS, "\"Stop\":", "\"SessionEnd\":")
    });
    assert_snapshot!(screens);
}

#[test]
fn duplicate_entry() {
    let screens = diagnosis("claude", |home| {
        home.resave(SETTINGS, |settings| {
            settings["hooks"]["Stop"]
                .as_array_mut()
                .unwrap()
                .extend_from_within(..)
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn relative_path() {
    let screens = diagnosis("claude", |home| {
        set_gate(
            home,
            "command",
            json!("exec iris/bin/iris-setup hook claude PreToolUse"),
        )
    });
    assert_snapshot!(screens);
}

#[test]
fn unexpanded_path() {
    let screens = diagnosis("claude", |home| {
        set_gate(home, "command", json!("~/.claude/iris/bin/iris-setup"));
        set_gate(home, "args", json!(["hook", "claude", "PreToolUse"]));
    });
    assert_snapshot!(screens);
}

#[test]
fn narrowed_matcher() {
    let screens = diagnosis("claude", |home| set_matcher(home, "Bash"));
    assert_snapshot!(screens);
}

#[test]
fn matcher_that_lists_the_tools() {
    let screens = diagnosis("claude", |home| {
        set_matcher(home, "^(Bash|Write|Edit|WebFetch|mcp__.*)$")
    });
    assert_snapshot!(screens);
}

#[test]
fn matcher_that_misses_bash() {
    let screens = diagnosis("claude", |home| set_matcher(home, "bash"));
    assert_snapshot!(screens);
}

#[test]
fn gate_in_the_background() {
    let screens = diagnosis("claude", |home| set_gate(home, "async", json!(true)));
    assert_snapshot!(screens);
}

#[test]
fn gate_with_a_condition() {
    let screens = diagnosis("claude", |home| set_gate(home, "if", json!("Bash(git *)")));
    assert_snapshot!(screens);
}

#[test]
fn gate_that_fails_open() {
    let screens = diagnosis("claude", |home| {
        home.resave(SETTINGS, |settings| {
            let gate = &mut settings["hooks"]["PreToolUse"][0]["hooks"][0];
            gate.as_object_mut()
                .unwrap()
                .shift_remove("onFailure")
                .unwrap();
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn missing_binary() {
    let screens = diagnosis("claude", |home| home.remove(BINARY));
    assert_snapshot!(screens);
}

#[test]
fn replaced_binary() {
    let screens = diagnosis("claude", |home| home.program(BINARY, "echo '{}'"));
    assert_snapshot!(screens);
}

#[test]
fn old_host() {
    let screens = diagnosis("claude", |home| home.program("bin/claude", "echo 2.1.100"));
    assert_snapshot!(screens);
}

#[test]
fn missing_host() {
    let screens = diagnosis("claude", |home| home.remove("bin/claude"));
    assert_snapshot!(screens);
}

#[test]
fn invalid_settings() {
    let screens = diagnosis("claude", |home| home.append(SETTINGS, ","));
    assert_snapshot!(screens);
}

#[test]
fn project_settings_that_are_dropped() {
    let screens = diagnosis("claude", |home| home.write(PROJECT, r#"{"hooks": []}"#));
    assert_snapshot!(screens);
}

#[test]
fn hooks_disabled() {
    let screens = diagnosis("claude", |home| {
        home.write(PROJECT, r#"{"disableAllHooks": true}"#)
    });
    assert_snapshot!(screens);
}

#[test]
fn switch_in_the_environment() {
    let screens = diagnosis("claude", |home| {
        home.write(PROJECT, r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#)
    });
    assert_snapshot!(screens);
}

#[test]
fn also_installed_as_a_plugin() {
    let screens = diagnosis("claude", |home| {
        home.write(
            PROJECT,
            r#"{"enabledPlugins": {"iris-setup@market": true}}"#,
        )
    });
    assert_snapshot!(screens);
}

#[test]
fn foreign_rewriter() {
    let screens = diagnosis("claude", |home| {
        home.write("work/redact.py", "print({'updatedToolOutput': 1})");
        add_foreign_hook(
            home,
            "PostToolUse",
            "*",
            "python3 $CLAUDE_PROJECT_DIR/redact.py",
        );
    });
    assert_snapshot!(screens);
}

#[test]
fn foreign_matcher() {
    let screens = diagnosis("claude", |home| {
        add_foreign_hook(home, "PreToolUse", "Bash(git *)", "/theirs")
    });
    assert_snapshot!(screens);
}

#[test]
fn switch_in_the_state_file() {
    let screens = diagnosis("claude", |home| {
        home.write(".claude.json", r#"{"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}"#)
    });
    assert_snapshot!(screens);
}

#[test]
fn shell_prefix() {
    let screens = diagnosis("claude", |home| {
        home.write(PROJECT, r#"{"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}"#)
    });
    assert_snapshot!(screens);
}

#[test]
fn matcher_with_a_flag() {
    let screens = diagnosis("claude", |home| set_matcher(home, "(?i).*"));
    assert_snapshot!(screens);
}

#[test]
fn foreign_matcher_with_a_flag() {
    let screens = diagnosis("claude", |home| {
        add_foreign_hook(home, "PreToolUse", "(?i)bash", "true")
    });
    assert_snapshot!(screens);
}

#[test]
fn foreign_guard_without_its_script() {
    let screens = diagnosis("claude", |home| {
        add_foreign_hook(
            home,
            "PreToolUse",
            "Bash",
            "python3 \"$CLAUDE_PROJECT_DIR\"/guard.py",
        )
    });
    assert_snapshot!(screens);
}

#[test]
fn settings_that_anyone_can_write() {
    let screens = diagnosis("claude", |home| home.chmod(SETTINGS, 0o666));
    assert_snapshot!(screens);
}
