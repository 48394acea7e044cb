//! What our plugin sends, and what it takes back.

use serde::Deserialize;
use serde_json::{Value, json};

use super::spec::{GATE, OpenCode, TOOLS};
use crate::error::Result;
use crate::host::spec::{HookKind, HookSpec};
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{
    self, Caller, GateAnswer, HookEvent, Passage, Reply, Response, Source,
};
use crate::host::wire::payload::{self, Payload};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    /// A prompt comes in pieces, an attached file among them.
    parts: Vec<String>,
    /// Those in a request to the model.
    calls: Vec<PastCall>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PastCall {
    input: Value,
    /// No other hook sees a tool fail.
    error: Value,
}

impl PastCall {
    fn passages(self) -> [Passage; 2] {
        let passage = |source, content| Passage {
            source,
            content: json!({"content": content}),
        };
        [
            passage(Source::Arguments, self.input),
            passage(Source::Tool, self.error),
        ]
    }
}

impl Wire for OpenCode {
    fn decode(&self, hook: &HookSpec, raw: &[u8]) -> Result<(Caller, HookEvent)> {
        let payload: Payload = event::parse(raw)?;
        let caller = payload.caller(&self.0);
        if hook.kind == HookKind::ModelRequest {
            let calls = event::parse::<Extras>(raw)?.calls.into_iter();
            let passages = calls.flat_map(PastCall::passages).collect();
            return Ok((caller, HookEvent::ModelRequest(passages)));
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
            Reply::Ask { question, .. } => json!({"refuse": question}),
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
