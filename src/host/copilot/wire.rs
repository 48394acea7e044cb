//! Copilot's payloads, and the replies that it honours.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::spec::{Copilot, SPEC, TOOLS};
use crate::error::Result;
use crate::host::shell_filter::ShellRoute;
use crate::host::spec::{HookKind, HookSpec};
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{self, Caller, DuplicateEvent, HookEvent, ToolCall};
use crate::host::wire::payload::{self, Payload};
use crate::host::wire::reply::{GateAnswer, Reply, Response};
use crate::i18n::t;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Native<'a> {
    session_id: Option<String>,
    agent_id: Option<String>,
    parent_agent_id: Option<String>,
    cwd: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_args: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_result: Option<ToolResult<'a>>,
    error: Option<String>,
    prompt: Option<String>,
    transcript_path: Option<String>,
    response: Option<String>,
    #[serde(rename = "iris_probe")]
    is_probe: bool,
}

#[derive(Deserialize)]
struct ToolResult<'a> {
    #[serde(borrow, rename = "textResultForLlm")]
    text: Option<&'a RawValue>,
}

impl Wire for Copilot {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let native: Native = event::parse(raw)?;
        let duplicate = native.session_id.clone().map(DuplicateEvent::Original);
        // A subagent has a session of its own, and fires every hook in it.
        let is_subagent = native.parent_agent_id.is_some();
        let unpacked = native.tool_args.and_then(unpacked);
        let payload = Payload {
            session_id: native.parent_agent_id.or(native.session_id),
            agent_id: native.agent_id.filter(|_| is_subagent),
            cwd: native.cwd,
            tool_name: native.tool_name,
            tool_input: unpacked.as_deref().or(native.tool_args),
            tool_response: native.tool_result.and_then(|result| result.text),
            error: native.error,
            transcript_path: native.transcript_path,
            last_assistant_message: native.response,
            iris_probe: native.is_probe,
            ..Payload::default()
        };
        let caller = Caller {
            can_ask: true,
            duplicate,
            ..payload.caller(&self.0)
        };
        let mut event = payload.event(hook, TOOLS, &self.0.whereabouts(), payload::output_of)?;
        match &mut event {
            HookEvent::Turn(turn) => turn.parts.extend(native.prompt),
            HookEvent::TurnEnded if is_subagent => event = HookEvent::Unimportant,
            _ => {}
        }
        Ok((caller, event))
    }

    /// A pass is `{}`, and not `allow`, which would skip the person's own permission prompt.
    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let mut answer = match reply {
            Reply::Nothing | Reply::Permit | Reply::Say { .. } => json!({}),
            Reply::Block(reason) if hook.kind == HookKind::Turn => {
                json!({"decision": "block", "reason": reason})
            }
            Reply::Withhold(reason) => result(reason),
            Reply::Block(reason) | Reply::Refuse { reason, .. } => {
                json!({"permissionDecision": "deny", "permissionDecisionReason": reason})
            }
            Reply::Ask { question, .. } => {
                json!({"permissionDecision": "ask", "permissionDecisionReason": question})
            }
            Reply::Replace { value, .. } => match hook.kind {
                HookKind::Gate => json!({"modifiedArgs": value}),
                HookKind::Turn => json!({"modifiedPrompt": value[0]}),
                _ => result(&payload::text_of(value)),
            },
        };
        if let Reply::Ask {
            input: Some(input), ..
        } = reply
        {
            answer["modifiedArgs"] = input.clone();
        }
        // Copilot shows the person nothing of a hook's, and the model has a refusal's reason already.
        let for_person = reply.to_person().filter(|_| !hook.is_gate());
        let relayed = for_person.map(|message| t!("relay-to-person", message));
        let context = Vec::from_iter(reply.to_model().into_iter().chain(relayed.as_deref()));
        if !context.is_empty() {
            answer["additionalContext"] = context.join("\n\n").into();
        }
        Response::of(&answer, hook, reply)
    }

    fn shell_route(&self, _: &Caller, call: &ToolCall) -> ShellRoute {
        let is_shell = call.tool == TOOLS.shell();
        ShellRoute {
            reads_startup: is_shell,
            may_escape: is_shell && call.input["mode"] == "async",
            ..ShellRoute::default()
        }
    }

    fn sent_to_model<'a>(&self, record: &'a Value) -> Option<&'a Value> {
        let data = &record["data"];
        match record["type"].as_str()? {
            "tool.execution_complete" => data["result"].get("content").or(data.get("error")),
            "system.message" => data.get("content"),
            "user.message" => data.get("transformedContent"),
            _ => None,
        }
    }

    fn probe(&self, command: &str) -> Value {
        json!({
            "sessionId": "probe",
            "cwd": "/",
            "toolName": SPEC.tools.shell(),
            "toolArgs": {"command": command},
            "iris_probe": true,
        })
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer {
        GateAnswer::of(stdout, exit, |answer| {
            matches!(answer["permissionDecision"].as_str(), Some("deny" | "ask"))
        })
    }
}

fn result(text: &str) -> Value {
    json!({"modifiedResult": {"resultType": "success", "textResultForLlm": text}})
}

/// Copilot's documentation has the arguments as JSON inside a string. A patch is a string too.
fn unpacked(arguments: &RawValue) -> Option<Box<RawValue>> {
    let text: String = serde_json::from_str(arguments.get()).ok()?;
    RawValue::from_string(text).ok()
}
