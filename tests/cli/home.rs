//! A throw-away home with an awkward name. Everything in it runs with a cleared environment.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

pub const INSTALL: &str = "install -p sophie --yes --accept-hooks";
pub const CONFIG: &str = ".hermes/profiles/sophie/config.yaml";
pub const ALLOWLIST: &str = ".hermes/profiles/sophie/shell-hooks-allowlist.json";
pub const AUDITOR_CONFIG: &str = ".hermes/profiles/iris/config.yaml";
pub const POLICY: &str = ".hermes/iris/iris.toml";
pub const RECEIPT: &str = ".hermes/iris/receipt.json";
pub const BINARY: &str = ".hermes/iris/bin/iris-setup";
pub const LOG: &str = ".hermes/iris/log/events.jsonl";
pub const GATE: &str = ".hermes/scripts/iris-guard-pretool.sh";
pub const STOP: &str = ".hermes/scripts/iris-audit-on-subagent.sh";
pub const INJECT: &str = ".hermes/scripts/iris-inject-pending.sh";
pub const RECORD: &str = ".hermes/scripts/iris-record-posttool.sh";
pub const TOKEN: &str = concat!("ghp_", "Zq7Lm2Xv9Rt4Kd8Wn3Hs6Yb1Pc5Fg0Ja7Ue2");
pub const MINE: &str = "# mine\nmodel:\n  default: some-model\n";
/// The home in fixtures and snapshots.
pub const USUAL_HOME: &str = "/home/user";

pub struct Home {
    _directory: tempfile::TempDir,
    pub path: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin
            .write_all(input)
            .and_then(|()| stdin.rewind())
            .unwrap();
        let output = command.stdin(Stdio::from(stdin)).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Run {
        assert!(
            self.all().contains(words),
            "no {words:?} in:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Run {
        assert!(!self.all().contains(words), "{words:?} in:\n{}", self.all());
        self
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }

    /// One field of each item in a list of the JSON document.
    #[track_caller]
    pub fn column(&self, list: &str, field: &str) -> Vec<String> {
        let items = self.json()[list].as_array().expect(list).clone();
        items
            .iter()
            .map(|item| item[field].as_str().unwrap_or_default().to_owned())
            .collect()
    }

    /// The ids of the findings with this status, each once.
    #[track_caller]
    pub fn ids(&self, status: &str) -> Vec<String> {
        let findings = self
            .column("findings", "id")
            .into_iter()
            .zip(self.column("findings", "status"));
        let mut ids: Vec<_> = findings
            .filter(|(_, found)| found == status)
            .map(|(id, _)| id)
            .collect();
        ids.dedup();
        ids
    }
}

impl Home {
    pub fn empty() -> Home {
        Home::named("소피's \"home\"")
    }

    pub fn named(name: &str) -> Home {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().canonicalize().unwrap().join(name);
        fs::create_dir_all(path.join("work")).unwrap();
        Home {
            _directory: directory,
            path,
        }
    }

    /// With the profile `sophie`, and a stand-in for Hermes that finds nothing when it audits.
    pub fn with_hermes() -> Home {
        let home = Home::empty();
        home.write(CONFIG, MINE);
        home.write(
            "lib/python3.11/site-packages/hermes_agent-0.19.0.dist-info/METADATA",
            "",
        );
        home.program("bin/hermes", "echo '[SILENT]'");
        home
    }

    pub fn installed() -> Home {
        let home = Home::with_hermes();
        home.iris(&format!("{INSTALL} --auditor-model-from sophie"))
            .exits(0);
        home
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.path.join(path)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env_clear()
            .current_dir(self.at("work"))
            .env("HOME", &self.path);
        command.env(
            "PATH",
            format!("{}:/usr/bin:/bin", self.at("bin").display()),
        );
        command.env("XDG_RUNTIME_DIR", self.path.parent().unwrap());
        command.env("HERMES_MANAGED_DIR", self.at("etc/hermes"));
        command
    }

    /// The built program. The arguments are split as a shell would, but no shell sees them.
    pub fn iris_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_iris-setup"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn iris(&self, arguments: &str) -> Run {
        Run::of(&mut self.iris_command(arguments), b"")
    }

    pub fn hook_command(&self, program: &str) -> Command {
        let mut command = self.command(self.at(program));
        command.env("HERMES_HOME", self.at(".hermes/profiles/sophie"));
        command
    }

    /// Calls a script as Hermes does for the profile `sophie`.
    pub fn hook(&self, script: &str, payload: Value) -> Run {
        Run::of(
            &mut self.hook_command(script),
            payload.to_string().as_bytes(),
        )
    }

    pub fn tool(&self, script: &str, tool: &str, input: Value) -> Run {
        let cwd = self.at("work");
        let call = json!({"tool_name": tool, "tool_input": input, "session_id": "s1", "cwd": cwd});
        self.hook(script, call)
    }

    pub fn gate(&self, command: &str) -> Run {
        self.tool(GATE, "terminal", json!({"command": command}))
    }

    pub fn stop(&self, session: &str) -> Run {
        let extra = json!({"child_summary": format!("work of {session}")});
        self.hook(STOP, json!({"session_id": session, "extra": extra}))
    }

