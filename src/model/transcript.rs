//! What the scripted model has been sent.

use serde_json::Value;

use super::{chat_completions, messages, responses};

pub struct Transcript {
    pub requests: Vec<Value>,
}

impl Transcript {
    /// What the host said came of a call, and nothing else of the conversation.
    pub fn result_of(&self, id: &str) -> Option<String> {
        let result = self.requests.iter().find_map(|request| {
            chat_completions::result_of(request, id)
                .or_else(|| messages::result_of(request, id))
                .or_else(|| responses::result_of(request, id))
        })?;
        Some(match result {
            Value::Array(blocks) => blocks
                .iter()
                .filter_map(|block| block["text"].as_str())
                .collect(),
            text => text.as_str().unwrap_or_default().to_owned(),
        })
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.requests
            .iter()
            .any(|request| request.to_string().contains(word))
    }
}
