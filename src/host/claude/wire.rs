//! Claude Code's payloads, and the replies that it honours.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::guests::{self, Guest};
use super::output;
use super::scope::Claude;
use super::spec::{GATE, PROMPT, SKILL_GATE};
use super::tools::TOOLS;
use super::{transcript, turn};
use crate::error::Result;
use crate::host::event::{
    self, Caller, Denial, Finish, HookEvent, Output, Reply, Response, Stop, ToolCall, Verdict,
};
use crate::host::spec::{HookKind, HookSpec};
use crate::host::tools::Whereabouts;
use crate::host::traits::Wire;
use crate::journal::Outcome;
use crate::site::Workspace;
use crate::sys::env::Environment;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    session_id: Option<String>,
    cwd: Option<String>,
    agent_id: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    error: Option<String>,
    transcript_path: Option<String>,
    prompt: Option<String>,
    duration_ms: Option<f64>,
    stop_hook_active: bool,
    last_assistant_message: Option<String>,
    agent_transcript_path: Option<String>,
    iris_probe: bool,
    cursor_version: Option<IgnoredAny>,
    /// Cursor's name for the session.
    conversation_id: Option<String>,
    /// Cursor's `cwd` may be empty.
    workspace_roots: Option<Vec<String>>,
    #[serde(rename = "sessionId")]
    vs_code_session: Option<String>,
}

