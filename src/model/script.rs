//! What the scripted model does, in any API.

use serde_json::Value;

/// The one call that the model asks for.
pub struct Script {
    pub tool: &'static str,
    pub input: Value,
}

impl Script {
    /// Whether a request is for a conversation's first answer. Side calls offer no tools.
    pub fn is_due(&self, request: &Value) -> bool {
        let offers_tools = request["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty());
        let mut messages = request["messages"].as_array().into_iter().flatten();
        offers_tools && messages.all(|message| message["role"] != "assistant")
    }
}
