//! The figures in `docs/contributing/benchmarks.md`, which has the method. Exits 1 if one misses its bound.

mod coding_agents;
mod filter;
mod history;
mod large_inputs;
mod memory;
mod profiles;
mod released;
mod timing;
mod tool_call;
mod undo;

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde_json::{Value, json};
use timing::{Call, in_turns, median};

const TYPICAL: &str = "cd src && grep -rn 'fn main' . | head -20 && git status --short";
const GATE: &str = ".hermes/scripts/iris-guard-pretool.sh";
const INJECT: &str = ".hermes/scripts/iris-inject-pending.sh";

#[allow(clippy::disallowed_methods)]
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// A temporary home, and the build that is installed into it.
struct Home(tempfile::TempDir, String);

impl Home {
    fn new() -> Home {
        let built = env!("CARGO_BIN_EXE_iris-setup");
        Home::with(variable("STATIC_BINARY").unwrap_or_else(|| built.into()))
    }

    fn with(binary: String) -> Home {
        Home(tempfile::tempdir().expect("a temporary directory"), binary)
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn call(
        &self,
        program: impl AsRef<Path>,
        arguments: &str,
        input: Value,
        expected: &'static str,
    ) -> Call {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
            .env_clear()
            .env("HOME", self.0.path())
            .env("PATH", "/usr/bin:/bin");
        Call {
            command,
            input: input.to_string(),
            expected,
        }
    }

    fn iris(&self, arguments: &str) -> Call {
        self.call(&self.1, arguments, Value::Null, "probes")
    }

    fn shell_call(&self, tool: &str, command: &str) -> Value {
        json!({
            "hook_event_name": "PreToolUse",
            "tool_name": tool,
            "tool_input": {"command": command},
            "session_id": "s1",
            "cwd": self.0.path(),
        })
    }

    /// As its entry is written: through the shell, or with `args`.
    fn claude_gate(&self, command: &str) -> Call {
        let settings = std::fs::read(self.at(".claude/settings.json")).expect("the settings");
        let settings: Value = serde_json::from_slice(&settings).expect("JSON");
        let entry = &settings["hooks"]["PreToolUse"][0]["hooks"][0];
        let line = entry["command"].as_str().expect("a command");
        let input = self.shell_call("Bash", command);
        if entry["args"].is_array() {
            return self.call(line, "hook claude PreToolUse", input, "{}");
        }
        let mut call = self.call("/bin/sh", "-c", input, "{}");
        call.command.arg(line);
        call
    }

    fn gate(&self, command: &str) -> Call {
        self.call(
            self.at(GATE),
            "",
            self.shell_call("terminal", command),
            "{}",
        )
    }
}

#[derive(Default)]
struct Table {
    missed: bool,
}

impl Table {
    /// It has no bound: times and sizes say as much about the machine as about us.
    fn figure(&self, what: &str, value: f64, unit: &str) {
        println!("{what:<48} {value:>9.2} {unit}");
    }

