//! Stopping a request that would carry a secret, on a host that lets no hook mask it there, as in an
//! MCP server's error. The result stays in the host's history, so later prompts are stopped too.

use super::invocation::Invocation;
use super::leaks;
use super::lifecycle::say;
use crate::error::Result;
use crate::host::{BatchResult, Reply};
use crate::i18n::{notice, t};
use crate::journal::session_notes::Note;
use crate::journal::{LogEntry, Outcome, Topic};
use crate::masks;
use crate::sensitive::{Hit, rewrite_json};

impl Invocation<'_> {
    /// The results have been masked, unless a call has failed or another hook has had the last word.
    pub fn batch_done(&self, results: &[BatchResult]) -> Reply {
        if !self.policy.guards.tool_output {
            return Reply::Nothing;
        }
        let mut found = self
            .attempt(self.take_keys(Note::Unmasked))
            .unwrap_or_default();
        let detector = self.guard_detector(&self.concealer()).only_certain();
        for result in results {
            let written = masks::strings_in(&result.tool_input);
            let mut response = result.tool_response.clone();
            rewrite_json(&mut response, "", &mut |_, text| {
                // A refusal quotes what the model wrote.
                let is_news = |hit: &Hit| {
                    !written
                        .iter()
                        .any(|it| it.contains(&text[hit.span.clone()]))
                };
                let mut hits = detector.find(text);
                hits.retain(is_news);
                found.extend(self.keys_in(&detector, text, &hits));
                None
            });
        }
        if found.is_empty() {
            return say(self.attempt(self.hide_changes()).flatten(), None);
        }
        self.set_keys(Note::HeldBack, &found);
        let kinds = &leaks::named(&found);
        self.log(&LogEntry {
            reason: kinds.clone(),
            ..self.entry(Topic::Guard, Outcome::PromptStopped)
        });
        Reply::Refuse {
            reason: self.held_back_for(kinds),
            to_person: self.held_back_for(kinds),
        }
    }

    /// Why the conversation cannot go on, if it cannot.
    pub fn objection_to_history(&self) -> Option<String> {
        let is_guarded = self.caller.holds_requests && self.policy.guards.tool_output;
        let keys = self.attempt(is_guarded.then(|| self.keys_of(Note::HeldBack))?)?;
        (!keys.is_empty()).then(|| self.held_back_for(&leaks::named(&keys)))
    }

    fn held_back_for(&self, kinds: &str) -> String {
        t!("request-held-back", kinds, host = self.host.spec().title)
    }

    pub fn release_request(&self) -> Result<String> {
        let words = self.report_leak(self.take_keys(Note::HeldBack)?);
        Ok(words.ok_or_else(|| notice!("nothing-held-back"))?)
    }
}
