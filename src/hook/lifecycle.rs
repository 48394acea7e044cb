//! The beginnings and ends of conversations, turns and subagents.

use std::time::Duration;

use super::Invocation;
use crate::audit::builtin;
use crate::audit::queue::{self, Work};
use crate::host::{AUDITOR_MARKER, Reply, Stop};
use crate::i18n::t;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::sys::{env, process};
use crate::{doctor, fence};

const LONGEST_TEXT: usize = 4_000;
/// A little less than the timeout that the stop hook is registered with when it waits.
const LONGEST_WAIT: Duration = Duration::from_secs(290);

fn say(to_model: Option<String>, to_person: Option<String>) -> Reply {
    if to_model.is_none() && to_person.is_none() { Reply::Nothing } else { Reply::Say { to_model, to_person } }
}

impl Invocation<'_> {
    /// The auditor's own work, and a rehearsal's, is never audited.
    fn audits(&self) -> bool {
        env::var(AUDITOR_MARKER).is_none()
            && !self.caller.synthetic
            && !self.caller.session.is_empty()
            && self.caller.site != self.policy.setup.auditor
    }

    fn masked(&self, text: &str) -> String {
        self.host.detector(&self.caller.site).with_personal_data(self.policy.guards.emails).excerpt(text, LONGEST_TEXT)
    }

    pub fn start(&self, self_check: bool) -> Reply {
        let drift = (self_check && self.audits()).then(|| {
            self.auditing().take_baseline(&self.caller.site);
            doctor::first_drift(self.host)
        });
        let drift = drift
            .flatten()
            .map(|finding| t!("drift", problem = finding.notice.message(), host = self.host.kind().name()));
        say(fence::instruction(&self.policy.guards), drift)
    }

    pub fn turn(&self, prompt: Option<&str>, first: bool, carries_context: bool) -> Reply {
        if env::var(AUDITOR_MARKER).is_some() {
            return Reply::Nothing;
        }
        if let Some(objection) = prompt.and_then(|prompt| self.objection_to(prompt)) {
            return Reply::Block(objection);
        }
        if self.audits() {
            self.auditing().catch_up();
        }
        // With the plugin, `start` has said this.
        let guards = &self.policy.guards;
        let instruction =
            (first && !self.policy.setup.plugin && guards.policy_text.is_some()).then(|| fence::instruction(guards));
        let reports = carries_context.then(|| self.auditing().deliver(&self.caller.site, &self.caller.session));
        say(reports.flatten().or(instruction.flatten()), None)
    }

    pub fn child_started(&self, goal: &str) -> Reply {
        self.log(&LogEntry { summary: self.masked(goal), ..self.entry(Topic::Goal, Outcome::Started) });
        Reply::Nothing
    }

    pub fn child_stopped(&self, stop: &Stop) -> Reply {
        if !self.audits() {
            return Reply::Nothing;
        }
        let work = Work {
            child: stop.child.clone(),
            directory: self.caller.cwd.clone(),
            goal: self.masked(&stop.goal),
            status: self.masked(&stop.status),
            summary: self.masked(&stop.summary),
            duration_ms: stop.duration_ms,
            ..Work::whole(&self.caller.site, &self.caller.session)
        };
        if let Some(problems) =
            (self.policy.audit.send_back && stop.can_send_back).then(|| self.mendable(&work, &stop.summary)).flatten()
        {
            self.log(&self.entry(Topic::Audit, Outcome::SentBack));
            return Reply::Block(t!("sent-back", problems = problems));
        }
        let started =
            queue::push(self.host.store(), &work).and_then(|queued| self.auditing().spawn_worker(Some(&queued)));
        let waited = started.and_then(|mut worker| {
            process::wait(&mut worker, if self.policy.audit.wait { LONGEST_WAIT } else { Duration::ZERO })
        });
        if let Err(cause) = waited {
            self.log(&LogEntry { summary: cause.to_string(), ..self.entry(Topic::Audit, Outcome::Failed) });
        }
        Reply::Nothing
    }

    /// What the built-in audit holds against a subagent that it could still put right, in our words alone.
    fn mendable(&self, work: &Work, result: &str) -> Option<String> {
        let concerns = builtin::concerns_in(&journal::read(self.host.store(), |entry| work.is_childs(entry)));
        let leaks = !self.host.detector(&work.site).find(result).is_empty();
        let found =
            |id: &&str| concerns.iter().any(|concern| concern.id == *id) || (*id == "secret-in-result" && leaks);
        let problems: Vec<_> = ["secret-written", "persistence", "secret-in-result"]
            .into_iter()
            .filter(found)
            .map(|id| t!(&format!("mend-{id}")))
            .collect();
        (!problems.is_empty()).then(|| problems.join(" "))
    }

    pub fn turn_ended(&self) -> Reply {
        let report = self
            .audits()
            .then(|| self.auditing().report_what_is_new(&Work::whole(&self.caller.site, &self.caller.session)));
        say(None, report.flatten().map(|report| t!("turn-report", id = report.id)))
    }
}
