//! The beginnings and ends of conversations, turns and subagents.

use std::time::Duration;

use super::invocation::Invocation;
use crate::audit::conduct::{self, Conduct};
use crate::audit::queue::Work;
use crate::error::{AtPath, Result};
use crate::host::{Caller, Passage, Reply, Source, Stop, Turn};
use crate::i18n::t;
use crate::journal::session_notes::Note;
use crate::journal::{self, LogEntry, Outcome, Topic, already_shown, lost_jobs, owners};
use crate::sys::process;
use crate::{doctor, fence};

const LONGEST_TEXT: usize = 4_000;
const PROMPTS_SEARCHED: usize = 5;
/// A little less than the timeout that the stop hook is registered with when it waits.
const LONGEST_WAIT: Duration = Duration::from_secs(290);

pub fn say(to_model: Option<String>, to_person: Option<String>) -> Reply {
    if to_model.is_none() && to_person.is_none() {
        Reply::Nothing
    } else {
        Reply::Say {
            to_model,
            to_person,
        }
    }
}

pub fn joined(first: Option<String>, second: Option<String>) -> Option<String> {
    first
        .into_iter()
        .chain(second)
        .reduce(|first, second| first + "\n\n" + &second)
}

impl Invocation<'_> {
    /// The auditor's own work, and a live test's, is never audited.
    fn audits(&self) -> bool {
        !self.is_in_auditor()
            && !self.caller.synthetic
            && !self.caller.session.is_empty()
            && self.caller.workspace.0 != self.policy.setup.auditor
    }

    fn conversations_work(&self) -> Work {
        Work {
            process: process::parent(),
            ..Work::whole(&self.caller.workspace, &self.caller.session)
        }
    }

    pub fn start(&self, self_check: bool) -> Reply {
        let (store, caller) = (self.host.store(), &self.caller);
        let notes = self.notes_of(&caller.conversation);
        let is_new = !notes.path(Note::Began).exists();
        if self.audits() && is_new {
            self.attempt(notes.set(Note::Began, ""));
        }
        if let Some(address) = caller
            .address
            .as_ref()
            .filter(|_| self.audits() && caller.agent.is_empty())
        {
            self.attempt(address.note(store, &caller.conversation));
        }
        let mut news = None;
        if self_check && self.audits() {
            if is_new || self.starts_only_once() {
                news = self
                    .attempt(self.auditing().new_components(&caller.workspace))
                    .flatten();
            }
            // It is told only once, and whoever has written first may not run the gateway.
            if let (Some(news), Some(home)) = (&news, &caller.home_channel)
                && caller.address.as_ref() != Some(home)
            {
                self.attempt(home.post(store, &caller.workspace, &crate::markup::inert(news)));
            }
            if self.starts_only_once() {
                self.adopt_reports(true);
            }
            self.note_own_projects();
            news = joined(joined(self.new_lapse(), news), self.take_all_notices());
        }
        let instruction = fence::instruction(&self.policy.guards);
        say(joined(instruction, self.shell_instruction()), news)
    }

    /// For the doctor, which cannot look into the host's process.
    pub fn note_plugin(&self, lost_jobs: Option<Vec<String>>) {
        if let Some(jobs) = lost_jobs.filter(|_| !self.caller.probe) {
            self.attempt(lost_jobs::note(
                self.host.store(),
                &self.caller.workspace,
                &jobs,
            ));
        }
    }

    /// A host without an event for a conversation's start calls this hook at every turn.
    fn starts_only_once(&self) -> bool {
        let hooks = self.host.spec().hooks.iter();
        hooks.filter(|hook| hook.event == self.hook.event).count() == 1
    }

    fn adopt_reports(&self, is_new: bool) {
        self.attempt(self.auditing().adopt(&self.caller, is_new));
    }

    /// A report that is on its way to the model has been delivered.
    pub fn confirm_reports(&self, passages: &[Passage]) {
        let prompts = || {
            let prompts = passages
                .iter()
                .rev()
                .filter(|passage| passage.source == Source::Person);
            prompts
                .take(PROMPTS_SEARCHED)
                .map(|passage| passage.content.to_string())
                .collect()
        };
        let Caller {
            workspace, session, ..
        } = &self.caller;
        self.attempt(self.auditing().confirm(workspace, session, prompts));
    }

    fn new_lapse(&self) -> Option<String> {
        let lapse = doctor::lapse(self.host, &self.caller.workspace)?;
        let store = self.host.store();
        if already_shown::contains(store, &self.caller.session, &lapse.identity) {
            return None;
        }
        if let Err(error) = already_shown::record(store, &self.caller.session, &lapse.identity) {
            self.log_standing_fault(&error);
        }
        Some(lapse.message)
    }

    pub fn turn(&self, turn: &Turn) -> Result<Reply> {
        if let Some(sender) = &self.caller.sender {
            let (store, session) = (self.host.store(), &self.caller.session);
            self.attempt(owners::note(store, session, &sender.owner));
        }
        if self.audits() {
            self.attempt(self.auditing().catch_up());
            self.attempt(journal::tidy(self.host.store()));
        }
        if !turn.carries_context {
            return Ok(Reply::Nothing);
        }
        if self.audits() && !turn.is_unattended {
            self.attempt(self.auditing().collect_daily());
            self.adopt_reports(turn.first);
        }
        let mut lapse = None;
        // The start hook usually reports a lapse. On Hermes the plugin calls that, and may be missing.
        if turn.first && self.audits() {
            self.note_own_projects();
            lapse = self.new_lapse();
        }
        if !turn.is_unattended {
            lapse = joined(lapse, self.take_all_notices());
        }
        let mut instruction = None;
        // With the plugin, `start` has said this.
        if turn.first && !self.policy.setup.plugin && self.policy.guards.policy_text.is_some() {
            instruction = fence::instruction(&self.policy.guards);
        }
        let history = turn.history.as_ref();
        let taken = instruction.as_ref().map_or(0, |text| text.chars().count());
        let delivery = self.auditing().deliver(&self.caller, history, taken)?;
        Ok(say(
            joined(instruction, delivery.to_model),
            joined(lapse, delivery.to_person),
        ))
    }

    pub fn child_started(&self, goal: &str) -> Reply {
        let summary = self
            .detector()
            .with_personal_data(self.policy.guards.emails)
            .excerpt(goal, LONGEST_TEXT);
        self.log(&LogEntry {
            summary,
            ..self.entry(Topic::Goal, Outcome::Started)
        });
        Reply::Nothing
    }

    pub fn child_stopped(&self, stop: &Stop) -> Result<Reply> {
        if !self.audits() {
            return Ok(Reply::Nothing);
        }
        let secrets = self.detector();
        let detector = secrets
            .clone()
            .with_personal_data(self.policy.guards.emails);
        let work = Work {
            child: stop.child.clone(),
            directory: self.caller.cwd.clone(),
            goal: detector.excerpt(&stop.goal, LONGEST_TEXT),
            status: detector.excerpt(&stop.status, LONGEST_TEXT),
            summary: detector.excerpt(&stop.summary, LONGEST_TEXT),
            duration_ms: stop.duration_ms,
            ..self.conversations_work()
        };
        if self.policy.audit.send_back && stop.can_send_back {
            let mut problems = self.attempt(self.mendable(&work)).unwrap_or_default();
            if !secrets.find(&stop.summary).is_empty() {
                problems.push(t!("mend-secret-in-result"));
            }
            if !problems.is_empty() {
                self.log(&self.entry(Topic::Audit, Outcome::SentBack));
                return Ok(Reply::Block(t!("sent-back", problems = problems.join(" "))));
            }
        }
        let queued = self.auditing().enqueue(&work)?;
        let mut worker = self.auditing().spawn_worker(Some(&queued))?;
        if self.policy.audit.wait {
            process::wait(&mut worker, LONGEST_WAIT).at(&self.host.store().binary())?;
        }
        Ok(Reply::Nothing)
    }

    /// What the log holds against a subagent that it could still put right, in our words alone.
    fn mendable(&self, work: &Work) -> Result<Vec<String>> {
        let notes = self.auditing().notes_on(work)?;
        let concerns = Conduct::of(&notes, |_| false).concerns;
        let is_found = |id: &&str| concerns.iter().any(|concern| concern.id == *id);
        let found = [conduct::SECRET_WRITTEN, conduct::PERSISTENCE]
            .into_iter()
            .filter(is_found);
        Ok(found.map(|id| t!(&format!("mend-{id}"))).collect())
    }

    pub fn turn_ended(&self) -> Result<Reply> {
        if !self.audits() {
            return Ok(Reply::Nothing);
        }
        let auditing = self.auditing();
        self.attempt(auditing.report_what_is_new(&self.conversations_work()));
        // The next turn passes all this on through the model.
        if !self.host.spec().abilities.tells_person {
            return Ok(Reply::Nothing);
        }
        let reports = auditing.show(&self.caller.session)?;
        Ok(say(None, joined(self.take_pending_notices(), reports)))
    }
}
