//! What the start of a conversation says of a lapse.

use serde_json::{Value, json};

use crate::home::*;

fn notice(home: &Home, session: &str, platform: &str) -> Value {
    let payload = json!({"session_id": session, "extra": {"platform": platform}});
    let mut start = home.hook_command(BINARY);
    start.args(["hook", "hermes", "start"]);
    Run::of(&mut start, payload.to_string().as_bytes())
        .exits(0)
        .json()["notice"]
        .clone()
}

#[test]
fn each_conversation_hears_each_lapse_once() {
    let home = Home::installed();
    assert!(notice(&home, "s1", "cli").is_null());
    home.chmod(GATE, 0o644);
    assert!(notice(&home, "child", "subagent").is_null());
    for session in ["s1", "s2"] {
        let told = notice(&home, session, "cli");
        assert!(told.as_str().unwrap().ends_with("iris-setup doctor --fix"));
        assert!(notice(&home, session, "cli").is_null());
    }
    home.remove(ALLOWLIST);
    let told = notice(&home, "s1", "cli");
    assert!(
        told.as_str()
            .unwrap()
            .ends_with("doctor --fix --accept-hooks")
    );
}

#[test]
fn a_failing_hook_is_a_lapse() {
    let home = Home::installed();
    Run::of(&mut home.hook_command(RECORD), b"not json").exits(0);
    let told = notice(&home, "s1", "cli");
    assert!(told.as_str().unwrap().contains("log --event fault"));
}

#[test]
fn every_reply_is_ascii() {
    let home = Home::installed();
    let judged = home.gate("rm -rf ~/없음");
    home.remove(BINARY);
    for run in [judged, home.gate("ls")] {
        assert!(run.stdout.is_ascii());
        assert!(
            run.json()["reason"]
                .as_str()
                .unwrap()
                .contains(" blocked — ")
        );
    }
}
