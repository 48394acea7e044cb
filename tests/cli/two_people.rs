//! Two people and a scheduled job on one gateway, with payloads as the plugin sends them.

use serde_json::{Value, json};

use crate::home::*;

fn address(person: &str) -> Value {
    json!({"platform": "telegram", "chat": person, "thread": ""})
}

fn chat(person: &str) -> String {
    format!("agent:main:telegram:dm:{person}")
}

fn hook(home: &Home, name: &str, session: &str, command: &str, mut extra: Value) -> String {
    extra["has_command"] = true.into();
    extra["cwd_is_exact"] = true.into();
    let payload = json!({
        "session_id": session, "cwd": home.at("work"), "extra": extra,
        "tool_name": "terminal", "tool_input": {"command": command},
    });
    let mut hook = home.hook_command(".hermes/iris/bin/iris-setup");
    hook.args(["hook", "hermes", name])
        .env("TELEGRAM_ALLOWED_USERS", "kim,lee");
    Run::of(&mut hook, payload.to_string().as_bytes()).stdout
}

fn types(home: &Home, person: &str, words: &str) -> String {
    let extra = json!({
        "platform": "telegram", "sender_id": person, "chat": chat(person),
        "address": address(person), "may_decide": true, "words": words,
    });
    hook(home, "command", "", "", extra)
}

/// Each has a conversation of their own name, and kim's chat is the home channel.
fn starts(home: &Home, person: &str) -> String {
    let sessions = json!({chat("kim"): {"session_id": "kim"}, chat("lee"): {"session_id": "lee"}});
    home.write(
        ".hermes/profiles/sophie/sessions/sessions.json",
        &sessions.to_string(),
    );
    let extra = json!({
        "platform": "telegram", "sender_id": person, "address": address(person), "home_channel": address("kim"),
    });
    hook(home, "inject", person, "", extra.clone());
    hook(home, "start", person, "", extra)
}

fn sent_to(home: &Home, person: &str) -> String {
    let files = home.at(".hermes/iris/state/outbox").read_dir().unwrap();
    let messages = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    messages
        .filter(|it| it.contains(&format!("\"{person}\"")))
        .collect()
}

#[test]
fn a_lasting_exception_is_seen_and_revoked_only_where_its_block_was() {
    let home = Home::installed();
    for person in ["kim", "lee"] {
        starts(&home, person);
    }
    hook(&home, "gate", "kim", "rm -rf ~/clients", json!({}));
    home.iris("allow last --always --yes").exits(0);
    assert!(!types(&home, "lee", "allow").contains("clients"));
    assert!(types(&home, "lee", "revoke all").contains("No exception"));
    assert!(types(&home, "kim", "revoke all").contains("revoked: 1"));
}

#[test]
fn new_code_is_told_to_the_home_channel_whoever_starts_first() {
    let home = Home::installed();
    home.append(CONFIG, "mcp_servers: {crm: {command: npx}}\n");
    starts(&home, "lee");
    assert!(sent_to(&home, "lee").contains("MCP server crm"));
    assert!(sent_to(&home, "kim").contains("MCP server crm"));
}

#[test]
fn a_jobs_loss_is_undone_from_the_chat_that_was_told_and_a_job_with_no_chat_shows_in_the_doctor() {
    let home = Home::installed();
    let job = json!({"platform": "cron", "address": address("kim"), "tool_call_id": "c1"});
    home.write("work/record.txt", "words that matter");
    hook(&home, "start", "job", "", job.clone());
    hook(&home, "gate", "job", "rm record.txt", job.clone());
    home.remove("work/record.txt");
    hook(&home, "record", "job", "rm record.txt", job);
    assert!(sent_to(&home, "kim").contains("record.txt"));
    assert!(types(&home, "lee", "undo last").contains("No loss"));
    types(&home, "kim", "undo last");
    assert!(home.has("work/record.txt"));

    home.iris("doctor").never_says("/sethome");
    hook(
        &home,
        "gate",
        "other",
        "rm -rf ~",
        json!({"platform": "cron"}),
    );
    home.iris("doctor").says("/sethome");
}
