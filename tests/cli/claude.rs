//! Installing on Claude Code.

use serde_json::json;

use crate::home::*;

const INSTALL: &str = "install --host claude --yes";
const SETTINGS: &str = ".claude/settings.json";
const PROJECT: &str = "work/.claude/settings.json";

fn with_claude(version: &str) -> Home {
    let home = Home::empty();
    home.program("bin/claude", &format!("echo '{version} (Claude Code)'"));
    home
}

pub fn installed() -> Home {
    let home = with_claude("2.1.358");
    home.iris(INSTALL).exits(0);
    home
}

#[test]
fn each_personal_scope_keeps_its_file_and_gives_it_back() {
    let theirs = "\u{feff}{\r\n\t\"hooks\": {\"PreToolUse\": \
        [{\"hooks\": [{\"type\": \"command\", \"command\": \"/theirs\"}]}]}\r\n}";
    for (scope, path) in [
        ("user", SETTINGS),
        ("project", PROJECT),
        ("local", "work/.claude/settings.local.json"),
    ] {
        let home = with_claude("2.1.358");
        home.write(".claude/CLAUDE.md", "");
        home.write(path, theirs);
        let before = home.snapshot();
        let run = home.iris(&format!("{INSTALL} --scope {scope}")).exits(0);
        assert_eq!(run.all().contains("Commit "), scope == "project");
        let gate = &home.value(path)["hooks"]["PreToolUse"][1]["hooks"][0];
        let command = gate["command"].as_str().unwrap();
        assert!(command.ends_with("/iris/bin/iris-setup\" hook claude PreToolUse"));
        assert_eq!(gate["onFailure"], "block");
        home.iris(&format!("{INSTALL} --scope {scope} --check"))
            .exits(0);
        home.iris("uninstall --yes --purge").exits(0);
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn only_our_leaf_goes_from_a_group_that_is_shared() {
    let (home, theirs) = (
        installed(),
        json!({"type": "command", "command": "/theirs"}),
    );
    home.resave(SETTINGS, |settings| {
        settings["hooks"]["Stop"][0]["hooks"]
            .as_array_mut()
            .unwrap()
            .push(theirs.clone())
    });
    home.iris("uninstall --yes").exits(0);
    assert_eq!(
        home.value(SETTINGS),
        json!({"hooks": {"Stop": [{"hooks": [theirs]}]}})
    );
}

#[test]
fn a_file_that_the_host_would_drop_is_refused() {
    for (settings, words) in [
        ("{\n\"a\": 1,\n}", "does not parse"),
        (
            "{\"hooks\": {\n\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\"}]}]}}",
            "line 2",
        ),
    ] {
        let home = with_claude("2.1.358");
        home.write(SETTINGS, settings);
        let before = home.snapshot();
        home.iris(INSTALL).exits(1).says(words);
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn a_staged_image_names_the_real_paths_and_every_user_can_read_it() {
    let home = Home::empty();
    home.iris(&format!("{INSTALL} --destdir ../image")).exits(0);
    let files = home.snapshot();
    let (drop_in, (_, text)) = files
        .iter()
        .find(|(path, _)| path.ends_with("managed-settings.d/50-iris-setup.json"))
        .unwrap();
    assert!(
        text.contains("iris/bin/iris-setup") && !text.contains("image") && !home.has(".claude"),
        "{drop_in}"
    );
    for (path, (mode, _)) in files.iter().filter(|(path, _)| path.starts_with("image")) {
        assert!([0o755, 0o644].contains(mode), "{path} {mode:o}");
    }
}

#[test]
fn the_block_in_the_memory_file_comes_and_goes() {
    let home = installed();
    home.write(".claude/CLAUDE.md", "# Mine");
    home.append(
        ".claude/iris/iris.toml",
        "policy_text = 'Never touch production.'\n",
    );
    home.iris(&format!("{INSTALL} --instructions-file"))
        .exits(0);
    let memory = home.read(".claude/CLAUDE.md");
    assert!(
        memory.starts_with("# Mine\n")
            && memory.contains("<untrusted>")
            && memory.contains("Never touch production.")
    );
    home.iris(&format!("{INSTALL} --instructions-file off"))
        .exits(0);
    assert_eq!(home.read(".claude/CLAUDE.md"), "# Mine");
}

#[test]
fn an_export_takes_over_no_other_installation_or_plugin() {
    let home = Home::installed();
    home.write(
        "work/theirs/.claude-plugin/plugin.json",
        r#"{"name": "theirs"}"#,
    );
    let before = home.snapshot();
    for arguments in ["settings ../.hermes", "plugin theirs"] {
        home.iris(&format!("export {arguments} --yes"))
            .exits(1)
            .says("a directory of its own");
    }
    assert_eq!(home.snapshot(), before);
    for changed in [true, false] {
        assert_eq!(
            home.iris("export plugin ours --yes --json").exits(0).json()["changed"],
            changed
        );
    }
}

#[test]
fn only_a_guard_that_cannot_start_is_reported() {
    let home = installed();
    home.program("work/guard.sh", "true");
    home.write("work/guard.py", "");
    for (command, is_reported) in [
        ("./guard.sh --strict /no/such/list", false),
        ("uv run ${CLAUDE_PROJECT_DIR}/guard.py", false),
        ("[ -x ./gone.sh ] && ./gone.sh", false),
        ("bash -c 'echo a/b'", false),
        ("$GUARDS/gone.sh", false),
        ("some-guard hook", false),
        ("./guard.py", true),
        ("~/gone.sh", true),
        ("node gone.js", true),
    ] {
        let group = json!({"hooks": [{"type": "command", "command": command}]});
        home.write(
            PROJECT,
            &json!({"hooks": {"PreToolUse": [group]}}).to_string(),
        );
        let warnings = home.iris("doctor --json").exits(0).ids("warn");
        assert_eq!(warnings == ["path"], is_reported, "{command}");
    }
}

#[test]
fn a_switch_in_the_shell_is_named() {
    let home = installed();
    for (name, code) in [
        ("CLAUDE_CODE_SAFE_MODE", 1),
        ("CLAUDE_CODE_RESTRICTED", 1),
        ("CLAUDE_CODE_SHELL_PREFIX", 0),
    ] {
        Run::of(home.iris_command("doctor").env(name, "1"), b"")
            .exits(code)
            .says(&format!("{name} is set in this shell"));
    }
}
