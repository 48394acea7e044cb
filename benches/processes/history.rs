//! What a long history costs: each hook with 20 MB of log and 500 reports, beside an empty state.

use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::timing::{Call, in_turns};
use super::{GATE, Home, INJECT, TYPICAL, Table};

const ROUNDS: usize = 200;
const LOG_FILES: [&str; 4] = ["events.3", "events.2", "events.1", "events"];
/// The last leaves room for what the rounds add, so that none of it is rotated away.
const LOG_FILE_BYTES: [usize; 4] = [5_300_000, 5_300_000, 5_300_000, 4_100_000];
const REPORTS: usize = 500;

pub fn measure(table: &mut Table) {
    let [empty, used] = [Home::new(), Home::new()].map(installed);
    fill_log(&used);
    fill_reports(&used, ".hermes", ".hermes/run/iris-pending");
    fill_reports(&used, ".claude", ".claude/iris/pending");
    for ((name, mut before), (_, mut after)) in hooks(&empty).into_iter().zip(hooks(&used)) {
        let [before, after] = in_turns(ROUNDS, [&mut before, &mut after]);
        let what = format!("{name}, long history / none");
        table.ratio(&what, after / before, ..2.0);
    }
    let mut logs = [&empty, &used].map(|home| Call {
        expected: "default",
        ..home.iris("log --host hermes")
    });
    let [short, long] = in_turns(30, logs.each_mut());
    table.figure("log of 20 MB", long, "ms");
    table.ratio("log of 20 MB / a short one", long / short, ..2.0);
    let [short, long] = logs.map(|log| log.peak_memory());
    table.ratio("the same, resident", long / short, ..1.5);
}

/// A stop waits for its worker, so that the built-in audit is timed with it.
pub fn installed(home: Home) -> Home {
    let options = "install --yes --enable hard-gate --disable model-audit";
    for rest in ["--accept-hooks", "--host claude --enable send-back"] {
        home.iris(&format!("{options} {rest}")).run();
    }
    home
}

pub fn hooks(home: &Home) -> Vec<(&'static str, Call)> {
    let hermes = |script: &str, extra: Value| {
        let mut payload = home.shell_call("terminal", TYPICAL);
        payload["extra"] = extra;
        home.call(home.at(script), "", payload, "")
    };
    let claude = |event: &'static str| {
        let mut payload = home.shell_call("Bash", TYPICAL);
        if event == "SubagentStop" {
            payload["agent_id"] = "child".into();
        }
        let binary = home.at(".claude/iris/bin/iris-setup");
        let arguments = format!("hook claude {event}");
        (event, home.call(binary, &arguments, payload, "{"))
    };
    let record = ".hermes/scripts/iris-record-posttool.sh";
    let stop = ".hermes/scripts/iris-audit-on-subagent.sh";
    let child = json!({"child_session_id": "child", "duration_ms": 60_000});
    vec![
        ("pre_tool_call", hermes(GATE, json!({}))),
        ("post_tool_call", hermes(record, json!({"status": "ok"}))),
        ("pre_llm_call", hermes(INJECT, json!({}))),
        (
            "a first turn",
            hermes(INJECT, json!({"is_first_turn": true})),
        ),
        ("subagent_stop", hermes(stop, child)),
        claude("PreToolUse"),
        claude("PostToolUse"),
        claude("SessionStart"),
        claude("UserPromptSubmit"),
        claude("SubagentStop"),
        claude("Stop"),
    ]
}

/// All of it is recent and of the conversation that is timed, so no filter makes it cheap.
fn fill_log(home: &Home) {
    let directory = home.at(".iris-setup/log");
    let line = |host: &str, workspace: &Path| {
        let entry = json!({
            "v": 1, "time": Timestamp::now(), "event": "tool", "outcome": "ok", "host": host,
            "profile": workspace, "session": "s1", "tool": "terminal", "summary": TYPICAL,
            "duration_ms": 12,
        });
        format!("{entry}\n")
    };
    let line = line("hermes", Path::new("default")) + &line("claude", home.0.path());
    for (name, bytes) in LOG_FILES.into_iter().zip(LOG_FILE_BYTES) {
        let path = directory.join(format!("{name}.jsonl"));
        fs::write(path, line.repeat(bytes / line.len())).expect("a log");
    }
}

/// Every one still waits, for a conversation in another workspace.
fn fill_reports(home: &Home, host: &str, pending: &str) {
    let [kept, pending] = [home.at(host).join("iris/reports"), home.at(pending)];
    for directory in [&kept, &pending] {
        fs::create_dir_all(directory).expect("a directory");
    }
    for number in 0..REPORTS {
        let id = format!("20260101-000000-{number:06}");
        let header = json!({
            "id": id, "time": Timestamp::now() - SignedDuration::from_hours(2), "kind": "model",
            "profile": "elsewhere", "session": id,
        });
        let findings = "- [low] A finding. → A step.\n".repeat(20);
        let report = format!("<!-- iris-report-1 {header} -->\n{findings}");
        for directory in [&kept, &pending] {
            fs::write(directory.join(format!("{id}.md")), &report).expect("a report");
        }
    }
}
