//! Guards on what goes into the model: prompts, tool output and untrusted content.

use std::collections::BTreeSet;

use serde_json::Value;

use super::invocation::Invocation;
use crate::error::Result;
use crate::fence;
use crate::host::{Reply, Turn};
use crate::i18n::t;
use crate::journal::{LogEntry, Outcome, Topic};
use crate::sensitive::Detector;

impl Invocation<'_> {
    fn prompt_detector(&self) -> Option<Detector> {
        let guards = &self.policy.guards;
        guards
            .prompts
            .then(|| self.detector().with_personal_data(guards.emails))
    }

    pub fn prompt(&self, turn: &Turn) -> Result<Reply> {
        if self.is_in_auditor() {
            return Ok(Reply::Nothing);
        }
        let prompt = turn.prompt.as_deref().unwrap_or_default();
        match self.objection_to(prompt) {
            Some(objection) => Ok(Reply::Block(objection)),
            None => self.turn(turn),
        }
    }

    /// Why a prompt must not be sent, if it must not. The kinds are named, never the values.
    fn objection_to(&self, prompt: &str) -> Option<String> {
        let hits = self.prompt_detector()?.find(prompt);
        let kinds: BTreeSet<_> = hits.into_iter().map(|hit| hit.kind).collect();
        if kinds.is_empty() {
            return None;
        }
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        let labels: Vec<_> = kinds.iter().map(|kind| kind.label()).collect();
        self.log(&LogEntry {
            summary: names.join(", "),
            ..self.entry(Topic::Guard, Outcome::PromptStopped)
        });
        let policy = self.host.store().policy();
        Some(t!(
            "prompt-stopped",
            kinds = labels.join(", "),
            policy = policy.display()
        ))
    }

    /// Masks what the person wrote, in every turn so far: the host keeps the real text and sends it
    /// again each time.
    pub fn model_request(&self, mut messages: Value) -> Reply {
        let Some(detector) = self.prompt_detector() else {
            return Reply::Nothing;
        };
        let mut masked = false;
        for message in messages
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|message| message["role"] == "user")
        {
            match message.get_mut("content") {
                Some(Value::Array(parts)) => parts
                    .iter_mut()
                    .filter_map(|part| part.get_mut("text"))
                    .for_each(|text| masked |= detector.mask_json(text)),
                Some(text) => masked |= detector.mask_json(text),
                None => {}
            }
        }
        if masked {
            Reply::Replace(messages)
        } else {
            Reply::Nothing
        }
    }

    /// Masks a tool's output, and fences the part at `fence_at`.
    pub fn guard_output(
        &self,
        tool: &str,
        output: Option<Value>,
        fence_at: Option<&str>,
        detector: &Detector,
    ) -> Reply {
        let fence_at = if self.policy.guards.untrusted {
            fence_at
        } else {
            None
        };
        let Some(mut output) = output else {
            return match fence_at {
                Some(_) => Reply::Say {
                    to_model: Some(t!("guard-failed-output")),
                    to_person: None,
                },
                None => Reply::Nothing,
            };
        };
        let masked = self.policy.guards.tool_output && detector.mask_json(&mut output);
        if masked {
            self.log(&LogEntry {
                tool: crate::text::clip(tool, 200),
                ..self.entry(Topic::Guard, Outcome::OutputMasked)
            });
        }
        let fenced = fence_at
            .and_then(|pointer| output.pointer_mut(pointer))
            .is_some_and(|part| fence(tool, part, self.host.spec().abilities.output_limit));
        if masked || fenced {
            Reply::Replace(output)
        } else {
            Reply::Nothing
        }
    }
}

/// Fences text, each text block of a list, or anything else as its JSON. Says whether there was
/// anything to fence.
fn fence(tool: &str, part: &mut Value, limit: usize) -> bool {
    match part {
        Value::Null => return false,
        Value::String(text) if text.is_empty() => return false,
        Value::String(text) => *text = fence::wrap(tool, text, limit),
        Value::Array(blocks) => {
            let texts = blocks.iter_mut().filter_map(|block| {
                if block.is_string() {
                    Some(block)
                } else {
                    block.get_mut("text")
                }
            });
            let texts: Vec<_> = texts.collect();
            let share = (limit / texts.len().max(1)).max(1_000);
            return texts
                .into_iter()
                .fold(false, |fenced, text| fence(tool, text, share) | fenced);
        }
        other => *other = fence::wrap(tool, &other.to_string(), limit).into(),
    }
    true
}
