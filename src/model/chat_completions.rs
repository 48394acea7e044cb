//! OpenAI's Chat Completions API.

use serde_json::{Value, json};

use super::script::Script;

/// The content type and the body of the answer.
pub fn answer(request: &Value, script: &Script) -> (&'static str, String) {
    let (message, finish) = if let Some(call) = script.next(request) {
        let function = json!({"name": script.tool, "arguments": call.arguments});
        let call = json!({"index": 0, "id": call.id, "type": "function", "function": function});
        let message = json!({"role": "assistant", "tool_calls": [call]});
        (message, "tool_calls")
    } else {
        (json!({"role": "assistant", "content": "ok"}), "stop")
    };
    if request["stream"] != true {
        let choice = json!({"index": 0, "message": message, "finish_reason": finish});
        let body = completion("chat.completion", choice);
        return ("application/json", body.to_string());
    }
    let choices = [
        json!({"index": 0, "delta": message}),
        json!({"index": 0, "delta": {}, "finish_reason": finish}),
    ];
    let events =
        choices.map(|choice| format!("data: {}\n\n", completion("chat.completion.chunk", choice)));
    ("text/event-stream", events.concat() + "data: [DONE]\n\n")
}

/// What a request says came of a call.
pub fn result_of<'a>(request: &'a Value, id: &str) -> Option<&'a Value> {
    let messages = request["messages"].as_array()?;
    let message = messages.iter().find(|it| it["tool_call_id"] == id)?;
    Some(&message["content"])
}

fn completion(object: &str, choice: Value) -> Value {
    json!({"id": "live", "object": object, "created": 0, "model": "scripted", "choices": [choice]})
}
