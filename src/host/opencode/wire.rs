//! What our plugin sends, and what it takes back.

use serde::Deserialize;
use serde_json::{Value, json};

use super::spec::{GATE, OpenCode, TOOLS};
use crate::error::Result;
use crate::host::spec::{HookKind, HookSpec};
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{self, Caller, HookEvent, Passage, Source};
use crate::host::wire::payload::{self, Payload};
use crate::host::wire::reply::{GateAnswer, Reply, Response};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    /// A prompt comes in pieces, an attached file among them.
    parts: Vec<String>,
    /// Those parts of a request to the model that the plugin does not know to be clean.
    passages: Vec<Value>,
}

/// The plugin names each passage's source, and gives a call's `id`.
fn passage(content: Value) -> Passage {
    let source = match content["source"].as_str() {
        Some("person") => Source::Person,
        Some("system") => Source::Recollection,
        Some("arguments") => Source::Arguments,
        _ => Source::Tool,
    };
    Passage { source, content }
}

impl Wire for OpenCode {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let payload: Payload = event::parse(raw)?;
        let caller = payload.caller(&self.0);
        if hook.kind == HookKind::ModelRequest {
            let passages = event::parse::<Extras>(raw)?
                .passages
                .into_iter()
                .map(passage);
            return Ok((caller, HookEvent::ModelRequest(passages.collect())));
        }
        let mut event = payload.event(hook, TOOLS, &self.0.whereabouts(), payload::output_of)?;
        if let HookEvent::Turn(turn) = &mut event {
            turn.parts = event::parse::<Extras>(raw)?.parts;
        }
        Ok((caller, event))
    }

    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let mut answer = match reply {
            Reply::Nothing | Reply::Permit | Reply::Say { .. } => json!({}),
            Reply::Block(reason) | Reply::Refuse { reason, .. } => json!({"refuse": reason}),
            Reply::Ask {
                question: reason, ..
            }
            | Reply::Withhold(reason) => json!({"refuse": reason}),
            Reply::Replace { value, .. } => json!({"replace": value}),
        };
        if let Some(context) = reply.to_model() {
            answer["context"] = context.into();
        }
        if let Some(message) = reply.to_person() {
            answer["notice"] = message.into();
        }
        Response::of(&answer, hook, reply)
    }

    fn probe(&self, command: &str) -> Value {
        payload::probe(&GATE, TOOLS, command)
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer {
        GateAnswer::of(stdout, exit, |answer| answer["refuse"].is_string())
    }
}
