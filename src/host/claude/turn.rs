//! What a prompt's payload says of the turn.

use serde::Deserialize;

use crate::error::Result;
use crate::host::event;
use crate::host::turn::Turn;

#[derive(Deserialize)]
struct Payload {
    prompt: Option<String>,
}

pub fn read(payload: &[u8]) -> Result<Turn> {
    let Payload { prompt } = event::parse(payload)?;
    Ok(Turn {
        prompt: prompt.map(|prompt| after_task_result(&prompt).to_owned()),
        carries_context: true,
        ..Turn::default()
    })
}

/// A background subagent's result comes back as a prompt. Only what follows it can be a person's.
fn after_task_result(prompt: &str) -> &str {
    let result = prompt.trim_start().strip_prefix("<task-notification>");
    result
        .and_then(|result| result.rsplit_once("</task-notification>"))
        .map_or(prompt, |(_, rest)| rest)
}
