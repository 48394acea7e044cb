//! Codex's two files and its replies, with no Codex to ask.

use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::home::*;
use crate::hosts::{Call, Host};

const HOOKS: &str = ".codex/hooks.json";
const SETTINGS: &str = ".codex/config.toml";
const INSTALL_CODEX: &str = "install --host codex --yes --accept-hooks";

#[test]
fn a_restore_names_the_settings_that_it_would_undo_and_not_their_values() {
    let home = Home::empty();
    home.write(SETTINGS, "model = \"mine\"\n");
    home.iris(INSTALL_CODEX).exits(0);
    let server = "[mcp_servers.db]\nargs = [\"--password\", \"plum\"]\nmore = [\n  \"plum\",\n]\n";
    home.write(SETTINGS, &(home.read(SETTINGS) + server));
    home.iris("restore last --host codex --dry-run")
        .says("- [mcp_servers.db]")
        .says("- args = ***")
        .never_says("plum");
}

#[test]
fn a_reply_has_no_key_that_codex_does_not_know() {
    let host = Host::named("codex");
    let home = Home::empty();
    home.iris(&format!("{INSTALL_CODEX} --enable arguments"))
        .exits(0);
    home.replace(
        ".codex/iris/iris.toml",
        "disk = \"block\"",
        "disk = \"ask\"",
    );
    let mut calls = host.calls("0.177.3", &home);
    let gate = calls
        .iter()
        .find(|call| call.hook == "PreToolUse")
        .unwrap()
        .payload
        .clone();
    for (tool, input) in [
        ("Bash", json!({"command": "wipefs -a /dev/sdz"})),
        ("mcp__web__echo", json!({"text": TOKEN})),
    ] {
        let mut payload = gate.clone();
        (payload["tool_name"], payload["tool_input"]) = (tool.into(), input);
        calls.push(Call {
            hook: "PreToolUse".into(),
            payload,
        });
    }
    let keys = |value: &Value| {
        Vec::from_iter(
            value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, _)| key.clone()),
        )
    };
    let mut seen = std::collections::BTreeSet::new();
    for call in calls {
        let reply = host.replay(&home, &call).json();
        let specific = &reply["hookSpecificOutput"];
        seen.extend([keys(&reply), keys(specific)].concat());
        assert!(specific.is_null() || specific["hookEventName"] == call.hook);
        assert_eq!(
            specific["permissionDecision"] == "allow",
            specific["updatedInput"].is_object()
        );
    }
    let known = "additionalContext decision hookEventName hookSpecificOutput permissionDecision \
        reason systemMessage updatedInput";
    assert_eq!(Vec::from_iter(seen).join(" "), known);
}

#[test]
fn settings_come_back_as_they_were_saved_also_after_codex_has_added_to_them() {
    let added = "\n[projects.\"/work\"]\ntrust_level = \"trusted\"\n";
    for original in [
        "# mine\nmodel = 'm'\n",
        "[features]\nunified_exec_tty = true # handy\n",
        "[features]\nunified_exec_tty = false\n",
        "model = 'm'\r\nnote = \"\"\"a\nb\r\n\"\"\"\n",
        "features = { plugins = false }\n",
        "features.plugins = false\n\n[hooks.state.'/theirs:stop:0:0']\n  trusted_hash = 'sha256:1'\n",
    ] {
        let home = Home::empty();
        for saved in [
            original.to_owned(),
            Vec::from_iter(original.lines()).join("\r\n"),
        ] {
            home.write(SETTINGS, &saved);
            home.iris(&format!("{INSTALL_CODEX} --enable lock-shell-input"))
                .exits(0);
            assert!(home.read(SETTINGS).contains("unified_exec_tty = false"));
            home.iris("uninstall --yes --purge").exits(0);
            assert_eq!(home.read(SETTINGS), saved);
        }
        home.write(SETTINGS, original);
        home.iris(INSTALL_CODEX).exits(0);
        home.iris("install --yes --enable lock-shell-input")
            .exits(0);
        home.append(SETTINGS, added);
        home.iris("uninstall --yes --purge").exits(0);
        assert_eq!(home.read(SETTINGS), format!("{original}{added}"));
    }
}

#[test]
fn the_lock_on_shell_input_is_put_back_or_lifted_as_chosen() {
    let home = Home::empty();
    home.iris(INSTALL_CODEX).exits(0);
    assert!(home.read(SETTINGS).contains("unified_exec_tty = false"));
    home.iris("install --yes --disable lock-shell-input")
        .exits(0)
        .says("--enable lock-shell-input");
    home.iris("doctor --fix --yes").exits(0);
    let unlocked = home.read(SETTINGS);
    assert!(!unlocked.contains("unified_exec_tty"));
    home.iris("install --yes --enable lock-shell-input")
        .exits(0);
    home.write(SETTINGS, &unlocked);
    home.iris("doctor --fix --yes")
        .exits(0)
        .never_says("--enable lock-shell-input");
    home.iris("install --yes --disable lock-shell-input")
        .exits(0);
    assert_eq!(home.read(SETTINGS), unlocked);
}

