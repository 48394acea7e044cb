//! What the message and the history say of a turn.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::conversations::UNATTENDED_PLATFORMS;
use crate::host::wire::turn::{History, Turn};
use crate::text;

/// How the hidden review of memory and skills starts, and what it is told at the end. It runs under
/// the conversation's id, and nothing else in its payload tells it from a person's turn.
const REVIEW_OPENING: &str = "\"Review the conversation above and ";
const REVIEW_RULE: &str = "You can only call memory and skill management tools";
const PROMPTS_SEARCHED: usize = 5;
/// What hooks add comes last in a prompt, and Hermes allows each 10,000 characters.
const LONGEST_ADDITION: usize = 128 << 10;

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow, default)]
    content: Option<&'a RawValue>,
    /// A prompt as it was sent, where that differs from what the person wrote.
    #[serde(borrow, default)]
    api_content: Option<&'a RawValue>,
}

pub fn read(
    user_message: Option<&RawValue>,
    history: &[Message],
    first: bool,
    platform: Option<&str>,
) -> Turn {
    // On a turn with an image the message is a list, and Hermes drops added context.
    let latest = history.last().and_then(|message| message.content);
    let mut contents = [user_message, latest].into_iter().flatten();
    let has_parts = contents.any(|content| content.get().starts_with('['));
    let message = user_message.map_or("", RawValue::get);
    let is_review = message.starts_with(REVIEW_OPENING) || ending(message).contains(REVIEW_RULE);
    Turn {
        first,
        carries_context: !has_parts && !is_review,
        is_unattended: platform.is_some_and(|name| UNATTENDED_PLATFORMS.contains(&name)),
        history: (!history.is_empty()).then(|| summarise(history, message)),
        ..Turn::default()
    }
}

fn summarise(history: &[Message], message: &str) -> History {
    let sent = history.iter().rev().filter_map(|it| it.api_content);
    History {
        added: sent
            .take(PROMPTS_SEARCHED)
            .map(|prompt| ending(prompt.get()).to_owned())
            .collect(),
        turn: text::sha256(format!("{} {}", history.len(), ending(message))),
    }
}

fn ending(text: &str) -> &str {
    let earliest = text.len().saturating_sub(LONGEST_ADDITION);
    (earliest..text.len())
        .find_map(|start| text.get(start..))
        .unwrap_or_default()
}
