//! The figures in `docs/benchmarks.md`, which has the method. Exits 1 if one misses its target.

mod coding_agents;
mod history;
mod memory;
mod timing;
mod tool_call;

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

struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Home {
        Home(tempfile::tempdir().expect("a temporary directory"))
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
        let program =
            variable("STATIC_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_iris-setup").into());
        self.call(program, arguments, Value::Null, "probes")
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
    fn row(
        &mut self,
        what: &str,
        value: f64,
        unit: &str,
        target: impl RangeBounds<f64> + std::fmt::Debug,
    ) {
        let verdict = if target.contains(&value) {
            ""
        } else {
            " MISSED"
        };
        self.missed |= !verdict.is_empty();
        println!("{what:<48} {value:>9.2} {unit:<5} {target:?}{verdict}");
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
        .for_each(|(name, time)| table.row(name, time, "ms", ..));
    let [
        empty,
        _,
        hermes_time,
        claude_time,
        inject_time,
        _,
        peer_time,
    ] = times;
    table.row("Hermes gate / true", hermes_time / empty, "times", ..3.0);
    table.row(
        "Claude Code gate / true",
        claude_time / empty,
        "times",
        ..3.0,
    );
    table.row("inject / true", inject_time / empty, "times", ..3.0);
    table.row(
        "shellfirm / Claude Code gate",
        peer_time / claude_time,
        "times",
        5.0..,
    );
    table.row("Hermes gate, resident", hermes.peak_memory(), "MB", ..6.0);
    table.row("shellfirm, resident", peer.peak_memory(), "MB", ..);
}

fn large_inputs(home: &Home, table: &mut Table) {
    let text = |bytes: usize| {
        let line = "2026-03-14 09:26:53 INFO order 48213 of user=kim took 12.5 ms; \
            주문이 접수되었습니다 (key: a1f3)\n";
        line.repeat(bytes / line.len())
    };
    let heredoc = |bytes| home.gate(&format!("cat > notes.txt <<EOF\n{}EOF", text(bytes)));
    let list = |count| {
        home.gate(
            &(0..count)
                .map(|n| format!("cp src/{n}.txt out/{n}.txt\n"))
                .collect::<String>(),
        )
    };
    let [megabyte, half, many, fewer] = in_turns(
        30,
        [
            &mut heredoc(1_000_000),
            &mut heredoc(500_000),
            &mut list(10_000),
            &mut list(5_000),
        ],
    );
    table.row("heredoc of 0.5 MB", half, "ms", ..);
    table.row("heredoc of 1 MB", megabyte, "ms", ..50.0);
    table.row("5,000 commands", fewer, "ms", ..);
    table.row("10,000 commands", many, "ms", ..200.0);

    let history = vec![json!({"role": "tool", "content": text(5_000)}); 2_000];
    let extra = json!({"user_message": "hi", "conversation_history": history});
    let turn = json!({"session_id": "s1", "extra": extra});
    let mut inject = home.call(home.at(INJECT), "", turn, "");
    table.row(
        "inject, 10 MB history",
        in_turns(30, [&mut inject])[0],
        "ms",
        ..30.0,
    );
    table.row(
        "inject, 10 MB history, resident",
        inject.peak_memory(),
        "MB",
        ..16.0,
    );

    let messages = json!([{"role": "user", "content": text(20_000_000)}]);
    let request = json!({"session_id": "s1", "extra": {"messages": messages}});
    let mut scan = home.call(
        home.at(".hermes/iris/bin/iris-setup"),
        "hook hermes request",
        request,
        "{}",
    );
    table.row(
        "detector, secrets and personal data",
        20_000.0 / in_turns(10, [&mut scan])[0],
        "MB/s",
        100.0..,
    );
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
    table.row("iris-setup doctor", ours, "ms", ..);
    table.row("hermes hooks doctor", theirs, "ms", ..);
    table.row(
        "hermes hooks doctor / iris-setup doctor",
        theirs / ours,
        "times",
        5.0..,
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
    for (profiles, target) in [(100, f64::INFINITY), (200, 3_000.0), (400, f64::INFINITY)] {
        let time = median((0..3).map(|_| install(profiles)).collect());
        table.row(
            &format!("install and doctor, {profiles} profiles"),
            time,
            "ms",
            ..target,
        );
    }
}

fn main() -> ExitCode {
    let (home, mut table) = (Home::new(), Table::default());
    home.iris("install --yes --accept-hooks").run();
    home.iris("install --yes --host claude").run();
    hooks(&home, &mut table);
    coding_agents::measure(&mut table);
    tool_call::measure(&mut table);
    memory::measure(&mut table);
    history::measure(&mut table);
    large_inputs(&home, &mut table);
    doctors(&home, &mut table);
    fleets(&mut table);
    u8::from(table.missed).into()
}