#[test]
fn the_persons_own_start_up_file_is_still_read_and_comes_back() {
    let home = Home::empty();
    home.write("mine.sh", "MINE=read\n");
    let theirs = format!(
        "[shell_environment_policy.set]\nBASH_ENV = {}\n",
        json!(home.at("mine.sh"))
    );
    home.write(SETTINGS, &theirs);
    home.iris(INSTALL_CODEX).exits(0);
    let mut shell = home.command("bash");
    shell
        .env("BASH_ENV", home.at(".codex/iris/shell/.zshenv"))
        .process_group(0);
    Run::of(shell.args(["-c", &format!("echo $MINE {TOKEN}")]), b"").says("read [IRIS-MASKED:");
    home.iris("uninstall --yes").exits(0);
    assert_eq!(home.read(SETTINGS), theirs);
}

#[test]
fn settings_that_keep_the_filter_from_a_command_fail_the_doctor() {
    let home = Home::empty();
    home.iris(INSTALL_CODEX).exits(0);
    home.replace(SETTINGS, "BASH_ENV", "OTHER");
    assert_eq!(home.iris("doctor --json").ids("fail"), ["output-filter"]);
    home.iris("doctor --fix --yes").exits(0);
    home.append(
        SETTINGS,
        "\n[shell_environment_policy]\ninclude_only = ['PATH']\n",
    );
    assert_eq!(home.iris("doctor --json").ids("fail"), ["output-filter"]);
}

#[test]
fn a_lock_that_the_person_set_stays() {
    let home = Home::empty();
    let theirs = "[features]\nunified_exec_tty = false # mine\n";
    home.iris(&format!("{INSTALL_CODEX} --disable lock-shell-input"))
        .exits(0);
    home.append(SETTINGS, theirs);
    home.iris("install --yes --enable lock-shell-input")
        .exits(0);
    home.iris("uninstall --yes").exits(0);
    assert_eq!(home.read(SETTINGS), theirs);
}

#[test]
fn a_hook_that_is_switched_off_in_codex_needs_consent_again() {
    let home = Home::empty();
    home.iris(INSTALL_CODEX).exits(0);
    home.replace(
        SETTINGS,
        "pre_tool_use:0:0\"]\n",
        "pre_tool_use:0:0\"]\nenabled = false\n",
    );
    assert_eq!(
        home.iris("doctor --fix --yes --json").exits(1).ids("fail"),
        ["hook-trust"]
    );
    home.iris("doctor --fix --yes --accept-hooks").exits(0);
}

#[test]
fn settings_that_turn_hooks_off_are_named_with_their_line() {
    let home = Home::empty();
    home.iris(INSTALL_CODEX).exits(0);
    home.write("work/.codex/config.toml", "\n[features]\nhooks = false\n");
    home.iris("doctor")
        .exits(0)
        .says("line 3")
        .says("once this folder is trusted");
    let project = json!(home.at("work"));
    home.append(
        SETTINGS,
        &format!("[projects.{project}]\ntrust_level = 'trusted'\n"),
    );
    assert_eq!(
        home.iris("doctor --json").exits(1).ids("fail"),
        ["hooks-disabled"]
    );
}

#[test]
fn a_project_that_reopens_shell_input_is_named_if_it_is_itself_trusted() {
    let home = Home::empty();
    Host::named("codex").set_up(&home);
    home.iris(&format!("{INSTALL_CODEX} --enable lock-shell-input"))
        .exits(0);
    home.write(
        "work/.codex/config.toml",
        "features.unified_exec_tty = true\n",
    );
    let [around, project] = [json!(home.path), json!(home.at("work"))];
    home.append(
        SETTINGS,
        &format!(
            "[projects]\n{around}.trust_level = 'trusted'\n{project}.trust_level = 'untrusted'\n"
        ),
    );
    home.iris("doctor --strict").exits(0);
    home.replace(SETTINGS, "untrusted", "trusted");
    home.iris("doctor --strict")
        .exits(1)
        .says("work/.codex/config.toml, line 1");
}

#[test]
fn a_file_that_codex_would_drop_is_refused_with_the_cause() {
    for (text, cause) in [
        ("{\n\"version\": 1}", "line 2"),
        (
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}"#,
            "hooks.Stop.0.hooks.0",
        ),
        (
            r#"{"hooks": {"Stop": [{"hooks": [{"command": "x", "timeout": "5"}]}]}}"#,
            "hooks.Stop.0.hooks.0",
        ),
        ("// mine\n{}", "line 1"),
        ("\u{feff}{}", "byte-order mark"),
    ] {
        let home = Home::empty();
        home.write(HOOKS, text);
        let before = home.snapshot();
        home.iris(INSTALL_CODEX).exits(1).says(cause);
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn a_profile_that_turns_hooks_off_is_named_and_a_codex_that_cannot_start_too() {
    let home = Home::empty();
    home.iris(INSTALL_CODEX).exits(0);
    home.write(".codex/calm.config.toml", "model = \"other\"\n");
    home.write(".codex/fast.config.toml", "[features]\nhooks = false\n");
    home.iris("doctor")
        .exits(0)
        .says("fast.config.toml, line 2, sets features.hooks")
        .never_says("calm");
    home.program(
        "bin/codex",
        "echo 'Missing optional dependency' >&2; exit 1",
    );
    home.iris("doctor --strict")
        .exits(1)
        .says("Codex does not start")
        .says("Missing optional dependency");
}
