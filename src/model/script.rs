//! What the scripted model does, in any API.

use serde_json::Value;

/// The calls that the model asks for, one an answer.
pub struct Script {
    pub tool: &'static str,
    pub calls: Vec<Call>,
}

pub struct Call {
    pub id: &'static str,
    /// JSON text, which can say what a Rust string cannot hold.
    pub arguments: String,
}

impl Script {
    /// The call that is due in a conversation. Side calls offer no tools.
    pub fn next(&self, request: &Value) -> Option<&Call> {
        if request["tools"].as_array().is_none_or(Vec::is_empty) {
            return None;
        }
        let messages = request["messages"]
            .as_array()
            .or(request["input"].as_array())?;
        let answers = messages
            .iter()
            .filter(|message| message["role"] == "assistant" || message["type"] == "function_call");
        self.calls.get(answers.count())
    }
}
