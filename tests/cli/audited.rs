//! Subagents, turns and auditors as the hosts present them, for the tests of audits.

use serde_json::{Value, json};

use crate::home::*;

pub const REPORTS: &str = ".hermes/iris/reports";
const CLAUDE_BINARY: &str = ".claude/iris/bin/iris-setup";

impl Home {
    /// Its auditor notes each run, then does what `body` says. With `wait`, a stop returns when its
    /// audit is over.
    pub fn with_auditor(audit_settings: &str, body: &str) -> Home {
        let home = Home::installed();
        home.write(POLICY, &format!("[audit]\n{audit_settings}"));
        home.write("runs", "");
        let notes = "cd; echo $$ >> runs; printf '%s\\n' \"$@\" >> prompts; env > environment";
        home.program("bin/hermes", &format!("{notes}\n{body}"));
        home
    }

    pub fn without_model() -> Home {
        Home::with_auditor("model = false\nwait = true", "")
    }

    pub fn with_claude() -> Home {
        let home = Home::empty();
        home.iris("install --host claude --yes --enable hard-gate")
            .exits(0);
        home
    }

    /// A subagent's call, through the gate and, unless that blocks it, to its end.
    pub fn child_calls(&self, child: &str, tool: &str, input: Value) -> Run {
        let call_id = sha256(input.to_string().as_bytes());
        let extra = json!({"task_id": "sa-0", "tool_call_id": call_id});
        let call = json!({
            "tool_name": tool, "tool_input": input, "session_id": child, "cwd": self.at("work"),
            "extra": extra,
        });
        let verdict = self.hook(GATE, call.clone());
        if verdict.code == 0 {
            self.hook(RECORD, call).exits(0);
        }
        verdict
    }

    pub fn child_runs(&self, child: &str, command: &str) -> Run {
        self.child_calls(child, "terminal", json!({"command": command}))
    }

    pub fn child_stops(&self, session: &str, child: &str) {
        let extra = json!({"child_session_id": child, "duration_ms": 1000});
        self.hook(STOP, json!({"session_id": session, "extra": extra}))
            .exits(0);
    }

    /// The context that a turn gets, given the `extra` of its payload.
    pub fn turn_with(&self, session: &str, extra: Value) -> Option<String> {
        let run = self.hook(INJECT, json!({"session_id": session, "extra": extra}));
        let run = run.exits(0);
        (!run.stdout.is_empty()).then(|| run.json()["context"].as_str().unwrap().to_owned())
    }

    pub fn new_chat(&self, session: &str) -> Option<String> {
        self.turn_with(
            session,
            json!({"user_message": "hi", "is_first_turn": true}),
        )
    }

    pub fn reports(&self, field: &str) -> Vec<String> {
        self.iris("reports --json")
            .exits(0)
            .column("reports", field)
    }

    /// One of Claude Code's hooks, in a project below the home. Returns its answer.
    pub fn claude(&self, event: &str, project: &str, session: &str, mut payload: Value) -> Value {
        std::fs::create_dir_all(self.at(project)).unwrap();
        payload["session_id"] = session.into();
        payload["cwd"] = json!(self.at(project));
        let mut hook = self.command(self.at(CLAUDE_BINARY));
        hook.args(["hook", "claude", event]);
        Run::of(&mut hook, payload.to_string().as_bytes()).json()
    }

    pub fn claude_leaks(&self, project: &str, session: &str, agent: Option<&str>) {
        let input = json!({"file_path": self.at(project).join("a.py"), "content": TOKEN});
        let call = json!({"tool_name": "Write", "tool_input": input, "agent_id": agent});
        self.claude("PostToolUse", project, session, call);
    }

    pub fn count_in(&self, directory: &str) -> usize {
        self.at(directory).read_dir().expect(directory).count()
    }
}
