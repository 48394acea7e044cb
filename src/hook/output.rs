//! After a tool call: its record, and the guards on its output.

use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use super::undo;
use crate::fence;
use crate::gate::{Act, Behaviour};
use crate::host::{Finish, Output, Reply, ToolCall};
use crate::i18n::t;
use crate::journal::session_notes::Note;
use crate::journal::{LogEntry, Outcome, Topic};
use crate::masks::{self, Concealer};
use crate::sensitive::{DataKind, Detector, Hit};
use crate::store::SHARED_LINK;
use crate::sys::fs;
use crate::text;

impl Invocation<'_> {
    pub fn after_tool(
        &self,
        mut call: ToolCall,
        finish: Option<Finish>,
        output: Option<Output>,
    ) -> Reply {
        let mut concealer = self.concealer();
        let (identity, goes_on) = (call.identity(), call.goes_on(output.as_ref()));
        let summary = concealer.recall(&call.id);
        let mut surroundings = self.surroundings();
        let mut entry = self.call_entry(
            Topic::Tool,
            Outcome::Ok,
            &call,
            &concealer.taught(self.detector()),
        );
        entry.summary = summary.unwrap_or(entry.summary);
        let ran = finish
            .as_ref()
            .is_none_or(|finish| finish.outcome != Outcome::Blocked);
        self.log_answer(&identity, ran);
        // A host tells us of the call either as the model wrote it or as it ran.
        if ran && let Ok(Some(restored)) = self.restore(&call) {
            self.attempt(call.change_input(restored.input, &self.host.installation().env));
        }
        concealer.teach_secrets(&mut surroundings.detector);
        let mut behaviour = if ran {
            self.attempt(self.memory().keep_after(&call.id));
            self.behaviour(&call.acts, &surroundings)
        } else {
            Behaviour::default()
        };
        let is_heard = self.caller.can_rewrite || output.is_some();
        let was_saved_for = std::mem::take(&mut behaviour.risks_files);
        let loss = was_saved_for
            .then(|| self.settle(&identity, goes_on, is_heard))
            .flatten();
        if finish.as_ref().is_some_and(|it| it.outcome == Outcome::Ok) {
            self.attempt(self.note_watched_file(&call));
        }
        let reply = match output {
            Some(output) => self.guard_output(&call, &behaviour, output, &mut concealer),
            None => Reply::Nothing,
        };
        if self.policy.log.tool_calls
            && let Some(finish) = finish
        {
            self.log(&LogEntry {
                outcome: finish.outcome,
                duration_ms: finish.duration_ms,
                behaviour,
                input_sha256: text::json_checksum(&call.input),
                ..entry
            });
        }
        undo::with_line(reply, loss)
    }

    /// Those of the files that must not be attached to an answer: secret ones, and our own.
    pub fn secret_files(&self, mut paths: Vec<String>) -> Reply {
        let surroundings = self.surroundings();
        let store = self.host.store();
        let ours = [&store.data, &store.installed.join(SHARED_LINK)].map(|it| fs::real_path(it));
        paths.retain(|path| {
            let read = Act::Read { path: path.clone() };
            let real = fs::real_path(Path::new(path));
            ours.iter().any(|directory| real.starts_with(directory))
                || self
                    .judgement("", &Value::Null, &[read], &surroundings, None)
                    .prints_secret
                || surroundings.file_has_a_secret(path)
        });
        let notice = t!("secret-not-attached", files = paths.join(", "));
        Reply::Replace {
            to_person: (!paths.is_empty()).then_some(notice),
            to_model: None,
            value: paths.into(),
        }
    }

    fn guard_output(
        &self,
        call: &ToolCall,
        behaviour: &Behaviour,
        mut output: Output,
        concealer: &mut Concealer,
    ) -> Reply {
        let guards = &self.policy.guards;
        let mut detector = self.guard_detector(concealer);
        // An auditor's task is never the data itself.
        if self.caller.is_auditor || self.is_in_auditor() {
            detector = detector.with_personal_data(guards.emails);
        }
        let from_filter = self.collect_from_filter(call, &output.value, concealer);
        if !from_filter.is_empty() {
            self.attempt(concealer.finish());
            self.log_guard(Outcome::OutputMasked, &call.tool, &from_filter);
        }
        let is_untrusted = guards.untrusted && behaviour.connects_to.is_some();
        let fence_at = output.fence_at.filter(|_| is_untrusted);
        let find = if behaviour.prints_secret {
            Detector::find_in_secret
        } else {
            Detector::find
        };
        if output.is_final {
            let to_model = fence_at.map(|_| t!("guard-failed-output"));
            let text = output.value.as_str().unwrap_or_default();
            let to_person = self.unmaskable(call, text, find(&detector, text), concealer);
            return match (&to_model, &to_person) {
                (None, None) => Reply::Nothing,
                _ => Reply::Say {
                    to_model,
                    to_person,
                },
            };
        }
        let mut changed = false;
        let mut notes = Vec::new();
        if guards.tool_output && !output.is_for_code {
            let find_in = |field: &str, text: &str| match field {
                "secret" if output.lists_secrets => vec![whole(&detector, text)],
                // A record's other fields are the host's own words, and no store's contents.
                "stdout" | "stderr" | "output" | "content" => find(&detector, text),
                _ => detector.find(text),
            };
            changed = concealer.json(&detector, find_in, &mut output.value);
            self.attempt(concealer.finish());
        }
        if changed {
            self.log_guard(Outcome::OutputMasked, &call.tool, &concealer.kinds);
            if self.host.spec().abilities.matches_edits_first
                && matches!(call.acts[..], [Act::Read { .. }])
            {
                notes.push(t!("guard-edit-note"));
            }
        }
        if let Some(part) = fence_at.and_then(|pointer| output.value.pointer_mut(pointer)) {
            let mut fenced = part.clone();
            let is_fenced = fence(&call.tool, &mut fenced);
            // The tags must not push a text over the size at which the host would cut it.
            if output.room.is_some_and(|room| length(&fenced) > room) {
                notes.push(t!("guard-failed-output"));
            } else {
                *part = fenced;
                changed |= is_fenced;
            }
        }
        let to_model = (!notes.is_empty()).then(|| notes.join("\n"));
        match (changed, to_model) {
            (false, None) => Reply::Nothing,
            (false, to_model) => Reply::Say {
                to_model,
                to_person: None,
            },
            (true, to_model) => Reply::Replace {
                value: output.value,
                to_model,
                to_person: None,
            },
        }
    }

    /// An error that no reply can change. Returns what the person is to be told of it now.
    fn unmaskable(
        &self,
        call: &ToolCall,
        text: &str,
        mut hits: Vec<Hit>,
        concealer: &Concealer,
    ) -> Option<String> {
        // The filter has judged the rest with more around it.
        let is_filtered = !hits.is_empty() && self.is_filtered(call);
        hits.retain(|hit| hit.kind.is_certain_secret() || !is_filtered);
        if hits.is_empty() || !self.policy.guards.tool_output {
            return None;
        }
        if !self.caller.holds_requests {
            return self.leak_of(Some(call), text, hits, concealer);
        }
        let keys = self.keys_in(&self.guard_detector(concealer), text, &hits);
        self.set_keys(Note::Unmasked, &keys);
        None
    }
}

fn whole(detector: &Detector, text: &str) -> Hit {
    let hits = detector.clone().with_personal_data(false).find(text);
    Hit {
        kind: hits.first().map_or(DataKind::Credential, |hit| hit.kind),
        span: 0..text.len(),
    }
}

/// As JavaScript counts.
fn length(part: &Value) -> usize {
    let strings = masks::strings_in(part).into_iter();
    strings.map(|text| text.encode_utf16().count()).sum()
}

/// Fences text, each text block of a list, or anything else as its JSON. Says whether there was
/// anything to fence.
fn fence(tool: &str, part: &mut Value) -> bool {
    match part {
        Value::Null => return false,
        Value::String(text) if text.is_empty() => return false,
        Value::String(text) => *text = fence::wrap(tool, text, usize::MAX),
        Value::Array(blocks) => {
            let mut is_fenced = false;
            for block in blocks {
                let text = if block.is_string() {
                    Some(block)
                } else {
                    block.get_mut("text")
                };
                is_fenced |= text.is_some_and(|text| fence(tool, text));
            }
            return is_fenced;
        }
        other => *other = fence::wrap(tool, &other.to_string(), usize::MAX).into(),
    }
    true
}
