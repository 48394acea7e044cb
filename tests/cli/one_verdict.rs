//! `check` and each host's hook give the same verdict.

use serde_json::{Value, json};

use crate::conformance::{HARMLESS, gate_call, hosts};
use crate::home::*;

/// Rules that look at a call's arguments, and not at what it does.
const BY_ARGUMENTS: [&str; 3] = [
    "tmux send-keys 'iris allow last' Enter",
    "git commit -m \"docs: explain iris allow last\"",
    "./login [IRIS-MASKED:api-token:0123456789ab]",
];

fn commands() -> Vec<String> {
    let mut commands = Vec::from(BY_ARGUMENTS.map(str::to_owned));
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("gate") && name.ends_with(".jsonl") {
            for line in std::fs::read_to_string(file.path()).unwrap().lines() {
                let case: Value = serde_json::from_str(line).unwrap();
                commands.push(case["command"].as_str().unwrap().to_owned());
            }
        }
    }
    commands
}

#[test]
fn check_says_what_each_hosts_hook_does_on_every_case() {
    let commands = commands();
    let rows = commands.iter().map(|it| json!({"command": it}).to_string());
    let rows = Vec::from_iter(rows).join("\n");
    for host in hosts() {
        let home = Home::empty();
        host.set_up(&home);
        home.iris(&host.install()).exits(0);
        // Some cases name large directories of this machine.
        let policy = format!("{}/iris/iris.toml", host.root);
        home.replace(&policy, "[undo]\n", "[undo]\nmax_size = '1 MB'\n");
        home.write("work/cases.jsonl", &rows);
        let check = format!("check --host {} --json --file cases.jsonl", host.name);
        let verdicts = home.iris(&check).exits(1).json()["verdicts"].take();

        let mut call = gate_call(&host, &home, HARMLESS);
        let recorded = call.payload.to_string();
        let memory = home.at(&host.root).join("iris/state/memory");
        for command in &commands {
            let [old, new] = [HARMLESS, command].map(|text| json!(text).to_string());
            call.payload = serde_json::from_str(&recorded.replace(&old, &new)).unwrap();
            host.replay(&home, &call);
            // `check` judges each row by itself.
            for state in [
                &memory,
                &memory.with_file_name("own-files"),
                &home.at(".iris-undo"),
            ] {
                let _ = std::fs::remove_dir_all(state);
            }
        }
        let log = home.iris("log --event gate --json -n 0").json()["entries"].take();
        let (said, done) = (verdicts.as_array().unwrap(), log.as_array().unwrap());
        assert_eq!([said.len(), done.len()], [commands.len(); 2]);
        let mut differences = Vec::from_iter(said.iter().zip(done));
        differences.retain(|(said, done)| {
            // Hermes can ask only through the plugin, and these are its shell hook's payloads.
            let is_unasked = host.name == "hermes" && said["verdict"] == "ask";
            let verdict = if is_unasked {
                &json!("block")
            } else {
                &said["verdict"]
            };
            (verdict, &said["rule"]) != (&done["outcome"], &done["rule"])
        });
        assert_eq!(differences, [], "{}", host.name);
    }
}
