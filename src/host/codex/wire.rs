//! Codex's payloads, and the replies that it honours. To Codex, a reply with any key that it does
//! not know is a failure.

use std::path::Path;

use serde_json::{Value, json};

use super::shell_choice;
use super::spec::{Codex, GATE, TOOLS};
use crate::error::Result;
use crate::host::shell_filter::ShellRoute;
use crate::host::spec::HookSpec;
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{self, Caller, HookEvent, Output, ToolCall};
use crate::host::wire::payload::{self, Payload};
use crate::host::wire::reply::{GateAnswer, Reply, Response};
use crate::i18n::t;

impl Wire for Codex {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let payload: Payload = event::parse(raw)?;
        let caller = payload.caller_in_session(&self.0);
        let event = payload.event(hook, TOOLS, &self.0.whereabouts(), output_of)?;
        Ok((caller, event))
    }

    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let block = |reason: &str| json!({"decision": "block", "reason": reason});
        let mut answer = match reply {
            Reply::Nothing | Reply::Permit | Reply::Say { .. } => json!({}),
            Reply::Block(reason) | Reply::Refuse { reason, .. } => block(reason),
            Reply::Ask {
                question: reason, ..
            }
            | Reply::Withhold(reason) => block(reason),
            // Codex takes new arguments only with `allow`, which skips none of its own questions.
            Reply::Replace { value, .. } if hook.is_gate() => {
                json!({"hookSpecificOutput": {"permissionDecision": "allow", "updatedInput": value}})
            }
            // The reason takes the place of the output, and a script is told of it as an error.
            Reply::Replace { value, .. } => {
                let text = payload::text_of(value);
                block(&format!("{}\n{text}", t!("codex-output-masked")))
            }
        };
        if let Some(context) = reply.to_model() {
            answer["hookSpecificOutput"]["additionalContext"] = context.into();
        }
        if let Some(specific) = answer.get_mut("hookSpecificOutput") {
            specific["hookEventName"] = hook.event.into();
        }
        if let Some(message) = reply.to_person() {
            answer["systemMessage"] = message.into();
        }
        Response::of(&answer, hook, reply)
    }

    fn shell_route(&self, caller: &Caller, call: &ToolCall) -> ShellRoute {
        match call.tool == TOOLS.shell() {
            true => shell_choice::route(Path::new(&caller.transcript), &call.id),
            false => ShellRoute::default(),
        }
    }

    fn sent_to_model<'a>(&self, record: &'a Value) -> Option<&'a Value> {
        let item = Some(&record["payload"]).filter(|_| record["type"] == "response_item")?;
        item.get("output")
            .or(item.get("content").filter(|_| item["role"] != "assistant"))
    }

    fn probe(&self, command: &str) -> Value {
        payload::probe(&GATE, TOOLS, command)
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer {
        GateAnswer::of(stdout, exit, |answer| answer["decision"] == "block")
    }
}

/// Replacing an output aborts the model's script that made the call. That is worth it for a secret,
/// but not for the tags around untrusted text, so there is no room for those.
fn output_of(tool: &str, response: Value) -> Output {
    Output {
        room: Some(0),
        ..payload::output_of(tool, response)
    }
}
