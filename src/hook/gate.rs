//! Before and after a tool call: the verdict, and the record.

use serde_json::Value;

use super::invocation::Invocation;
use crate::error::Error;
use crate::gate::{self, Act, Violation};
use crate::host::{self, Finish, Host, Reply, ToolCall, registry};
use crate::i18n::t;
use crate::journal::{self, LogEntry, Outcome, Topic, exceptions};
use crate::policy::{Action, Mode, RuleId};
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
        let surroundings =
            registry::surroundings(self.host.installation(), &self.caller, self.detector());
        let detector = &surroundings.detector;
        let abilities = &self.host.spec().abilities;
        let mut entry = self.call_entry(Topic::Gate, Outcome::Pass, &call, detector);
        let masks = self.policy.guards.arguments
            && abilities.rewrites_input
            && matches!(call.acts[..], [Act::Outbound { .. }]);
        let masked = masks && detector.mask_json(&mut call.input);
        if masked {
            (entry.outcome, call.acts) = (
                Outcome::Masked,
                vec![host::outbound(&call.tool, &call.input)],
            );
        }
        if surroundings.read_only
            && !self
                .host
                .spec()
                .tools
                .find(&call.tool)
                .is_some_and(|tool| tool.for_auditor)
        {
            call.acts.push(host::outbound(&call.tool, &Value::Null));
        }
        let pass = if masked {
            Reply::Replace(call.input)
        } else {
            Reply::Nothing
        };
        let Some(violation) = gate::judge(&call.acts, &surroundings, &self.policy.gate) else {
            self.log(&entry);
            return pass;
        };
        let negotiable =
            !self.caller.probe && violation.rule != RuleId::ReadOnly && !surroundings.read_only;
        if negotiable && violation.rule != RuleId::Limit {
            entry.fingerprint = text::sha256(
                serde_json::to_vec(&(&self.caller.cwd, &call.acts)).unwrap_or_default(),
            );
            entry.id = text::sha256(format!("{}{}", entry.time, entry.fingerprint))[..8].to_owned();
        }
        let reason = if entry.id.is_empty() {
            violation.reason()
        } else {
            format!("{} {}", violation.reason(), t!("block-id", id = entry.id))
        };
        let (outcome, reply) = if negotiable && self.policy.gate.mode == Mode::Observe {
            (Outcome::Observe, pass)
        } else if !entry.id.is_empty()
            && self.attempt(exceptions::claim(self.host.store(), &entry.fingerprint)) == Some(true)
        {
            (Outcome::Excepted, pass)
        } else if violation.action == Action::Ask && abilities.asks {
            (
                Outcome::Ask,
                Reply::Ask(t!(
                    "ask-reason",
                    rule = violation.rule.name(),
                    trigger = violation.trigger
                )),
            )
        } else {
            (Outcome::Block, Reply::Block(reason))
        };
        self.log(&LogEntry {
            outcome,
            rule: violation.rule.name().into(),
            reason: violation.trigger,
            ..entry
        });
        reply
    }

    pub fn after_tool(
        &self,
        call: &ToolCall,
        finish: Option<Finish>,
        output: Option<Value>,
        fence_at: Option<&str>,
    ) -> Reply {
        let surroundings =
            registry::surroundings(self.host.installation(), &self.caller, self.detector());
        let ran = finish
            .as_ref()
            .is_none_or(|finish| finish.outcome != Outcome::Blocked);
        let behaviour = if ran {
            gate::behaviour(&call.acts, &surroundings, &self.policy.gate)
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
