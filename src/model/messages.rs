//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::script::Script;

/// The content type and the body of the answer.
pub fn answer(request: &Value, script: &Script) -> (&'static str, String) {
    let (block, delta, stop) = if script.is_due(request) {
        let block = json!({"type": "tool_use", "id": "toolu_1", "name": script.tool, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": script.input.to_string()});
        (block, delta, "tool_use")
    } else {
        let block = json!({"type": "text", "text": ""});
        (
            block,
            json!({"type": "text_delta", "text": "ok"}),
            "end_turn",
        )
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("msg_{}", request["messages"].as_array().map_or(0, Vec::len)),
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": usage,
    });
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    let stream = events.map(|event| {
        let name = event["type"].as_str().unwrap_or_default();
        format!("event: {name}\ndata: {event}\n\n")
    });
    ("text/event-stream", stream.concat())
}