    /// The context that a turn of this conversation gets.
    pub fn turn(&self, session: &str) -> Option<String> {
        let run = self
            .hook(
                INJECT,
                json!({"session_id": session, "extra": {"user_message": "hi"}}),
            )
            .exits(0);
        (!run.stdout.is_empty()).then(|| run.json()["context"].as_str().unwrap().to_owned())
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
    }

    pub fn program(&self, path: &str, body: &str) {
        // macOS remembers the signature of a file that has run, so a binary is never overwritten.
        if path.ends_with("/iris-setup") && self.has(path) {
            self.remove(path);
        }
        self.write(path, &format!("#!/bin/sh\n{body}\n"));
        self.chmod(path, 0o755);
    }

    #[track_caller]
    pub fn append(&self, path: &str, text: &str) {
        self.write(path, &(self.read(path) + text));
    }

    /// Gives a setting that a policy shows as a comment a value of the person's.
    #[track_caller]
    pub fn choose(&self, policy: &str, key: &str, value: &str) {
        self.replace(
            policy,
            &format!("#{key} = "),
            &format!("{key} = {value} # was "),
        );
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(
            self.read(path).contains(old),
            "no {old:?} in {}",
            self.read(path)
        );
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    /// Changes a YAML or JSON file as a host saves it: whole, in its own layout, without comments.
    pub fn resave(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.value(path);
        change(&mut value);
        self.write(
            path,
            &if path.ends_with(".json") {
                value.to_string()
            } else {
                serde_yaml::to_string(&value).unwrap()
            },
        );
    }

    pub fn value(&self, path: &str) -> Value {
        serde_yaml::from_str(self.read(path).trim_start_matches('\u{feff}')).unwrap()
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).expect(path)
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.at(path))
            .or_else(|_| fs::remove_dir_all(self.at(path)))
            .unwrap();
    }

    pub fn rename_profile(&self, from: &str, to: &str) {
        let profiles = self.at(".hermes/profiles");
        fs::rename(profiles.join(from), profiles.join(to)).unwrap();
    }

    pub fn has(&self, path: &str) -> bool {
        self.at(path).exists()
    }

    pub fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.at(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn mode(&self, path: &str) -> u32 {
        fs::metadata(self.at(path)).unwrap().mode() & 0o777
    }

    /// Every path in the home, with its mode and its text, or words that stand for what it holds.
    pub fn snapshot(&self) -> BTreeMap<String, (u32, String)> {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(&self.path).min_depth(1) {
            let entry = entry.unwrap();
            let content = if entry.file_type().is_file() {
                let text = String::from_utf8(fs::read(entry.path()).unwrap());
                text.unwrap_or_else(|binary| format!("(binary {})", sha256(binary.as_bytes())))
            } else if entry.file_type().is_symlink() {
                format!(
                    "(link to {})",
                    fs::read_link(entry.path()).unwrap().display()
                )
            } else {
                "(directory or device)".to_owned()
            };
            let name = entry
                .path()
                .strip_prefix(&self.path)
                .unwrap()
                .to_string_lossy();
            let mode = entry.path().symlink_metadata().unwrap().mode() & 0o777;
            files.insert(name.into_owned(), (mode, content));
        }
        files
    }

    /// The outcomes of the logged entries of one kind.
    pub fn outcomes(&self, event: &str) -> Vec<String> {
        self.iris(&format!("log --json -n 0 --event {event}"))
            .exits(0)
            .column("entries", "outcome")
    }

    /// The setup that the guide has people make, with `gate` as the gate's script.
    pub fn by_hand(&self, gate: &str) {
        self.program(GATE, gate);
        let (mut hooks, mut approvals) = (json!({}), Vec::new());
        for (event, script) in [
            ("pre_tool_call", GATE),
            ("subagent_stop", STOP),
            ("pre_llm_call", INJECT),
        ] {
            if script != GATE {
                self.program(script, "touch \"$HOME/foreign-hook-ran\"");
            }
            let command = format!(
                "sh {}",
                shlex::try_quote(self.at(script).to_str().unwrap()).unwrap()
            );
            hooks[event] = json!([{"command": command}]);
            approvals.push(json!({"event": event, "command": command}));
        }
        hooks["pre_tool_call"][0]["matcher"] = "terminal".into();
        self.append(
            CONFIG,
            &serde_yaml::to_string(&json!({"hooks": hooks})).unwrap(),
        );
        self.write(ALLOWLIST, &json!({"approvals": approvals}).to_string());
        self.write(&format!("{ALLOWLIST}.lock"), "");
        self.write(AUDITOR_CONFIG, MINE);
        self.write(
            ".hermes/profiles/iris/skills/security/iris-security-audit/SKILL.md",
            "my own skill",
        );
    }
}

#[track_caller]
pub fn wait_for(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "gave up waiting"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Runs `work` on that many threads at once.
pub fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&std::sync::Barrier::new(count), &work);
    std::thread::scope(|scope| {
        let spawn = |index| {
            scope.spawn(move || {
                start.wait();
                work(index)
            })
        };
        (0..count)
            .map(spawn)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

pub fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}
