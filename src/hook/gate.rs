//! Before a tool call: the verdict.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use super::{as_written, filtered_calls};
use crate::error::{Error, Result};
use crate::gate::{Act, Terms, Violation};
use crate::host::{self, Host, Reply, ToolCall};
use crate::i18n::t;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::masks::{self, GivenCall};
use crate::sensitive::{DataKind, Detector};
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

/// What the masks in a call come to, should it run.
#[derive(Default)]
struct Rewrite {
    /// For the host to run in the place of the model's.
    input: Option<Value>,
    given: GivenCall,
    /// What a host that echoes that input then shows to the model.
    shown_to_model: BTreeSet<DataKind>,
    refusal: Option<Violation>,
}

impl Invocation<'_> {
    pub fn before_tool(&self, mut call: ToolCall) -> Result<Reply> {
        let spec = self.host.spec();
        let mut surroundings = self.surroundings();
        surroundings.tool = call.tool.clone();
        // The log has the call as the model wrote it.
        let mut entry = self.call_entry(Topic::Gate, Outcome::Pass, &call, &surroundings.detector);
        let (identity, acts_as_written) = (call.identity(), call.acts.clone());
        let save = self.save_for(&identity, &entry);
        let input_as_written = (spec.abilities.keeps_new_input).then(|| call.input.clone());

        let mut rewrite = self.put_values_back(&mut call, &mut surroundings.detector)?;
        rewrite.given.summary = entry.summary.clone();
        // The masks that this guard puts in are not the model's, and are not judged.
        let unmasked = self.policy.guards.arguments.then(|| call.input.clone());
        if self.masks_arguments(&mut call, &surroundings.detector) {
            entry.outcome = Outcome::Masked;
            rewrite.input = Some(call.input.clone());
        }
        let is_for_auditor = spec
            .tools
            .find(&call.tool)
            .is_some_and(|tool| tool.for_auditor);
        if surroundings.read_only && !is_for_auditor {
            call.acts.push(host::outbound(&call.tool, &Value::Null));
        }

        let input = unmasked.as_ref().unwrap_or(&call.input);
        let mut judgement = self.judgement(
            &call.id,
            input,
            &call.acts,
            &surroundings,
            Some(&|it| save.make(it)),
        );
        for violation in &mut judgement.violations {
            self.add_way_to_a_fresh_mask(violation);
        }
        judgement.violations.splice(..0, rewrite.refusal.take());
        if !judgement.prints_secret {
            self.store_values_at_risk(&call);
        }
        let terms = Terms {
            mode: judgement.mode,
            can_ask: spec.abilities.asks && self.caller.can_ask,
            is_strict: self.caller.probe || surroundings.read_only,
        };
        let objection = self.object(&judgement.violations, terms, &acts_as_written, &mut entry);
        self.log(&entry);
        let question = match objection {
            Some(Reply::Ask { question, .. }) => Some(question),
            Some(refusal) => {
                save.discard();
                return Ok(refusal);
            }
            None => None,
        };

        if let Some(reason) = self.objection_to_call(&call) {
            let to_person = reason.clone();
            return Ok(Reply::Refuse { reason, to_person });
        }
        if self.needs_another_shell(&call) {
            let reason = t!("unfiltered-shell", instruction = t!("name-the-shell"));
            return Ok(self.refuse_unfiltered(&entry, reason));
        }
        if judgement.prints_secret && self.policy.guards.tool_output {
            if self.is_filtered(&call) {
                rewrite.given.printing_secret = acts_as_written.iter().find_map(end_of_command);
            } else if self.host.shell_route(&self.caller, &call).may_escape {
                let reason = t!("unfiltered-secret", host = self.host.spec().title);
                return Ok(self.refuse_unfiltered(&entry, reason));
            }
        }
        // A blocked call that the person has allowed, or that is only observed, has had no save yet.
        save.make(&judgement.at_risk);
        let input = self.carry_out(rewrite, &call, input_as_written)?;
        Ok(match question {
            Some(question) => {
                self.note_question(&identity, &entry);
                Reply::Ask { question, input }
            }
            None if self.reads_a_report(&call) => Reply::Permit,
            None => input.map_or(Reply::Nothing, Reply::replace),
        })
    }

    /// Changes `call` to what will really run, so that the gate judges that.
    fn put_values_back(&self, call: &mut ToolCall, detector: &mut Detector) -> Result<Rewrite> {
        let mut rewrite = Rewrite::default();
        let in_command = masks::find(filtered_calls::command_of(call).unwrap_or_default());
        let ids = in_command.filter(|it| it.has_id()).map(|it| it.id.into());
        rewrite.given.masks.extend(ids);
        rewrite.given.id = call.id.clone();
        let restored = self.restore(call).unwrap_or_else(|violation| {
            rewrite.refusal = Some(*violation);
            None
        });
        let Some(restored) = restored else {
            return Ok(rewrite);
        };
        rewrite.given.values = restored.forms;
        for secret in restored.secrets.iter().filter(|it| it.kind.is_credential()) {
            detector.learn(&secret.name, &secret.value);
        }
        if restored.is_for_filter {
            rewrite.input = self.input_for_filter(call);
        } else {
            rewrite.input = Some(restored.input.clone());
            if self.host.spec().abilities.echoes_new_input {
                rewrite.shown_to_model = restored.secrets.iter().map(|it| it.kind).collect();
            }
        }
        call.change_input(restored.input, &self.host.installation().env)?;
        Ok(rewrite)
    }

    /// Records the rewrite of a call that will run, and returns its new input.
    fn carry_out(
        &self,
        rewrite: Rewrite,
        call: &ToolCall,
        input_as_written: Option<Value>,
    ) -> Result<Option<Value>> {
        if !rewrite.shown_to_model.is_empty() {
            self.log_guard(Outcome::Leaked, &call.tool, &rewrite.shown_to_model);
        }
        if let Some(written) = input_as_written.filter(|_| rewrite.input.is_some()) {
            let conversation = &self.caller.conversation;
            as_written::keep(self.host.store(), conversation, &call.id, &written)?;
        }
        self.leave_for_later(rewrite.given);
        Ok(rewrite.input)
    }

    /// What the filter and the hook after the call need to know of it.
    fn leave_for_later(&self, given: GivenCall) {
        let is_for_filter = !given.masks.is_empty() && self.has_filter();
        if is_for_filter || !given.values.is_empty() || given.printing_secret.is_some() {
            self.note_given(given);
        } else if self.host.spec().abilities.filters_by_variable && self.has_filter() {
            self.create_vault();
        }
    }

    /// A command in a shell whose output may reach the model unmasked.
    fn refuse_unfiltered(&self, call: &LogEntry, reason: String) -> Reply {
        self.log(&LogEntry {
            tool: call.tool.clone(),
            summary: call.summary.clone(),
            reason: reason.clone(),
            ..self.entry(Topic::Guard, Outcome::Blocked)
        });
        let to_person = reason.clone();
        Reply::Refuse { reason, to_person }
    }

    /// With that guard on, a web or MCP tool gets a mask in the place of a secret.
    fn masks_arguments(&self, call: &mut ToolCall, detector: &Detector) -> bool {
        let is_masked = self.policy.guards.arguments
            && self.host.spec().abilities.rewrites_input
            && matches!(call.acts[..], [Act::Outbound { .. }, ..])
            && detector.mask_json(&mut call.input);
        if is_masked {
            call.acts[0] = host::outbound(&call.tool, &call.input);
        }
        is_masked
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
            .ignoring(&[])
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

/// Enough of a command for the filter to know it by.
fn end_of_command(act: &Act) -> Option<String> {
    let Act::Shell { command, .. } = act else {
        return None;
    };
    let before = command.chars().count().saturating_sub(SUMMARY_LENGTH);
    Some(command.chars().skip(before).collect())
}
