//! The first ten minutes: what a first install covers, and what its last line says.

use serde_json::json;

use crate::home::*;
use crate::hosts::Host;
use crate::terminal;

const FIRST: &str = "install --yes --accept-hooks";

fn with(hosts: &[&str]) -> Home {
    let home = Home::empty();
    hosts.iter().for_each(|it| Host::named(it).set_up(&home));
    home
}

fn last_line(run: Run) -> String {
    run.stdout.lines().last().unwrap().to_owned()
}

#[test]
fn a_first_install_protects_what_is_there_and_a_purge_takes_back_its_directories() {
    let home = with(&["claude", "codex", "opencode"]);
    let before = home.snapshot();
    let line = last_line(home.iris(FIRST).exits(0).says("rm -r ~/iris-demo"));
    assert!(
        line.contains("Agents: Claude Code, Codex, OpenCode."),
        "{line}"
    );
    home.iris(FIRST)
        .exits(0)
        .says("Nothing to change")
        .never_says("iris-demo");
    assert!(!home.has(".hermes") && !home.has(".copilot"));
    home.iris("check -- 'rm -r ~/iris-demo'").exits(1);

    home.iris("install --yes --disable git")
        .exits(0)
        .never_says("Restart");
    home.iris("uninstall --host claude --yes").exits(0);
    home.iris("uninstall --yes --purge").exits(0);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn with_no_agent_hermes_is_prepared_and_the_next_install_is_a_first_one() {
    let home = Home::empty();
    let line = last_line(home.iris("install --yes").exits(0));
    assert!(
        line.starts_with("Nothing is protected yet") && home.has(GATE),
        "{line}"
    );
    home.iris("uninstall --yes --purge").exits(0);
    assert!(!home.has(".hermes"));

    home.iris("install --yes").exits(0);
    Host::named("claude").set_up(&home);
    let line = last_line(home.iris("install --yes").exits(0));
    assert!(line.contains("Agents: Claude Code."), "{line}");
}

#[test]
fn the_last_line_tells_the_agents_at_fault_from_the_others() {
    let home = with(&["claude", "codex"]);
    let line = last_line(home.iris("doctor").exits(1));
    assert!(line.contains("No hooks on: Claude Code, Codex."), "{line}");
    let line = last_line(home.iris("install --yes").exits(1));
    assert!(
        line.contains("At fault: Codex. In order: Claude Code."),
        "{line}"
    );
}

#[test]
fn an_uninstall_asks_once_and_an_enter_after_a_letter_answers_nothing() {
    let home = with(&["claude", "codex"]);
    let before = home.snapshot();
    let answers = [("Allow these hooks", "y\r"), ("Apply these changes?", "n")];
    terminal::drive(home.iris_command("install"), &answers).says("Cancelled");
    assert_eq!(home.snapshot(), before);

    home.iris(FIRST).exits(0);
    let answering = |key| {
        terminal::drive(
            home.iris_command("uninstall --purge"),
            &[("Claude Code, Codex", key)],
        )
    };
    answering("n").says("Nothing was changed");
    home.iris("install --check").exits(0);
    answering("y").exits(0);
    assert_eq!(home.snapshot(), before);
}

#[test]
fn every_profile_is_protected_unless_some_are_named_and_then_the_last_line_names_the_rest() {
    let with_profiles = || {
        let home = with(&["hermes", "codex"]);
        for name in ["coder", "ops"] {
            home.write(&format!(".hermes/profiles/{name}/config.yaml"), MINE);
        }
        home
    };
    let home = with_profiles();
    assert!(!last_line(home.iris(FIRST).exits(0)).contains("NOT"));
    assert_eq!(home.value(RECEIPT)["sites"].as_object().unwrap().len(), 5);

    let home = with_profiles();
    home.iris(INSTALL).exits(0);
    let line = last_line(home.iris("doctor -p sophie").exits(0));
    assert!(line.contains("coder, ops), Codex."), "{line}");
    let (_, remedy) = line.rsplit_once("iris-setup ").unwrap();
    let line = last_line(home.iris(&format!("{remedy} --yes")).exits(0));
    assert!(!line.contains("NOT"), "{line}");
}

#[test]
fn a_host_that_fails_is_named_beside_those_that_work_and_is_tried_again() {
    let home = with(&["claude", "codex", "copilot"]);
    home.write(".codex/hooks.json", "{");
    let run = home.iris(&format!("{FIRST} --host claude --host codex"));
    let line = last_line(run.exits(1).says("does not parse"));
    assert!(
        line.contains("Agents: Claude Code.") && line.contains("NOT protected: Codex, Copilot"),
        "{line}"
    );
    home.remove(".codex/hooks.json");
    home.iris(FIRST).exits(0);
    assert!(home.has(".codex/iris/receipt.json") && !home.has(".copilot/iris"));
    home.iris("uninstall --host codex --yes").exits(0);
    home.iris(FIRST).exits(0);
    assert!(!home.has(".codex/iris/receipt.json"));
}

#[test]
fn the_guides_checks_can_be_read_and_a_clean_audit_is_seen() {
    let home = Home::without_model();
    home.write(POLICY, "lang = 'ko'\n[audit]\nmodel = false\nwait = true");
    let mut call = json!({"tool_input": {"command": "rm -rf ~"}});
    home.hook(GATE, call.clone())
        .exits(2)
        .says("광범위한 삭제: 아무것도 실행되지 않았습니다")
        .never_says("broad-delete");
    call["cwd"] = "".into();
    assert!(home.hook(GATE, call).exits(2).stdout.is_ascii());

    home.child_stops("s1", "c1");
    home.iris("log --event audit").says("발견된 문제가 없어");
    let mut worker = home.hook_command(".hermes/scripts/iris-audit-worker.sh");
    Run::of(worker.arg("s2"), b"")
        .exits(0)
        .says("감사를 마쳤고");
}

#[test]
fn the_doctor_names_the_copy_of_the_policy_that_has_the_edit() {
    let home = with(&["claude", "codex"]);
    home.iris(FIRST).exits(0);
    let edited = ".claude/iris/iris.toml";
    let text = home.read(edited).replace("#git = \"ask\"", "git = \"off\"");
    home.remove(edited);
    home.write(edited, &text);
    home.iris("doctor --host codex")
        .says("Switched off: git")
        .never_says(".codex/iris/iris.toml");
}
