//! What becomes of a call's violations, once the person's exceptions are counted.

use serde_json::json;

use super::invocation::Invocation;
use crate::gate::{self, Act, Decision, Terms, Violation};
use crate::host::Reply;
use crate::i18n::t;
use crate::journal::{LogEntry, Outcome, exceptions, migration};
use crate::policy::{Action, RuleId, administrator};
use crate::sys::process;
use crate::text;

/// An exception is for the effect that was shown or, where that is not known whole, for one
/// violation of this exact call.
fn fingerprint(violation: &Violation, call: &str) -> String {
    let covered = match &violation.subject {
        Some(subject) => json!(subject),
        None => json!([call, violation.trigger.identity()]),
    };
    text::sha256(json!([violation.rule.name(), covered]).to_string())
}

impl Invocation<'_> {
    /// The reply that stops the call, unless it may run after all. Completes its log entry.
    pub fn object(
        &self,
        violations: &[Violation],
        terms: Terms,
        acts: &[Act],
        entry: &mut LogEntry,
    ) -> Option<Reply> {
        let first = violations.first()?;
        let store = self.host.store();
        let call = text::sha256(json!([self.caller.cwd, acts]).to_string());
        let chat = self.owner().map(|owner| owner.chat);
        // A block in a messenger is allowed for that chat alone. One in a terminal is for all.
        let in_this_chat = |violation: &Violation| match &chat {
            Some(chat) => text::sha256(fingerprint(violation, &call) + chat),
            None => fingerprint(violation, &call),
        };
        let granted = |violation: &Violation| {
            let older = migration::fingerprint_of_sentence(violation, &call);
            let mut candidates = [in_this_chat(violation), fingerprint(violation, &call)]
                .into_iter()
                .chain(older);
            candidates.find(|candidate| {
                self.attempt(exceptions::is_granted(store, candidate)) == Some(true)
            })
        };
        let mut excepted = Vec::new();
        let mut standing = Vec::new();
        for violation in violations {
            match granted(violation).filter(|_| terms.can_except(violation)) {
                Some(fingerprint) => excepted.push(fingerprint),
                None => standing.push(violation),
            }
        }
        // Observe mode lets every other violation run.
        let mut masked = standing.iter().filter(|it| it.rule == RuleId::MaskedWrite);
        let blocking = (masked.next()).or(standing.iter().find(|it| it.action == Action::Block));
        let shown = blocking.or(standing.first()).copied().unwrap_or(first);
        let spend = || {
            let mut fingerprints = excepted.iter();
            fingerprints
                .all(|granted| self.attempt(exceptions::claim(store, granted)) == Some(true))
        };
        let mut decision = gate::decide(shown, terms, || {
            if standing.is_empty() {
                spend()
            } else {
                self.attempt(migration::claim_exception_for_whole_call(store, &call)) == Some(true)
            }
        });
        if decision == Decision::Ask && (standing.is_empty() || !spend()) {
            decision = Decision::Block;
        }
        entry.rule = shown.rule.name().into();
        entry.reason = shown.trigger.to_string();
        entry.source = shown.project_file.clone().unwrap_or_default();
        if terms.can_except(shown) {
            entry.fingerprint = in_this_chat(shown);
            entry.id = text::sha256(format!("{}{}", entry.time, entry.fingerprint))[..8].to_owned();
            entry.subject = shown.subject.clone();
            entry.pid = process::parent();
        }
        let (outcome, reply) = match decision {
            Decision::Observe => (Outcome::Observe, None),
            Decision::Excepted => (Outcome::Excepted, None),
            Decision::Block => (Outcome::Block, Some(self.refusal(shown, &entry.id))),
            Decision::Ask => (Outcome::Ask, Some(question(&standing, &entry.id))),
        };
        entry.outcome = outcome;
        reply
    }

    fn refusal(&self, violation: &Violation, id: &str) -> Reply {
        let mut reason = violation.reason();
        let mut to_person = t!(
            "block-line",
            rule = violation.rule.title(),
            trigger = violation.account()
        );
        let gate = &self.policy.gate;
        let is_administered = administrator::decides(self.host.store());
        if is_administered || gate.contact.is_some() {
            let contact = administrator::name(gate);
            to_person = format!("{to_person} {}", t!("block-line-contact", contact));
            reason = format!("{reason} {}", t!("block-contact", contact));
        }
        if id.is_empty() {
            let to_person = format!("{to_person} {}", t!("block-line-final"));
            return Reply::Refuse { reason, to_person };
        }
        let command = self.caller.chat_command.unwrap_or("iris-setup");
        let next_step = if is_administered {
            let request = t!("block-request", command, id);
            reason = format!("{reason} {request}");
            request
        } else {
            if let Some(command) = self.caller.chat_command {
                reason = format!("{reason} {}", t!("block-chat", command, id));
            }
            reason = format!("{reason} {}", t!("block-terminal", id));
            match self.caller.is_unattended {
                true => t!("block-line-allow-job", command, id),
                false => t!("block-line-allow", command, id),
            }
        };
        let to_person = format!("{id} {to_person} {next_step}");
        Reply::Refuse { reason, to_person }
    }
}

/// A yes lets the whole call run, so the question names all that it would do.
fn question(violations: &[&Violation], id: &str) -> Reply {
    let line = |violation: &&Violation| {
        t!(
            "ask-reason",
            rule = violation.rule.title(),
            trigger = violation.account()
        )
    };
    let mut lines = Vec::from_iter(violations.iter().map(line));
    // A host of the person's own would otherwise be asked about at every call.
    if matches!(violations, [only] if only.rule == RuleId::Exfil && only.subject.is_some()) {
        lines.push(t!("ask-keep", id));
    }
    Reply::Ask {
        question: lines.join("\n"),
        input: None,
    }
}
