//! Before a tool call: the verdict.

use std::path::Path;

use serde_json::Value;

use super::exit_status;
use super::invocation::Invocation;
use super::masking::Restored;
use crate::error::{Error, Result};
use crate::gate::{Act, Terms, Violation};
use crate::host::{self, Host, Reply, ToolCall};
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::masks::GivenCall;
use crate::sensitive::Detector;
use crate::sys::fs;
use crate::text;

const SUMMARY_LENGTH: usize = 500;

/// Blocks a call that could not even be read.
pub fn refuse(host: &dyn Host, error: &Error) -> Reply {
    let violation = Violation::unjudged(error.notice.clone());
    let entry = LogEntry {
        rule: violation.rule.name().into(),
        reason: violation.trigger.to_string(),
        probe: host.installation().is_in_live_test(),
        ..LogEntry::new(Topic::Gate, Outcome::Block, &Default::default(), "")
    };
    journal::append(host.store(), &entry);
    Reply::Block(violation.reason())
}

impl Invocation<'_> {
    pub fn before_tool(&self, mut call: ToolCall) -> Result<Reply> {
        let spec = self.host.spec();
        let mut surroundings = self.surroundings();
        surroundings.tool = call.tool.clone();
        // The log has the call as the model wrote it.
        let mut entry = self.call_entry(Topic::Gate, Outcome::Pass, &call, &surroundings.detector);
        let mut violations = Vec::new();
        let as_written = call.acts.clone();
        let mut is_changed = false;
        match self.restore(&call) {
            Ok(None) => {}
            Ok(Some(Restored {
                input,
                secrets,
                forms,
            })) => {
                self.note_given(GivenCall {
                    id: call.id.clone(),
                    summary: entry.summary.clone(),
                    values: forms,
                });
                for secret in secrets.iter().filter(|secret| secret.kind.is_credential()) {
                    surroundings.detector.learn(&secret.name, &secret.value);
                }
                if spec.abilities.echoes_new_input {
                    let kinds = secrets.iter().map(|secret| secret.kind).collect();
                    self.log_guard(Outcome::Leaked, &call.tool, &kinds);
                }
                call.change_input(input, &self.host.installation().env)?;
                is_changed = true;
            }
            Err(violation) => violations.push(*violation),
        }
        // The masks that this guard puts in are not the model's, and are not judged.
        let unmasked = self.policy.guards.arguments.then(|| call.input.clone());
        if self.masks_arguments(&mut call, &surroundings.detector) {
            entry.outcome = Outcome::Masked;
            is_changed = true;
        }
        let is_for_auditor = spec
            .tools
            .find(&call.tool)
            .is_some_and(|tool| tool.for_auditor);
        if surroundings.read_only && !is_for_auditor {
            call.acts.push(host::outbound(&call.tool, &Value::Null));
        }
        let judgement = self.judgement(
            &call.id,
            unmasked.as_ref().unwrap_or(&call.input),
            &call.acts,
            &surroundings,
        );
        for mut violation in judgement.violations {
            self.add_way_to_a_fresh_mask(&mut violation);
            violations.push(violation);
        }
        if judgement.prints_secret {
            is_changed |= self.keep_output_maskable(&mut call);
        } else {
            self.store_values_at_risk(&call);
        }
        let terms = Terms {
            mode: judgement.mode,
            can_ask: spec.abilities.asks && self.caller.can_ask,
            is_strict: self.caller.probe || surroundings.read_only,
        };
        let objection = self.object(&violations, terms, &as_written, &mut entry);
        self.log(&entry);
        let reads_a_report = self.reads_a_report(&call);
        let input = is_changed.then_some(call.input);
        Ok(match objection {
            Some(Reply::Ask { question, .. }) => Reply::Ask { question, input },
            Some(refusal) => refusal,
            None if reads_a_report => Reply::Permit,
            None => input.map_or(Reply::Nothing, Reply::replace),
        })
    }

    /// With that guard on, a web or MCP tool gets a mask in the place of a secret.
    fn masks_arguments(&self, call: &mut ToolCall, detector: &Detector) -> bool {
        let is_masked = self.policy.guards.arguments
            && self.host.spec().abilities.rewrites_input
            && matches!(call.acts[..], [Act::Outbound { .. }])
            && detector.mask_json(&mut call.input);
        if is_masked {
            call.acts = vec![host::outbound(&call.tool, &call.input)];
        }
        is_masked
    }

    /// Says whether it changed the command.
    fn keep_output_maskable(&self, call: &mut ToolCall) -> bool {
        let spec = self.host.spec();
        let is_at_risk = spec.abilities.failed_output_is_final
            && self.policy.guards.tool_output
            && call.tool == spec.tools.shell();
        match &call.acts[..] {
            [Act::Shell { command, .. }] if is_at_risk => {
                call.input["command"] = exit_status::said_not_returned(command).into();
                true
            }
            _ => false,
        }
    }

    /// The model is told to read a report where it cannot be handed the text, and the host would
    /// ask about any file outside the project.
    fn reads_a_report(&self, call: &ToolCall) -> bool {
        let [Act::Read { path }] = &call.acts[..] else {
            return false;
        };
        let reports = self.host.store().reports();
        self.host.spec().abilities.context_has_system_authority
            && Path::new(path).starts_with(&reports)
            && fs::real_path(Path::new(path)).parent() == Some(&fs::real_path(&reports))
    }

    pub fn call_entry(
        &self,
        topic: Topic,
        outcome: Outcome,
        call: &ToolCall,
        detector: &Detector,
    ) -> LogEntry {
        let detector = detector
            .clone()
            .with_patterns(&self.policy.guards)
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