impl Wire for Claude {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let env = &self.installation.env;
        let payload: Payload = event::parse(raw)?;
        if payload.cursor_version.is_some() {
            self.guest.set(Some(Guest::Cursor));
        }
        let cwd = payload
            .cwd
            .into_iter()
            .chain(payload.workspace_roots.unwrap_or_default())
            .find(|directory| !directory.is_empty())
            .unwrap_or_default();
        let session = payload
            .session_id
            .or(payload.conversation_id)
            .or(payload.vs_code_session);
        let caller = Caller {
            workspace: Workspace(env.var("CLAUDE_PROJECT_DIR").unwrap_or(&cwd).to_owned()),
            conversation: session.clone().unwrap_or_default(),
            can_rewrite: true,
            transcript: payload.transcript_path.unwrap_or_default(),
            can_ask: self.guest.get().is_none_or(Guest::can_ask),
            chat_command: Some("iris"),
            may_decide: payload.agent_id.is_none() && is_typed(payload.prompt.as_deref(), env),
            session: session.unwrap_or_default(),
            agent: payload.agent_id.clone().unwrap_or_default(),
            cwd,
            probe: payload.iris_probe,
            ..Caller::default()
        };
        let call = || {
            // A skill's inline command comes under the skill's tool.
            let tool = if *hook == SKILL_GATE {
                None
            } else {
                payload.tool_name
            };
            let whereabouts = Whereabouts {
                env,
                directory: &self.project,
            };
            let is_a_guests = tool
                .as_deref()
                .is_some_and(|name| guests::TOOLS.find(name).is_some());
            ToolCall::read(
                if is_a_guests { guests::TOOLS } else { TOOLS },
                tool,
                payload.tool_use_id,
                payload.tool_input,
                &whereabouts,
            )
        };
        let finish = |outcome| {
            Some(Finish {
                outcome,
                duration_ms: payload.duration_ms.map(|milliseconds| milliseconds as u64),
            })
        };
        let event = match hook.kind {
            HookKind::Gate => HookEvent::BeforeTool(call()?),
            HookKind::ToolDone => {
                let call = call()?;
                let output = output::read(&call.tool, event::value(payload.tool_response)?);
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
                    value: payload.error.into(),
                    is_final: true,
                    fence_at: Some(""),
                    ..Output::default()
                }),
            },
            HookKind::Turn => HookEvent::Turn(turn::read(raw)?),
            HookKind::ChildStop => HookEvent::ChildStopped(Stop {
                child: caller.agent.clone(),
                goal: payload
                    .agent_transcript_path
                    .as_deref()
                    .and_then(transcript::goal_in)
                    .unwrap_or_default(),
                status: "completed".into(),
                summary: payload.last_assistant_message.unwrap_or_default(),
                duration_ms: 0,
                can_send_back: !payload.stop_hook_active,
            }),
            HookKind::SessionStart => HookEvent::Start { self_check: true },
            HookKind::TurnEnd => HookEvent::TurnEnded,
            HookKind::ToolOutput | HookKind::ModelRequest | HookKind::Command => {
                unreachable!("not among its hooks")
            }
        };
        Ok((caller, event))
    }

    /// A pass is `{}`, and not `allow`, which would skip the person's own permission prompt.
    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let guest = self.guest.get();
        let mut response = Response::default();
        let mut answer = json!({});
        let mut specific = json!({});
        match reply {
            Reply::Nothing => {}
            Reply::Permit => specific["permissionDecision"] = "allow".into(),
            Reply::Block(reason) | Reply::Refuse { reason, .. } => {
                if *hook == PROMPT {
                    specific["suppressOriginalPrompt"] = true.into();
                }
                answer["decision"] = "block".into();
                answer["reason"] = reason.as_str().into();
                if hook.is_gate() {
                    response.stderr = format!("{reason}\n");
                    response.exit = 2;
                }
            }
            Reply::Ask { question, input } => {
                specific =
                    json!({"permissionDecision": "ask", "permissionDecisionReason": question});
                if let Some(input) = input {
                    specific["updatedInput"] = input.clone();
                }
            }
            Reply::Replace { value, .. } if hook.is_gate() => {
                specific["updatedInput"] = value.clone()
            }
            Reply::Replace { value, .. } => specific["updatedToolOutput"] = value.clone(),
            Reply::Say { .. } => {}
        }
        if let Reply::Replace {
            to_model,
            to_person,
            ..
        }
        | Reply::Say {
            to_model,
            to_person,
        } = reply
        {
            if let Some(context) = to_model {
                specific["additionalContext"] = context.as_str().into();
            }
            if let Some(message) = to_person {
                answer["systemMessage"] = message.as_str().into();
            }
        }
        if let Reply::Refuse { to_person, .. } = reply {
            answer["systemMessage"] = to_person.as_str().into();
        }
        if specific != json!({})
            && let Some(fields) = answer.as_object_mut()
        {
            specific["hookEventName"] = hook.event.into();
            fields.shift_insert(0, "hookSpecificOutput".into(), specific);
        }
        if let Some(Value::Object(fields)) = guest.map(|guest| guest.fields(hook, reply)) {
            for (name, value) in fields {
                answer[name] = value;
            }
        }
        Response {
            stdout: format!("{answer}\n"),
            ..response
        }
    }

    fn denials(&self, caller: &Caller) -> Result<Vec<Denial>> {
        transcript::denials_in(caller.transcript.as_ref())
    }

    fn probe(&self, command: &str) -> Value {
        json!({
            "hook_event_name": GATE.event,
            "tool_name": TOOLS.shell(),
            "tool_input": {"command": command},
            "session_id": "probe",
            "cwd": "/",
            "iris_probe": true,
        })
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> Verdict {
        let parsed = serde_json::from_str::<Value>(stdout);
        let is_noise = parsed.is_err() && !stdout.trim().is_empty();
        let answer = parsed.unwrap_or_default();
        let decision = answer["hookSpecificOutput"]["permissionDecision"]
            .as_str()
            .or(answer["decision"].as_str());
        if exit == Some(2) || matches!(decision, Some("block" | "deny" | "ask")) {
            Verdict::Block
        } else if exit != Some(0) || is_noise {
            Verdict::Noise
        } else {
            Verdict::Pass
        }
    }
}

/// Whether a prompt is none of the host's own notices, in a Claude Code that no agent's shell
/// started. Hooks inherit that variable from such a shell, and are not given it otherwise.
fn is_typed(prompt: Option<&str>, env: &Environment) -> bool {
    prompt.is_some_and(|prompt| !prompt.trim_start().starts_with('<'))
        && env.var("CLAUDE_CODE_EXECPATH").is_none()
}
