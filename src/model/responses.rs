//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::script::Script;

/// The content type and the body of the answer.
pub fn answer(request: &Value, script: &Script) -> (&'static str, String) {
    let item = match script.next(request) {
        Some(call) => json!({
            "type": "function_call",
            "call_id": call.id,
            "name": script.tool,
            "arguments": call.arguments,
        }),
        None => json!({
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "ok"}],
        }),
    };
    let events = [
        json!({"type": "response.created", "response": {"id": "live"}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "live"}}),
    ];
    let stream = events.map(|event| format!("data: {event}\n\n"));
    ("text/event-stream", stream.concat())
}

/// What a request says came of a call.
pub fn result_of<'a>(request: &'a Value, id: &str) -> Option<&'a Value> {
    let mut items = request["input"].as_array()?.iter();
    let item =
        items.find(|item| item["type"] == "function_call_output" && item["call_id"] == id)?;
    Some(&item["output"])
}
