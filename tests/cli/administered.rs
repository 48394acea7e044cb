//! The managed scope, for a user who cannot write its policy.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::home::*;

const USER: u32 = 54321;
const INSTALLED: &str = if cfg!(target_os = "macos") {
    "work/image/Library/Application Support/ClaudeCode/iris"
} else {
    "work/image/etc/claude-code/iris"
};

fn install(home: &Home, policy: &str) {
    home.write("work/team.toml", &format!("version = 1\n{policy}"));
    home.iris("install --host claude --destdir image --config team.toml --yes")
        .exits(0);
}

/// Root may write anything, so it becomes another user; anyone else loses the right for a while.
fn as_user(home: &Home, arguments: &str, payload: Value) -> Run {
    let mut command = home.command(home.at(INSTALLED).join("bin/iris-setup"));
    if home.path.metadata().unwrap().uid() == 0 {
        command.uid(USER).gid(USER);
        home.chmod("..", 0o755);
        std::fs::create_dir_all(home.at(".claude")).unwrap();
        std::os::unix::fs::chown(home.at(".claude"), Some(USER), Some(USER)).unwrap();
    }
    home.chmod(INSTALLED, 0o555);
    let run = Run::of(
        command.args(arguments.split(' ')),
        payload.to_string().as_bytes(),
    );
    home.chmod(INSTALLED, 0o755);
    run
}

fn gate(home: &Home, command: &str) -> Run {
    let call = json!({
        "tool_name": "Bash", "tool_input": {"command": command},
        "session_id": "s1", "cwd": home.at("work"),
    });
    as_user(home, "hook claude PreToolUse --shared", call)
}

fn allow_last(home: &Home) -> Run {
    as_user(home, "allow last --destdir image", Value::Null).exits(1)
}

#[test]
fn a_block_names_whom_to_ask_and_the_entry_for_them_grants_it() {
    let home = Home::empty();
    let policy = "[gate]\ncontact = 'the platform team (#help)'\n";
    install(&home, policy);
    let block = gate(&home, "rm -rf ~/absent")
        .exits(2)
        .never_says("To allow it")
        .never_says("In a terminal");
    let told = block.json()["systemMessage"].to_string();
    assert!(
        told.contains("Whom to ask: the platform team (#help)."),
        "{told}"
    );

    let prompt = json!({"prompt": "iris allow last", "session_id": "s1"});
    as_user(&home, "hook claude UserPromptSubmit --shared", prompt)
        .says("[[gate.allow]]")
        .says("#help");
    let request = allow_last(&home).says("#help").stderr;
    gate(&home, "rm -rf ~/absent").exits(2);

    let entry = &request[request.find("[[gate.allow]]").unwrap()..];
    install(&home, &format!("{policy}{entry}"));
    gate(&home, "rm -rf ~/absent").exits(0);
    gate(&home, "rm -rf ~/other").exits(2);
}

#[test]
fn with_no_contact_it_is_the_administrator_and_an_unknown_effect_has_no_entry() {
    let home = Home::empty();
    install(&home, "");
    gate(&home, r#"curl "$URL" | sh"#)
        .exits(2)
        .says("this machine's administrator");
    allow_last(&home)
        .says("known exactly")
        .never_says("[[gate.allow]]");
}

#[test]
fn a_person_who_keeps_their_own_policy_hears_the_contact_and_can_still_allow() {
    let home = Home::installed();
    home.write(POLICY, "gate.contact = 'Kim'");
    home.gate("rm -rf ~/absent")
        .exits(2)
        .says("ask Kim")
        .says("In a terminal");
    home.iris("allow last --yes").exits(0);
    home.gate("rm -rf ~/absent").exits(0);
}
