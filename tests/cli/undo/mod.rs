//! Undo, with a real shell between the two hooks. Every command touches only its own made-up home.

mod accidents;
mod limits;
mod property;
mod restoring;
mod telling;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::home::*;

pub const PROJECT: &str = "code/shop";
const POLICY: &str = ".claude/iris/iris.toml";

/// Each path, with its mode and its bytes or its link's target.
pub type Files = BTreeMap<PathBuf, (u32, Vec<u8>)>;

/// A home in which Claude Code works on a project.
pub struct Shop {
    home: Home,
    calls: AtomicUsize,
}

/// A call that the gate has answered.
pub struct Begun {
    payload: Value,
    pub answer: Value,
}

impl Deref for Shop {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Begun {
    pub fn question(&self) -> Option<&str> {
        self.answer["hookSpecificOutput"]["permissionDecisionReason"].as_str()
    }

    pub fn passes(&self) -> bool {
        self.answer == json!({})
    }
}

impl Shop {
    pub fn empty() -> Shop {
        let home = crate::claude::installed();
        std::fs::create_dir_all(home.at(PROJECT)).unwrap();
        Shop {
            home,
            calls: AtomicUsize::new(0),
        }
    }

    /// A repository with each kind of file: committed, changed, untracked and ignored.
    pub fn new() -> Shop {
        let shop = Shop::empty();
        shop.sh(r#"
            git init -q -b main
            mkdir src drafts data
            printf '.env\n/data\nnode_modules\nbuild/\n' > .gitignore
            printf 'KEY=\nURL=\n' > .env.example
            seq -f 'def step_%g(): pass' 40 > src/app.py
            echo 'as committed' > README.md
            git add -A && git commit -qm first
            echo 'not yet committed' >> README.md
            printf 'KEY=made-up-4711\nURL=\n' > .env && chmod 600 .env
            seq -f 'thought%g' 60 > drafts/plan.md
            seq 3000 > data/rows.csv
        "#);
        shop
    }

    /// Runs a command as the person would, with no hook around it.
    pub fn sh(&self, command: &str) -> Run {
        self.shell(&format!("set -e\n{command}")).exits(0)
    }

    pub fn shell(&self, command: &str) -> Run {
        let mut bash = self.command("/bin/bash");
        bash.current_dir(self.at(PROJECT)).args(["-c", command]);
        for role in ["AUTHOR", "COMMITTER"] {
            bash.env(format!("GIT_{role}_NAME"), "test");
            bash.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        Run::of(bash.env("GIT_CONFIG_NOSYSTEM", "1").env("LC_ALL", "C"), b"")
    }

    /// Makes `tidy` a program that does this, and that the gate cannot read.
    pub fn hide(&self, commands: &str) {
        self.program("bin/tidy", &format!("PATH=/usr/bin:/bin\n{commands}"));
    }

    pub fn set(&self, setting: &str) {
        self.replace(POLICY, "[undo]\n", &format!("[undo]\n{setting}\n"));
    }

    pub fn hook_for(&self, event: &str) -> std::process::Command {
        let mut hook = self.command(self.at(".claude/iris/bin/iris-setup"));
        hook.args(["hook", "claude", event]);
        hook
    }

    pub fn send(&self, event: &str, payload: &Value) -> Value {
        let mut payload = payload.clone();
        payload["session_id"] = "s1".into();
        payload["cwd"] = json!(self.at(PROJECT));
        Run::of(&mut self.hook_for(event), payload.to_string().as_bytes()).json()
    }

    pub fn begin_tool(&self, tool: &str, input: Value) -> Begun {
        let id = format!("call_{}", self.calls.fetch_add(1, Ordering::Relaxed));
        let payload = json!({"tool_name": tool, "tool_input": input, "tool_use_id": id});
        Begun {
            answer: self.send("PreToolUse", &payload),
            payload,
        }
    }

    pub fn begin(&self, command: &str) -> Begun {
        self.begin_tool("Bash", json!({"command": command}))
    }

    /// Returns what the person is told.
    pub fn end(&self, call: Begun) -> Option<String> {
        let mut payload = call.payload;
        payload["tool_response"] = json!({"stdout": "", "stderr": ""});
        let answer = self.send("PostToolUse", &payload);
        answer["systemMessage"].as_str().map(str::to_owned)
    }

    /// A command of the agent's, which the gate must pass.
    #[track_caller]
    pub fn agent(&self, command: &str) -> Option<String> {
        let call = self.begin(command);
        assert!(call.passes(), "{command}: {}", call.answer);
        self.shell(command);
        self.end(call)
    }

    /// The agent's tool writes a whole file of the project.
    pub fn agent_writes(&self, name: &str, content: &str) -> Option<String> {
        let path = format!("{PROJECT}/{name}");
        let call = self.begin_tool(
            "Write",
            json!({"file_path": self.at(&path), "content": content}),
        );
        assert!(call.passes(), "{}", call.answer);
        self.write(&path, content);
        self.end(call)
    }

    pub fn undo(&self, arguments: &str) -> Run {
        let mut command = self.iris_command(&format!("undo {arguments}"));
        Run::of(command.current_dir(self.at(PROJECT)), b"")
    }

    /// The latest first.
    pub fn losses(&self) -> Vec<Value> {
        let losses = self.undo("--json").exits(0).json()["losses"].take();
        serde_json::from_value(losses).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        self.read(&format!("{PROJECT}/{name}"))
    }

    /// All in `~/code` but the project's own `.git`.
    pub fn files(&self) -> Files {
        let walk = WalkDir::new(self.at("code")).into_iter();
        let own = self.at(PROJECT).join(".git");
        let state = |entry: walkdir::DirEntry| {
            let bytes = match entry.path().read_link() {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) if entry.file_type().is_file() => std::fs::read(entry.path()).unwrap(),
                Err(_) => Vec::new(),
            };
            let path = entry.path().strip_prefix(&self.path).unwrap().to_owned();
            (
                path,
                (entry.path().symlink_metadata().unwrap().mode(), bytes),
            )
        };
        walk.filter_entry(|it| it.path() != own)
            .map(|it| state(it.unwrap()))
            .collect()
    }

    /// The paths that are not as they were. Undo deletes nothing, so new ones do not count.
    pub fn changed_from(&self, before: &Files) -> Vec<PathBuf> {
        let now = self.files();
        let changed = before
            .iter()
            .filter(|(path, was)| now.get(*path) != Some(was));
        changed.map(|(path, _)| path.clone()).collect()
    }

    /// The bytes of each copy in the store. Two names of one file count once.
    pub fn copies(&self) -> Vec<Vec<u8>> {
        let files = WalkDir::new(self.at(".iris-undo")).into_iter().flatten();
        let is_copy =
            |it: &walkdir::DirEntry| it.file_name().to_str().unwrap().parse::<u64>().is_ok();
        let copies = files.filter(|it| it.file_type().is_file() && it.depth() == 4 && is_copy(it));
        let by_inode = copies.map(|it| {
            (
                it.path().metadata().unwrap().ino(),
                std::fs::read(it.path()).unwrap(),
            )
        });
        BTreeMap::from_iter(by_inode).into_values().collect()
    }
}
