//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::script::Script;

/// The content type and the body of the answer.
pub fn answer(request: &Value, script: &Script) -> (&'static str, String) {
    let (block, delta, stop) = if let Some(call) = script.next(request) {
        let block = json!({"type": "tool_use", "id": call.id, "name": script.tool, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": call.arguments});
        (block, delta, "tool_use")
    } else {
        let block = json!({"type": "text", "text": ""});
        let delta = json!({"type": "text_delta", "text": "ok"});
        (block, delta, "end_turn")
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

/// What a request says came of a call.
pub fn result_of<'a>(request: &'a Value, id: &str) -> Option<&'a Value> {
    let messages = request["messages"].as_array()?;
    let mut blocks = messages
        .iter()
        .filter_map(|message| message["content"].as_array())
        .flatten();
    let block = blocks.find(|block| block["tool_use_id"] == id)?;
    Some(&block["content"])
}
