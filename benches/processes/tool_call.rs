//! What a person pays: all of our hooks and the plugin around one tool call, in the real Hermes.

use std::path::Path;

use serde_json::Value;

use super::{Home, TYPICAL, Table, variable};

const ROUNDS: usize = 1_000;

pub fn measure(table: &mut Table) {
    let home = Home::new();
    let [bare, _] = medians(&home);
    home.iris("install --yes --accept-hooks").run();
    let [hooked, empty] = medians(&home);

    let log = std::fs::read_to_string(home.at(".hermes/iris/log/events.jsonl")).expect("the log");
    for topic in ["gate", "tool"] {
        let entries = log.matches(&format!("\"event\":\"{topic}\"")).count();
        assert_eq!(entries, ROUNDS, "each call has one {topic} entry");
    }
    table.figure("/bin/true from Hermes's Python", empty, "ms");
    table.figure("tool call in Hermes, without us", bare, "ms");
    table.figure("tool call in Hermes, with us", hooked, "ms");
    let cost = (hooked - bare) / empty;
    table.ratio("all hooks of a tool call / true", cost, ..=6.0);
}

/// The milliseconds of a tool call, and of an empty process.
fn medians(home: &Home) -> [f64; 2] {
    let hermes = variable("HERMES").expect("HERMES names Hermes's program");
    let hermes = Path::new(&hermes).canonicalize().expect("Hermes is there");
    let mut python = home.call(hermes.with_file_name("python"), "", Value::Null, "");
    let script = include_str!("tool_call.py");
    let output = python
        .command
        .args(["-c", script, TYPICAL, &ROUNDS.to_string()])
        .env("HERMES_DISABLE_LAZY_INSTALLS", "1")
        .output()
        .expect("Python starts");
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).expect("two figures")
}
