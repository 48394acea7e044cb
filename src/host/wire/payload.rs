//! The payload of a coding agent's hook. Claude Code set its form, and others have taken it up.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::event::{self, BatchResult, Caller, Finish, HookEvent, Output, Stop, ToolCall};
use super::tools::{Tools, Whereabouts};
use super::turn::Turn;
use crate::error::Result;
use crate::host::installation::Installation;
use crate::host::spec::{HookKind, HookSpec};
use crate::journal::Outcome;
use crate::site::Workspace;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Payload<'a> {
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    pub agent_id: Option<String>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    pub tool_response: Option<&'a RawValue>,
    #[serde(borrow)]
    pub tool_calls: Option<&'a RawValue>,
    pub error: Option<String>,
    pub transcript_path: Option<String>,
    pub prompt: Option<String>,
    pub duration_ms: Option<f64>,
    pub stop_hook_active: bool,
    pub last_assistant_message: Option<String>,
    pub agent_transcript_path: Option<String>,
    /// The part of an answer that is about to be shown.
    pub delta: Option<String>,
    pub iris_probe: bool,

    // Those of the programs that load another's hooks.
    pub timestamp: Option<Value>,
    pub cursor_version: Option<IgnoredAny>,
    /// Cursor's name for the session.
    pub conversation_id: Option<String>,
    /// Cursor's `cwd` may be empty.
    pub workspace_roots: Option<Vec<String>>,
    #[serde(rename = "sessionId")]
    pub vs_code_session: Option<String>,
}

impl Payload<'_> {
    /// Nobody can be asked about a call, until the host says otherwise.
    pub fn caller(&self, installation: &Installation) -> Caller {
        let sessions = [
            &self.session_id,
            &self.conversation_id,
            &self.vs_code_session,
        ];
        let named = sessions.into_iter().find_map(Option::as_deref);
        // Few hosts let us choose a session's id, and a live test's report waits under its ticket.
        let session = installation.live_test().or(named).unwrap_or_default();
        let mut directories = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        let cwd = directories.find(|directory| !directory.is_empty());
        let cwd = cwd.cloned().unwrap_or_default();
        let is_under_agent = (installation.env.var(installation.spec.shell_variable)).is_some();
        Caller {
            workspace: Workspace(cwd.clone()),
            session: session.to_owned(),
            conversation: session.to_owned(),
            agent: self.agent_id.clone().unwrap_or_default(),
            cwd,
            probe: self.iris_probe,
            can_rewrite: true,
            chat_command: Some("iris"),
            may_decide: self.agent_id.is_none() && !is_under_agent,
            transcript: self.transcript_path.clone().unwrap_or_default(),
            ..Caller::default()
        }
    }

    /// The same for a host that starts its hooks in the session's directory.
    pub fn caller_in_session(&self, installation: &Installation) -> Caller {
        let mut caller = self.caller(installation);
        if let Ok(directory) = installation.env.directory()
            && !caller.probe
            && !caller.is_by_hand()
        {
            caller.workspace = Workspace(directory.display().to_string());
        }
        caller
    }

    /// `output_of` is given a tool's name and its response.
    pub fn event(
        self,
        hook: &HookSpec,
        tools: Tools,
        whereabouts: &Whereabouts,
        output_of: fn(&str, Value) -> Output,
    ) -> Result<HookEvent> {
        let call = || {
            ToolCall::read(
                tools,
                self.tool_name,
                self.tool_use_id,
                self.tool_input,
                whereabouts,
            )
        };
        let finish = |outcome| {
            Some(Finish {
                outcome,
                duration_ms: self.duration_ms.map(|milliseconds| milliseconds as u64),
            })
        };
        Ok(match hook.kind {
            HookKind::Gate => HookEvent::BeforeTool(call()?),
            HookKind::ToolDone => {
                let call = call()?;
                let output = output_of(&call.tool, event::output_value(self.tool_response));
                HookEvent::AfterTool {
                    call,
                    finish: finish(Outcome::Ok),
                    output: Some(output),
                }
            }
            HookKind::ToolFailed => HookEvent::AfterTool {
                call: call()?,
                finish: finish(Outcome::Error),
                output: Some(Output {
                    value: self.error.into(),
                    is_final: true,
                    fence_at: Some(""),
                    ..Output::default()
                }),
            },
            HookKind::BatchDone => {
                let results = event::output_value(self.tool_calls);
                HookEvent::BatchDone(Vec::deserialize(&results).unwrap_or_else(|_| {
                    vec![BatchResult {
                        tool_response: results,
                        ..BatchResult::default()
                    }]
                }))
            }
            HookKind::Turn => HookEvent::Turn(Turn {
                prompt: self.prompt,
                carries_context: self.agent_id.is_none(),
                ..Turn::default()
            }),
            HookKind::ChildStop => HookEvent::ChildStopped(Stop {
                child: self.agent_id.unwrap_or_default(),
                goal: self.prompt.unwrap_or_default(),
                status: "completed".into(),
                summary: self.last_assistant_message.unwrap_or_default(),
                can_send_back: !self.stop_hook_active,
                ..Stop::default()
            }),
            HookKind::SessionStart => HookEvent::Start {
                self_check: true,
                lost_jobs: None,
            },
            HookKind::Answer => HookEvent::Answer(self.delta.unwrap_or_default()),
            HookKind::TurnEnd => HookEvent::TurnEnded,
            HookKind::ToolOutput
            | HookKind::ModelRequest
            | HookKind::Command
            | HookKind::Attachments => {
                unreachable!("no host with this payload has such a hook")
            }
        })
    }
}

/// A tool's response that is plain text, or an MCP server's list of blocks.
pub fn output_of(_tool: &str, response: Value) -> Output {
    let value = match response {
        Value::Object(_) => response,
        text => json!({"output": text}),
    };
    let has_blocks = value["content"].is_array();
    Output {
        fence_at: Some(if has_blocks { "/content" } else { "/output" }),
        value,
        ..Output::default()
    }
}

/// What `output_of` has read, for a host that takes only text back.
pub fn text_of(output: &Value) -> String {
    match output["output"].as_str() {
        Some(text) => text.to_owned(),
        None => output.to_string(),
    }
}

/// What the gate would be sent for a shell command.
pub fn probe(gate: &HookSpec, tools: Tools, command: &str) -> Value {
    json!({
        "hook_event_name": gate.event,
        "tool_name": tools.shell(),
        "tool_input": {"command": command},
        "session_id": "probe",
        "cwd": "/",
        "iris_probe": true,
    })
}
