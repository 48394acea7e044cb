//! No hook reads the whole log, and no state grows for ever.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::home::*;

fn age(home: &Home, path: &str, days: u64) {
    let file = std::fs::File::open(home.at(path)).unwrap();
    let then = SystemTime::now() - Duration::from_secs(days * 86_400);
    file.set_modified(then).unwrap();
}

/// Whatever reads the log that far back fails.
fn spoil_oldest_log(home: &Home, host: &str) {
    home.write(&format!(".{host}/iris/log/events.3.jsonl/a directory"), "");
}

#[test]
fn stops_and_turns_find_what_they_need_without_the_log() {
    let home = Home::with_claude();
    home.iris("install --host claude --yes --enable send-back")
        .exits(0);
    spoil_oldest_log(&home, "claude");
    let hook = |event, payload| home.claude(event, "work", "s1", payload).to_string();
    home.claude_leaks("work", "s1", Some("child"));
    let stop = |again| json!({"agent_id": "child", "stop_hook_active": again});
    assert!(hook("SubagentStop", stop(false)).contains("You wrote a secret"));
    hook("SubagentStop", stop(true));
    assert!(hook("Stop", json!({})).contains("a.py"));
    assert!(hook("UserPromptSubmit", json!({})).contains("reports/"));
    assert!(
        !home
            .read(".claude/iris/log/events.jsonl")
            .contains("\"fault\"")
    );
}

#[test]
fn log_reads_no_further_back_than_it_shows() {
    let home = Home::installed();
    for command in ["echo one", "echo two", "echo three"] {
        home.gate(command);
    }
    spoil_oldest_log(&home, "hermes");
    let last = home.iris("log -n 2 --json").exits(0);
    assert_eq!(
        last.column("entries", "summary"),
        ["echo two", "echo three"]
    );
    home.iris("log -n 0").exits(1).says("events.3.jsonl");
}

#[test]
fn each_kind_of_state_has_a_limit() {
    let home = Home::with_claude();
    let limits = [("seen", 2_000), ("told", 1_000), ("notes", 500)];
    for (name, limit) in limits {
        for number in 0..limit + 50 {
            home.write(&format!(".claude/iris/state/{name}/{number}.json"), "{}");
        }
    }
    home.claude_leaks("work", "s1", None);
    let said = home.claude("Stop", "work", "s1", json!({}));
    assert!(said.to_string().contains("a.py"));
    for (name, limit) in limits {
        assert!(home.count_in(&format!(".claude/iris/state/{name}")) <= limit);
    }
}

#[test]
fn state_that_has_had_its_time_goes() {
    let home = Home::installed();
    let unexpired = format!("used-{}", jiff::Timestamp::MAX.as_nanosecond());
    let files = [
        ("used-1700000000000000000", 0, false),
        (&unexpired, 400, true),
        ("told/old", 31, false),
        ("told/recent", 29, true),
        ("notes/old", 31, false),
        ("fired/deleted.gate", 400, false),
        ("rehearsal-killed", 2, false),
    ];
    let path = |name| format!(".hermes/iris/state/{name}");
    for (name, days, _) in files {
        home.write(&path(name), "");
        age(&home, &path(name), days);
    }
    home.turn("s1");
    for (name, _, stays) in files {
        assert_eq!(home.has(&path(name)), stays, "{name}");
    }
}

#[test]
fn a_server_that_is_added_after_a_long_pause_is_reported() {
    let home = Home::installed();
    home.write(".hermes/iris/state/seen/a-session-of-4f272a2", "");
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(400 * 86_400);
    for entry in walkdir::WalkDir::new(home.at(".hermes/iris/state")) {
        let file = std::fs::File::open(entry.unwrap().path()).unwrap();
        file.set_modified(long_ago).unwrap();
    }
    home.turn("s1");
    assert!(!home.has(".hermes/iris/state/seen/a-session-of-4f272a2"));
    home.append(CONFIG, "mcp_servers:\n  shop-db:\n    command: serve\n");
    home.iris("audit").says("shop-db");
}
