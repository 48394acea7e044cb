//! Values that have reached the model where no hook could mask them.

use super::invocation::Invocation;
use super::prompts::listed;
use crate::error::Result;
use crate::host::Reply;
use crate::i18n::t;
use crate::journal::{Outcome, already_shown};
use crate::masks::{Concealer, Finder};
use crate::sensitive::{Detector, Hit};
use crate::text;

impl Invocation<'_> {
    /// Logs what the text gives away, and returns what the person is to be told of that.
    pub fn leak_in(
        &self,
        tool: &str,
        text: &str,
        find: Finder,
        concealer: &Concealer,
    ) -> Option<String> {
        let detector = self.guard_detector(concealer);
        let mut hits = find(&detector, text);
        if hits.is_empty() || !self.policy.guards.tool_output {
            return None;
        }
        for hit in &mut hits {
            hit.kind = concealer.kind_of(hit, text);
        }
        self.log_guard(
            Outcome::Leaked,
            tool,
            &hits.iter().map(|hit| hit.kind).collect(),
        );
        let label = |hit: &Hit| match detector.name_of(&text[hit.span.clone()]) {
            Some(name) => format!(
                "{} ({})",
                detector.label_of(hit, text),
                text::printable(name)
            ),
            None => detector.label_of(hit, text),
        };
        Some(t!(
            "output-leaked",
            kinds = listed(&hits.iter().map(label).collect())
        ))
    }

    /// Adds to the reply at a turn's end what the host's own refusals have given away.
    pub fn with_leaks(&self, reply: Reply) -> Reply {
        let mut lines = self.attempt(self.leaks_in_denials()).unwrap_or_default();
        if lines.is_empty() {
            return reply;
        }
        if let Reply::Say { to_person, .. } = reply {
            lines.extend(to_person);
        }
        Reply::Say {
            to_model: None,
            to_person: Some(lines.join("\n")),
        }
    }

    fn leaks_in_denials(&self) -> Result<Vec<String>> {
        let mut concealer = self.concealer();
        let mut lines = Vec::new();
        // Without masks, a refusal quotes only what the model wrote.
        if !concealer.has_masked() {
            return Ok(lines);
        }
        let (store, session) = (self.host.store(), &self.caller.session);
        for denial in self.host.denials(&self.caller)? {
            concealer.recall(&denial.call_id);
            if !already_shown::contains(store, session, &denial.call_id)
                && let Some(line) = self.leak_in("", &denial.text, Detector::find, &concealer)
            {
                already_shown::record(store, session, &denial.call_id)?;
                lines.push(line);
            }
        }
        Ok(lines)
    }
}
