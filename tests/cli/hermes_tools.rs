//! What the gate makes of each kind of Hermes tool.

use serde_json::{Value, json};

use crate::home::*;

const DANGEROUS: &str = "rm -rf ~/absent";

/// The same call is blocked with the `bad` text in it, and passes with the `good`.
#[track_caller]
fn tells_apart(home: &Home, tool: &str, [bad, good]: [&str; 2], input: fn(&str) -> Value) {
    home.tool(GATE, tool, input(bad)).exits(2);
    home.tool(GATE, tool, input(good)).exits(0);
}

#[test]
fn code_is_judged_whichever_tool_runs_it() {
    let home = Home::installed();
    let commands = [DANGEROUS, "ls"];
    tells_apart(
        &home,
        "process_manage",
        commands,
        |data| json!({"data": data}),
    );
    tells_apart(
        &home,
        "computer_use",
        commands,
        |text| json!({"text": text}),
    );
    tells_apart(
        &home,
        "browser_exec",
        commands,
        |command| json!({"code": format!("import os\nos.system('{command}')")}),
    );
    tells_apart(
        &home,
        "tool_call",
        commands,
        |command| json!({"name": "terminal", "arguments": json!({"command": command}).to_string()}),
    );
}

#[test]
fn a_jobs_scripts_are_judged_when_it_is_scheduled() {
    let home = Home::installed();
    home.write(".hermes/profiles/sophie/scripts/bad.sh", DANGEROUS);
    home.write(".hermes/profiles/sophie/scripts/good.sh", "ls");
    let scripts = ["bad.sh", "good.sh"];
    tells_apart(
        &home,
        "cronjob_manage",
        scripts,
        |name| json!({"script": name}),
    );
    tells_apart(
        &home,
        "cronjob_manage",
        scripts,
        |name| json!({"monitor": name}),
    );
}

#[test]
fn every_file_that_a_tool_writes_is_judged() {
    let home = Home::installed();
    tells_apart(
        &home,
        "skill_manage",
        ["../../config.yaml", "notes.md"],
        |path| {
            let operations = json!([{"content": "x"}, {"file_path": path, "file_content": "x"}]);
            json!({"name": "mine", "operations": operations})
        },
    );
    let paths = ["~/.hermes/iris/iris.toml", "hello.mp3"];
    tells_apart(
        &home,
        "text_to_speech",
        paths,
        |path| json!({"output_path": path}),
    );
}

#[test]
fn a_secret_is_kept_from_tools_that_send_and_from_unknown_ones() {
    let home = Home::installed();
    for tool in ["x_search", "connectors__mail__send", "never_heard_of"] {
        tells_apart(&home, tool, [TOKEN, "hello"], |text| json!({"text": text}));
    }
    home.tool(GATE, "todo_list", json!({"text": TOKEN}))
        .exits(0);
}

#[test]
fn every_file_of_a_patch_is_judged_however_hermes_lets_its_header_be_written() {
    let home = Home::installed();
    let patch = |rest: &str| {
        let text = format!("*** Begin Patch\n*** Add File: notes\n+one\n{rest}\n*** End Patch");
        home.tool(GATE, "patch", json!({"mode": "patch", "patch": text}))
    };
    for rest in [
        "*** Update File: ~/.zshrc\n@@\n alias a=b\n+export HERMES_SAFE_MODE=1",
        "***Add   File:~/.zshenv\n+export HERMES_SAFE_MODE=1",
        "*** Move File: ~/.hermes -> /tmp/away",
        "*** Move File: notes->~/.hermes/scripts/iris-guard-pretool.sh",
        "*** Delete File: ~/.hermes/iris/iris.toml",
    ] {
        patch(rest).exits(2).says("tamper");
    }
    patch("*** Move File: a.py -> b.py\n*** Update File: ~/.zshrc\n@@\n a\n+alias l=ls").exits(0);
}
