//! What is shown before and after a change.

use insta::assert_snapshot;

use crate::home::CONFIG;
use crate::hosts::Host;
use crate::transcript::Transcript;

fn there_and_back(mut screens: Transcript, install: &str) -> Transcript {
    screens.run_in_both_languages(&format!("{install} --dry-run"));
    screens.run(&format!("{install} --dry-run --json"));
    screens.run(install);
    screens.run(install);
    screens.run_in_both_languages("uninstall --dry-run");
    screens.run("uninstall --dry-run --json");
    screens.run("uninstall --yes");
    screens.run("uninstall --yes --purge");
    screens
}

#[test]
fn hermes() {
    let screens = there_and_back(Transcript::with("hermes"), &Host::named("hermes").install());
    assert_snapshot!(screens);
}

#[test]
fn hermes_made_by_hand() {
    let screens = Transcript::with("hermes");
    screens.home.by_hand("echo '{}'");
    let screens = there_and_back(screens, "install -p sophie --yes --accept-hooks");
    assert_snapshot!(screens);
}

#[test]
fn hermes_without_consent() {
    let mut screens = Transcript::with("hermes");
    screens.run("install -p sophie --yes");
    screens.run("install -p sophie --yes --accept-hooks --json");
    assert_snapshot!(screens);
}

#[test]
fn hermes_with_other_options() {
    let mut screens = Transcript::installed("hermes");
    screens.run("install -p sophie --dry-run --no-plugin --disable tool-log --enable hard-gate");
    screens.run("install -p sophie --dry-run --accept-hooks --auditor argus --instructions-file");
    screens.run("install -p second --create-profile --yes --accept-hooks");
    screens.run("uninstall -p second --yes");
    screens.run("restore");
    screens.run("restore last --dry-run");
    assert_snapshot!(screens);
}

#[test]
fn claude() {
    let screens = there_and_back(Transcript::with("claude"), "install --host claude --yes");
    assert_snapshot!(screens);
}

#[test]
fn claude_in_a_project() {
    let mut screens = Transcript::installed("claude");
    screens.run("install --host claude --yes --scope project --instructions-file");
    screens.run("install --host claude --yes --scope local --json");
    screens.run("uninstall --yes --scope project");
    assert_snapshot!(screens);
}

#[test]
fn refusals() {
    let mut screens = Transcript::with("hermes");
    screens.run_in_both_languages("install -p sophie");
    screens.run_in_both_languages("install -p sofie --yes");
    screens.run("install -p sofie --yes --json");
    let config = "hooks:\n  pre_tool_call: &all [{command: /x}]\n  post_llm_call: *all\n";
    screens.home.write(CONFIG, config);
    screens.run_in_both_languages("install -p sophie --yes");
    screens.run("install -p sophie --yes --json");
    assert_snapshot!(screens);
}
