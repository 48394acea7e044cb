//! Whose words the messages of a request to the model are.

use serde_json::Value;

use crate::host::wire::event::{Passage, Source};

/// These bring back what the person wrote in other turns.
const RECALLING_TOOLS: [&str; 2] = ["session_search", "memory"];

pub fn passages(messages: Value) -> Vec<Passage> {
    let Value::Array(messages) = messages else {
        return Vec::new();
    };
    let passage = |content: Value| Passage {
        source: source(&content),
        content,
    };
    messages.into_iter().map(passage).collect()
}

fn source(message: &Value) -> Source {
    let tool = message["name"].as_str().unwrap_or_default();
    match message["role"].as_str() {
        Some("user") => Source::Person,
        // The system prompt holds the memory.
        Some("system" | "developer") => Source::Recollection,
        Some("tool") if RECALLING_TOOLS.contains(&tool) => Source::Recollection,
        Some("tool") => Source::Tool,
        _ => Source::Model,
    }
}
