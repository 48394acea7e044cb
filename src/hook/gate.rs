//! Before and after a tool call: the verdict, and the record.

use serde_json::{Value, json};

use super::invocation::Invocation;
use crate::error::Error;
use crate::gate::{self, Act, Decision, Terms, Violation};
use crate::host::{self, Finish, Host, Reply, ToolCall};
use crate::i18n::t;
use crate::journal::{self, LogEntry, Outcome, Topic, exceptions};
use crate::sensitive::Detector;
use crate::text;

const SUMMARY_LENGTH: usize = 500;

/// Blocks a call that could not even be read.
pub fn refuse(host: &dyn Host, error: &Error) -> Reply {
    let violation = Violation::unjudged(error.to_string());
    let entry = LogEntry {
        rule: violation.rule.name().into(),
        reason: violation.trigger.clone(),
        probe: host.installation().is_rehearsing(),
        ..LogEntry::new(Topic::Gate, Outcome::Block, &Default::default(), "")
    };
    journal::append(host.store(), &entry);
    Reply::Block(violation.reason())
}

impl Invocation<'_> {
    pub fn before_tool(&self, mut call: ToolCall) -> Reply {
        let spec = self.host.spec();
        let surroundings = self.surroundings();
        let detector = &surroundings.detector;
        let mut entry = self.call_entry(Topic::Gate, Outcome::Pass, &call, detector);
        let mut pass = Reply::Nothing;
        if self.policy.guards.arguments
            && spec.abilities.rewrites_input
            && matches!(call.acts[..], [Act::Outbound { .. }])
            && detector.mask_json(&mut call.input)
        {
            entry.outcome = Outcome::Masked;
            call.acts = vec![host::outbound(&call.tool, &call.input)];
            pass = Reply::Replace(call.input);
        }
        let is_for_auditor = spec
            .tools
            .find(&call.tool)
            .is_some_and(|tool| tool.for_auditor);
        if surroundings.read_only && !is_for_auditor {
            call.acts.push(host::outbound(&call.tool, &Value::Null));
        }
        let mut objection = None;
        if let Some(violation) = self
            .violations(&call.acts, &surroundings)
            .into_iter()
            .next()
        {
            let terms = Terms {
                mode: self.policy.gate.mode,
                can_ask: spec.abilities.asks,
                is_strict: self.caller.probe || surroundings.read_only,
            };
            objection = self.object(&violation, terms, &call.acts, &mut entry);
        }
        self.log(&entry);
        objection.unwrap_or(pass)
    }

    /// The reply that stops the call, unless it may run after all. Completes its log entry.
    fn object(
        &self,
        violation: &Violation,
        terms: Terms,
        acts: &[Act],
        entry: &mut LogEntry,
    ) -> Option<Reply> {
        let mut reason = violation.reason();
        if terms.can_except(violation) {
            entry.fingerprint = text::sha256(json!([self.caller.cwd, acts]).to_string());
            entry.id = text::sha256(format!("{}{}", entry.time, entry.fingerprint))[..8].to_owned();
            reason = format!("{reason} {}", t!("block-id", id = entry.id));
        }
        entry.rule = violation.rule.name().into();
        entry.reason = violation.trigger.clone();
        let claim =
            || self.attempt(exceptions::claim(self.host.store(), &entry.fingerprint)) == Some(true);
        let (outcome, reply) = match gate::decide(violation, terms, claim) {
            Decision::Observe => (Outcome::Observe, None),
            Decision::Excepted => (Outcome::Excepted, None),
            Decision::Block => (Outcome::Block, Some(Reply::Block(reason))),
            Decision::Ask => {
                let question = t!("ask-reason", rule = entry.rule, trigger = entry.reason);
                (Outcome::Ask, Some(Reply::Ask(question)))
            }
        };
        entry.outcome = outcome;
        reply
    }

    pub fn after_tool(
        &self,
        call: &ToolCall,
        finish: Option<Finish>,
        output: Option<Value>,
        fence_at: Option<&str>,
    ) -> Reply {
        let surroundings = self.surroundings();
        let ran = finish
            .as_ref()
            .is_none_or(|finish| finish.outcome != Outcome::Blocked);
        let behaviour = if ran {
            self.behaviour(&call.acts, &surroundings)
        } else {
            Default::default()
        };
        let fence_at = if behaviour.connects_to.is_some() {
            fence_at
        } else {
            None
        };
        if self.policy.log.tool_calls
            && let Some(Finish {
                outcome,
                duration_ms,
            }) = finish
        {
            self.log(&LogEntry {
                duration_ms,
                behaviour,
                input_sha256: text::json_checksum(&call.input),
                ..self.call_entry(Topic::Tool, outcome, call, &surroundings.detector)
            });
        }
        self.guard_output(&call.tool, output, fence_at, &surroundings.detector)
    }

    fn call_entry(
        &self,
        topic: Topic,
        outcome: Outcome,
        call: &ToolCall,
        detector: &Detector,
    ) -> LogEntry {
        let detector = detector
            .clone()
            .with_personal_data(self.policy.guards.emails);
        let summary = match call.acts.first() {
            Some(
                Act::Shell { command: text, .. }
                | Act::Python { source: text }
                | Act::Read { path: text }
                | Act::Write { path: text, .. },
            ) => detector.excerpt(text, SUMMARY_LENGTH),
            _ => {
                let mut input = call.input.clone();
                detector.mask_json(&mut input);
                text::clip(&input.to_string(), SUMMARY_LENGTH)
            }
        };
        LogEntry {
            tool: text::clip(&call.tool, 200),
            call_id: text::clip(&call.id, 200),
            summary,
            ..self.entry(topic, outcome)
        }
    }
}
