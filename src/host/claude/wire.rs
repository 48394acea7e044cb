//! Claude Code's payloads, and the replies that it honours.

use serde_json::{Value, json};

use super::guests::{self, Guest};
use super::scope::Claude;
use super::spec::{GATE, PROMPT, SKILL_GATE};
use super::tools::TOOLS;
use super::{filter, output, transcript};
use crate::error::Result;
use crate::host::shell_filter::ShellRoute;
use crate::host::spec::{HookKind, HookSpec};
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{self, Caller, HookEvent, ToolCall};
use crate::host::wire::payload::{self, Payload};
use crate::host::wire::reply::{GateAnswer, Reply, Response};
use crate::host::wire::tools::Whereabouts;
use crate::site::Workspace;

impl Wire for Claude {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let env = &self.installation.env;
        let mut payload: Payload = event::parse(raw)?;
        if payload.cursor_version.is_some() {
            self.guest.set(Some(Guest::Cursor));
        }
        let mut caller = Caller {
            // Cursor lets a call through that it should have asked about.
            can_ask: self.guest.get() != Some(Guest::Cursor),
            duplicate: self.guest.get().and_then(|guest| guest.duplicate(&payload)),
            ..payload.caller(&self.installation)
        };
        caller.may_decide &= is_typed(payload.prompt.as_deref());
        // Only Claude Code itself gives its hooks this variable and a transcript.
        caller.holds_requests = self.guest.get().is_none()
            && env.var("CLAUDECODE").is_some()
            && !caller.transcript.is_empty();
        if let Some(project) = env.var("CLAUDE_PROJECT_DIR") {
            caller.workspace = Workspace(project.to_owned());
        }
        // A skill's inline command comes under the skill's tool.
        if *hook == SKILL_GATE {
            payload.tool_name = None;
        }
        let tools = match &payload.tool_name {
            Some(name) if guests::TOOLS.find(name).is_some() => guests::TOOLS,
            _ => TOOLS,
        };
        payload.prompt = payload.prompt.map(|it| after_task_result(&it).into());
        let childs_transcript = payload.agent_transcript_path.take();
        let whereabouts = Whereabouts {
            env,
            directory: &self.project,
        };
        let mut event = payload.event(hook, tools, &whereabouts, output::read)?;
        if let (HookEvent::ChildStopped(stop), Some(path)) = (&mut event, childs_transcript) {
            stop.goal = transcript::goal_in(&path).unwrap_or_default();
        }
        Ok((caller, event))
    }

    /// A pass is `{}`, and not `allow`, which would skip the person's own permission prompt.
    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let guest = self.guest.get();
        let mut answer = json!({});
        let mut specific = json!({});
        match reply {
            Reply::Nothing | Reply::Say { .. } => {}
            Reply::Permit => specific["permissionDecision"] = "allow".into(),
            Reply::Block(reason) | Reply::Refuse { reason, .. } => {
                if *hook == PROMPT {
                    specific["suppressOriginalPrompt"] = true.into();
                }
                answer["decision"] = "block".into();
                answer["reason"] = reason.as_str().into();
            }
            // Only an MCP tool's output can be plain text. The hook on the batch stops any other.
            Reply::Withhold(reason) => specific["updatedToolOutput"] = reason.as_str().into(),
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
            Reply::Replace { value, .. } if hook.kind == HookKind::Answer => {
                specific["displayContent"] = value.clone()
            }
            Reply::Replace { value, .. } => specific["updatedToolOutput"] = value.clone(),
        }
        if let Some(context) = reply.to_model() {
            specific["additionalContext"] = context.into();
        }
        if let Some(message) = reply.to_person() {
            answer["systemMessage"] = message.into();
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
        Response::of(&answer, hook, reply)
    }

    fn shell_route(&self, caller: &Caller, call: &ToolCall) -> ShellRoute {
        let is_shell = caller.holds_requests && ["Bash", "Monitor"].contains(&&*call.tool);
        ShellRoute {
            reads_startup: is_shell,
            may_skip_startup: filter::may_be_skipped(&self.installation.env, call),
            may_escape: is_shell,
            ..ShellRoute::default()
        }
    }

    fn sent_to_model<'a>(&self, record: &'a Value) -> Option<&'a Value> {
        transcript::sent_to_model(record)
    }

    fn probe(&self, command: &str) -> Value {
        payload::probe(&GATE, TOOLS, command)
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer {
        GateAnswer::of(stdout, exit, |answer| {
            let decision = answer["hookSpecificOutput"]["permissionDecision"]
                .as_str()
                .or(answer["decision"].as_str());
            matches!(decision, Some("block" | "deny" | "ask"))
        })
    }
}

/// Whether a prompt is none of the host's own notices.
fn is_typed(prompt: Option<&str>) -> bool {
    prompt.is_some_and(|prompt| !prompt.trim_start().starts_with('<'))
}

/// A background subagent's result comes back as a prompt. Only what follows it can be a person's.
fn after_task_result(prompt: &str) -> &str {
    let result = prompt.trim_start().strip_prefix("<task-notification>");
    result
        .and_then(|result| result.rsplit_once("</task-notification>"))
        .map_or(prompt, |(_, rest)| rest)
}