    fn ratio(&mut self, what: &str, value: f64, bound: impl RangeBounds<f64> + std::fmt::Debug) {
        let is_met = bound.contains(&value);
        self.missed |= !is_met;
        let verdict = if is_met { "" } else { " MISSED" };
        println!("{what:<48} {value:>9.2} times {bound:?}{verdict}");
    }
}

fn hooks(home: &Home, table: &mut Table) {
    let bash_call = || home.shell_call("Bash", TYPICAL);
    let mut empty = home.call("/bin/true", "", bash_call(), "");
    let mut hermes = home.gate(TYPICAL);
    let mut claude = home.claude_gate(TYPICAL);
    let mut inject = home.call(
        home.at(INJECT),
        "",
        json!({"session_id": "s1", "extra": {"user_message": "hi"}}),
        "",
    );
    let guide_gate = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/guide-gate.sh");
    let mut guide = home.call("/bin/bash", "", bash_call(), "{}");
    guide.command.arg(guide_gate);
    let shellfirm = variable("SHELLFIRM").expect("SHELLFIRM names shellfirm's program");
    let mut peer = home.call(shellfirm, "check --hook claude-code", bash_call(), "");
    assert_eq!(peer.run().1, "", "shellfirm runs without complaint");
    // What no gate behind a launcher can beat.
    let hollow = Home::new();
    for (from, to) in [
        (home.at(GATE), GATE),
        ("/bin/true".into(), ".hermes/iris/bin/iris-setup"),
    ] {
        std::fs::create_dir_all(hollow.at(to).with_file_name(""))
            .and_then(|()| std::fs::copy(from, hollow.at(to)))
            .expect("a copy");
    }
    let mut floor = hollow.call(hollow.at(GATE), "", bash_call(), "block");

    let times = in_turns(
        1_000,
        [
            &mut empty,
            &mut floor,
            &mut hermes,
            &mut claude,
            &mut inject,
            &mut guide,
            &mut peer,
        ],
    );
    let names = [
        "/bin/true",
        "the launcher around /bin/true",
        "Hermes gate",
        "Claude Code gate",
        "inject",
        "the guide's gate",
        "shellfirm",
    ];
    names
        .into_iter()
        .zip(times)
        .for_each(|(name, time)| table.figure(name, time, "ms"));
    let [
        empty,
        _,
        hermes_time,
        claude_time,
        inject_time,
        _,
        peer_time,
    ] = times;
    table.ratio("Hermes gate / true", hermes_time / empty, ..3.5);
    table.ratio("Claude Code gate / true", claude_time / empty, ..3.5);
    table.ratio("inject / true", inject_time / empty, ..3.0);
    table.ratio(
        "shellfirm / Claude Code gate",
        peer_time / claude_time,
        4.0..,
    );
    let [ours, theirs] = [hermes.peak_memory(), peer.peak_memory()];
    table.figure("Hermes gate, resident", ours, "MB");
    table.figure("shellfirm, resident", theirs, "MB");
    table.ratio("Hermes gate / shellfirm, resident", ours / theirs, ..0.6);
}

fn doctors(home: &Home, table: &mut Table) {
    let hermes = variable("HERMES").expect("HERMES names Hermes's program");
    let mut theirs = home.call(
        &hermes,
        "hooks doctor",
        Value::Null,
        "iris-guard-pretool.sh",
    );
    let mut ours = home.iris("doctor --host hermes");
    ours.command
        .env("PATH", Path::new(&hermes).with_file_name(""));
    let [ours, theirs] = in_turns(10, [&mut ours, &mut theirs]);
    table.figure("iris-setup doctor", ours, "ms");
    table.figure("hermes hooks doctor", theirs, "ms");
    table.ratio(
        "hermes hooks doctor / iris-setup doctor",
        theirs / ours,
        4.0..,
    );
}

fn fleets(table: &mut Table) {
    let install = |profiles: usize| {
        let home = Home::new();
        for directory in (0..profiles).map(|n| home.at(&format!(".hermes/profiles/p{n}"))) {
            std::fs::create_dir_all(&directory).expect("a profile");
            std::fs::write(
                directory.join("config.yaml"),
                "model:\n  default: some-model\n",
            )
            .expect("a config");
        }
        home.iris("install --all-profiles --yes --accept-hooks --json")
            .run()
            .0
    };
    let [few, many] = [100, 400].map(|profiles| {
        let time = median((0..3).map(|_| install(profiles)).collect());
        let what = format!("install and doctor, {profiles} profiles");
        table.figure(&what, time, "ms");
        time
    });
    table.ratio("400 profiles / 100", many / few, ..6.0);
}

fn main() -> ExitCode {
    let (home, mut table) = (Home::new(), Table::default());
    home.iris("install --yes --accept-hooks").run();
    home.iris("install --yes --host claude").run();
    type Part<'a> = (&'a str, &'a dyn Fn(&mut Table));
    let parts: [Part; 12] = [
        ("hooks", &|table| hooks(&home, table)),
        ("coding-agents", &coding_agents::measure),
        ("tool-call", &tool_call::measure),
        ("memory", &memory::measure),
        ("history", &history::measure),
        ("released", &released::measure),
        ("large-inputs", &|table| large_inputs::measure(&home, table)),
        ("filter", &|table| filter::measure(&home, table)),
        ("undo", &undo::measure),
        ("doctors", &|table| doctors(&home, table)),
        ("fleets", &fleets),
        ("profiles", &profiles::measure),
    ];
    // As in `cargo bench --bench processes -- undo`.
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for (name, measure) in parts {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            measure(&mut table);
        }
    }
    u8::from(table.missed).into()
}
