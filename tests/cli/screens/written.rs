//! The configs and receipts that an install writes.

use insta::assert_snapshot;

use crate::home::*;
use crate::transcript::Transcript;

fn written(mut files: Transcript, arguments: &str, paths: &[&str]) -> Transcript {
    files.home.iris(arguments).exits(0);
    for path in paths {
        files.show(path);
    }
    files
}

#[test]
fn hermes() {
    let install = format!("{INSTALL} --auditor-model-from sophie");
    let paths = [CONFIG, ALLOWLIST, AUDITOR_CONFIG, POLICY, RECEIPT];
    let files = written(Transcript::with("hermes"), &install, &paths);
    assert_snapshot!(files);
}

#[test]
fn hermes_with_other_options() {
    let options = "--no-plugin --disable tool-log --enable hard-gate,emails --cooldown 5m";
    let install = format!("{INSTALL} {options} --instructions-file --lang ko");
    let paths = [CONFIG, "work/AGENTS.md", POLICY, RECEIPT];
    let files = written(Transcript::with("hermes"), &install, &paths);
    assert_snapshot!(files);
}

#[test]
fn claude() {
    let paths = [
        ".claude/settings.json",
        ".claude/iris/iris.toml",
        ".claude/iris/receipt.json",
    ];
    let files = written(
        Transcript::with("claude"),
        "install --host claude --yes",
        &paths,
    );
    assert_snapshot!(files);
}

#[test]
fn claude_in_a_project() {
    let files = Transcript::with("claude");
    files
        .home
        .iris("install --host claude --yes --scope project")
        .exits(0);
    let install = "install --host claude --yes --scope local --instructions-file";
    let paths = [
        "work/.claude/settings.local.json",
        "work/CLAUDE.local.md",
        ".claude/iris/iris.toml",
        ".claude/iris/receipt.json",
    ];
    let files = written(files, install, &paths);
    assert_snapshot!(files);
}

#[test]
#[cfg(target_os = "linux")]
fn claude_in_an_image() {
    let paths = [
        "image/etc/claude-code/managed-settings.d/50-iris-setup.json",
        "image/etc/claude-code/iris/receipt.json",
    ];
    let install = "install --host claude --yes --destdir ~/image";
    let files = written(Transcript::new(), install, &paths);
    assert_snapshot!(files);
}

#[test]
fn exported_plugin() {
    let paths = [
        "out/.claude-plugin/plugin.json",
        "out/hooks/hooks.json",
        "out/iris/receipt.json",
    ];
    let files = written(
        Transcript::with("claude"),
        "export plugin ~/out --yes",
        &paths,
    );
    assert_snapshot!(files);
}

#[test]
fn exported_settings() {
    let paths = ["out/settings.json", "out/iris/receipt.json"];
    let files = written(
        Transcript::with("claude"),
        "export settings ~/out --yes",
        &paths,
    );
    assert_snapshot!(files);
}
