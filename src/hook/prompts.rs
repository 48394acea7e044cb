//! Guarding what the person writes, and all else in a request to the model.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::as_written;
use super::invocation::Invocation;
use super::lifecycle::joined;
use crate::chat_request::Request;
use crate::host::{Passage, Reply, Source, Turn, env_files};
use crate::i18n::t;
use crate::journal::{LogEntry, Outcome, Topic};
use crate::masks::Concealer;
use crate::sensitive::{DataKind, Detector};

const MASKS_OFFERED: usize = 10;

pub fn listed(labels: &BTreeSet<String>) -> String {
    Vec::from_iter(labels.iter().map(String::as_str)).join(", ")
}

impl Invocation<'_> {
    /// It finds what the guards are set to, and what the conversation has had masked.
    pub fn guard_detector(&self, concealer: &Concealer) -> Detector {
        concealer
            .taught(self.detector())
            .following(&self.policy.guards)
    }

    /// The kinds are logged, never the values.
    pub fn log_guard(&self, outcome: Outcome, tool: &str, kinds: &BTreeSet<DataKind>) {
        self.log(&LogEntry {
            tool: crate::text::clip(tool, 200),
            summary: Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(", "),
            ..self.entry(Topic::Guard, outcome)
        });
    }

    pub fn prompt(&self, turn: &Turn) -> Reply {
        let prompt = turn.prompt.as_deref();
        let typed = prompt.or(turn
            .parts
            .first()
            .filter(|_| turn.parts.len() == 1)
            .map(String::as_str));
        if let Some(request) = typed.and_then(Request::parse) {
            return self.requested(&request);
        }
        if !self.caller.synthetic {
            self.attempt(env_files::search(
                self.host.installation(),
                &self.caller.cwd,
            ));
        }
        // Whatever stops this prompt discards those changes too.
        let changes = self.attempt(self.objection_to_changes()).flatten();
        let objection = (self.objection_to_history())
            .or_else(|| self.objection_to(prompt?))
            .or_else(|| self.objection_to_files(prompt.unwrap_or_default()))
            .or(changes);
        if let Some(objection) = objection {
            return Reply::Block(objection);
        }
        // The guard holds even if the rest of the turn's work fails.
        let said = (!self.is_in_auditor()).then(|| self.attempt(self.turn(turn)));
        let said = said.flatten().unwrap_or(Reply::Nothing);
        if self.host.spec().abilities.rewrites_prompts && !turn.parts.is_empty() {
            return self.masked_turn(turn, said);
        }
        said
    }

    fn masked_turn(&self, turn: &Turn, said: Reply) -> Reply {
        let passage = |part: &String| Passage {
            source: Source::Person,
            content: json!({"content": part}),
        };
        let masked = self.model_request(turn.parts.iter().map(passage).collect());
        let Reply::Replace {
            value: Value::Array(mut passages),
            to_person,
            ..
        } = masked
        else {
            return said;
        };
        let parts = passages.iter_mut().map(|passage| passage["content"].take());
        Reply::Replace {
            value: parts.collect(),
            to_model: said.to_model().map(str::to_owned),
            to_person: joined(to_person, said.to_person().map(str::to_owned)),
        }
    }

    /// Why a prompt must not be sent, if it must not. No hook can change a prompt there, so the
    /// person is given the masks to send it with.
    fn objection_to(&self, prompt: &str) -> Option<String> {
        if !self.policy.guards.prompts {
            return None;
        }
        let mut concealer = self.concealer();
        let detector = self.guard_detector(&concealer).with_personal_data(false);
        let hits = detector.find(prompt);
        let mut masks = Vec::new();
        for hit in hits.chunks(1) {
            let masked = concealer.text(&detector, prompt, hit)?;
            let after = prompt.len() - hit[0].span.end;
            masks.push(masked[hit[0].span.start..masked.len() - after].to_owned());
            if masks.len() == MASKS_OFFERED {
                break;
            }
        }
        if masks.is_empty() {
            return None;
        }
        self.log_guard(Outcome::PromptStopped, "", &concealer.kinds);
        let policy = self.host.store().policy();
        let kinds = listed(&concealer.labels);
        let way = match self.attempt(concealer.finish()) == Some(true) && masks.len() == hits.len()
        {
            true => t!("prompt-resend", masks = masks.join(" , ")),
            false => t!("prompt-reword"),
        };
        Some(
            [
                t!("prompt-stopped", kinds),
                way,
                t!("prompt-ignore", policy),
            ]
            .join("\n"),
        )
    }

    /// Masks the request itself. The host keeps the person's real text and sends it again each
    /// time, and a tool's output may have got past the hook that guards it.
    pub fn model_request(&self, mut passages: Vec<Passage>) -> Reply {
        let guards = &self.policy.guards;
        let mut concealer = self.concealer();
        concealer.recall_quoted_forms();
        let secrets = self.guard_detector(&concealer);
        let mut changed = false;
        for call in passages
            .iter_mut()
            .filter(|it| it.source == Source::Arguments)
        {
            changed |= self.put_back_as_written(&mut call.content);
        }
        let everything = secrets.clone().with_personal_data(false);
        let mut mask = |concealer: &mut Concealer, source: Source, detector: &Detector| {
            let mut changed = false;
            for passage in passages
                .iter_mut()
                .filter(|passage| passage.source == source)
            {
                changed |= mask_message(concealer, detector, &mut passage.content);
            }
            changed
        };
        changed |= guards.prompts && mask(&mut concealer, Source::Person, &everything);
        let in_prompt = std::mem::take(&mut concealer.new_kinds);
        if guards.prompts {
            changed |= mask(&mut concealer, Source::Recollection, &everything);
        } else if guards.tool_output {
            changed |= mask(&mut concealer, Source::Recollection, &secrets);
        }
        changed |= guards.tool_output && mask(&mut concealer, Source::Tool, &secrets);
        // A call that was not kept as written, such as one from an earlier release.
        let known = secrets.clone().only_certain();
        changed |= guards.tool_output && mask(&mut concealer, Source::Arguments, &known);
        self.attempt(concealer.finish());
        if !concealer.new_kinds.is_empty() {
            self.log_guard(Outcome::OutputMasked, "", &concealer.new_kinds);
        }
        let mut to_person = None;
        if !in_prompt.is_empty() {
            self.log_guard(Outcome::PromptMasked, "", &in_prompt);
            let labels = in_prompt.iter().map(|kind| kind.label()).collect();
            to_person = Some(t!("prompt-masked", kinds = listed(&labels)));
        }
        let to_person = joined(to_person, self.take_pending_notices());
        if !changed && to_person.is_none() {
            return Reply::Nothing;
        }
        Reply::Replace {
            value: passages
                .into_iter()
                .map(|passage| passage.content)
                .collect(),
            to_model: None,
            to_person,
        }
    }

    /// Says whether the call had been given values.
    fn put_back_as_written(&self, call: &mut Value) -> bool {
        let id = call["id"].as_str().unwrap_or_default();
        let written = as_written::find(
            self.host.store(),
            &self.caller.conversation,
            id,
            &call["content"],
        );
        let written = self.attempt(written).flatten();
        written.map(|input| call["content"] = input).is_some()
    }
}

/// A tool's output is often JSON in a string, whose escapes are no part of a value.
fn mask_message(concealer: &mut Concealer, detector: &Detector, message: &mut Value) -> bool {
    let is_from_tool = message["role"] == "tool";
    let Some(content) = message.get_mut("content") else {
        return false;
    };
    if is_from_tool && let Some(mut record) = content.as_str().and_then(crate::host::record_in) {
        let changed = concealer.json(detector, |_, text| detector.find(text), &mut record);
        if changed {
            *content = record.to_string().into();
        }
        return changed;
    }
    concealer.json(detector, |_, text| detector.find(text), content)
}
