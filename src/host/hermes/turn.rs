//! What the message and the history say of a turn.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::turn::Turn;

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow, default)]
    content: Option<&'a RawValue>,
}

pub fn read(user_message: Option<&RawValue>, history: &[Message], first: bool) -> Turn {
    // On a turn with an image the message is a list, and Hermes drops added context.
    let latest = history.last().and_then(|message| message.content);
    let mut contents = [user_message, latest].into_iter().flatten();
    let has_parts = contents.any(|content| content.get().starts_with('['));
    Turn {
        prompt: None,
        first,
        carries_context: !has_parts,
    }
}
