//! The gates of Codex, OpenCode and Copilot CLI, each started as its host starts it.

use serde_json::{Value, json};

use super::timing::in_turns;
use super::{Home, TYPICAL, Table};

fn stored(home: &Home, path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(home.at(path)).expect("the hooks")).expect("JSON")
}

pub fn measure(table: &mut Table) {
    let home = Home::new();
    for host in ["codex --accept-hooks", "opencode", "copilot"] {
        home.iris(&format!("install --yes --host {host}")).run();
    }
    let mut empty = home.call("/bin/true", "", home.shell_call("Bash", TYPICAL), "");

    let hooks = stored(&home, ".codex/hooks.json");
    let line = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let mut codex = home.call("/bin/sh", "-c", home.shell_call("Bash", TYPICAL), "{}");
    codex.command.arg(line.expect("a command"));

    let mut opencode = home.call(
        home.at(".config/opencode/iris/bin/iris-setup"),
        "hook opencode tool.execute.before",
        home.shell_call("bash", TYPICAL),
        "{}",
    );

    let hooks = stored(&home, ".copilot/hooks/iris-setup.json");
    let entry = &hooks["hooks"]["preToolUse"][0];
    let payload = json!({
        "sessionId": "s1",
        "cwd": home.at(""),
        "toolName": "bash",
        "toolArgs": {"command": TYPICAL},
    });
    let mut copilot = home.call(
        entry["exec"].as_str().expect("a program"),
        "",
        payload,
        "{}",
    );
    let arguments = entry["args"].as_array().expect("arguments");
    copilot
        .command
        .args(arguments.iter().filter_map(Value::as_str));

    let [empty, gates @ ..] =
        in_turns(1_000, [&mut empty, &mut codex, &mut opencode, &mut copilot]);
    for (host, time) in ["Codex", "OpenCode", "Copilot CLI"].into_iter().zip(gates) {
        table.figure(&format!("{host} gate"), time, "ms");
        table.ratio(&format!("{host} gate / true"), time / empty, ..3.5);
    }
}
