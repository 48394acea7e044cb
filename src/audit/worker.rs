//! The worker: the built-in audit at every stop, then the model audit if its time has come.

use std::io;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

use super::queue::{self, Work};
use super::reports::{Report, ReportKind};
use super::schedule::{Schedule, take_turn};
use super::{Auditing, answer, evidence};
use crate::i18n::{self, Lang, t};
use crate::journal::Outcome;
use crate::sys::{clock, process};
use crate::{assets, fence};

const CONVERSATIONS_A_ROUND: usize = 10;
const EVIDENCE_LIMIT: usize = 24_000;
/// Long enough to outlast a hook that only looks at the lock.
const BRIEFLY: Duration = Duration::from_millis(100);

impl Auditing<'_> {
    pub fn uses_model(&self) -> bool {
        self.policy.audit.model.unwrap_or(self.host.abilities().audits_with_model)
    }

    /// Starts a worker for a queued delegation, or with none for whatever is due.
    pub fn spawn_worker(&self, queued: Option<&PathBuf>) -> io::Result<Child> {
        process::spawn_detached(self.host.own_hook("background").args(queued))
    }

    pub fn work(&self, queued: Option<&PathBuf>) {
        let work = queued.and_then(queue::load);
        if let Some(work) = &work {
            self.report_what_is_new(work);
        }
        if !self.uses_model() {
            return queued.into_iter().for_each(queue::remove);
        }
        let Some(_turn) = take_turn(self.host.store(), BRIEFLY) else { return };
        let mut own = work.map(|work| work.session);
        loop {
            let mut schedule = self.recovered_schedule();
            let opened = schedule.opens(&self.policy.audit);
            let queue = queue::list(self.host.store());
            let Some((_, oldest)) = queue.first().filter(|_| opened <= clock::now()) else { return };
            // Of a burst, one conversation is audited now. The rest are next time's backlog.
            let mut sessions = vec![own.take().unwrap_or_else(|| oldest.session.clone())];
            for (_, work) in queue.iter().filter(|(_, work)| work.finished < opened) {
                if !sessions.contains(&work.session) && sessions.len() < CONVERSATIONS_A_ROUND {
                    sessions.push(work.session.clone());
                }
            }
            for session in sessions {
                let (paths, works): (Vec<_>, Vec<_>) =
                    queue.iter().filter(|(_, work)| work.session == session).cloned().unzip();
                if !works.is_empty() && self.ask_model(&works, &mut schedule).is_err() {
                    return;
                }
                paths.iter().for_each(queue::remove);
            }
        }
    }

    /// Both audits for a conversation, as when the worker script is run by hand.
    pub fn work_now(&self, work: &Work) {
        self.report_what_is_new(work);
        // A failure has been logged and parked like any other.
        let _ = self.uses_model().then(|| self.ask_model_now(work));
    }

    /// A model audit that a person asked for, cooldown or not.
    pub fn ask_model_now(&self, work: &Work) -> Result<Option<Report>, String> {
        let _turn = take_turn(self.host.store(), self.policy.audit.timeout).ok_or_else(|| t!("audit-busy"))?;
        self.ask_model(std::slice::from_ref(work), &mut self.recovered_schedule())
    }

    /// At each turn: owns up to a killed worker, and starts what has waited out its cooldown or back-off.
    pub fn catch_up(&self) {
        if queue::is_empty(self.host.store()) || !self.uses_model() {
            return;
        }
        let schedule = take_turn(self.host.store(), Duration::ZERO).map(|_turn| self.recovered_schedule());
        if schedule.is_some_and(|schedule| schedule.opens(&self.policy.audit) <= clock::now()) {
            // The work stays queued for the next turn.
            let _ = self.spawn_worker(None);
        }
    }

    /// The schedule, for whoever holds the turn. If it says that an audit is running, that worker is dead.
    fn recovered_schedule(&self) -> Schedule {
        let mut schedule = Schedule::load(self.host.store());
        if let Some((site, session)) = schedule.running.take() {
            self.fail(&mut schedule, &site, &session, t!("audit-killed"));
        }
        schedule
    }

    fn ask_model(&self, works: &[Work], schedule: &mut Schedule) -> Result<Option<Report>, String> {
        let (store, site, session) = (self.host.store(), &works[0].site, &works[0].session);
        let started =
            Schedule { last: Some(clock::now()), running: Some((site.clone(), session.clone())), ..schedule.clone() };
        // Without a record of the start there would be no cooldown.
        started.save(store).map_err(|cause| cause.to_string())?;
        self.log(Outcome::Started, site, session, "");
        let outcome = self
            .host
            .ask_auditor(self.policy, &self.prompt(works), &works[0].directory)
            .and_then(|reply| answer::interpret(&reply));
        let filed = outcome.and_then(|text| match text {
            Some(text) => self
                .file_report(ReportKind::Model, site, session, &text)
                .map(Some)
                .ok_or_else(|| t!("audit-unwritable")),
            None => {
                self.log(Outcome::Silent, site, session, "");
                Ok(None)
            }
        });
        let filed = filed.map_err(|cause| self.detector(site).excerpt(&cause, 500));
        match &filed {
            Ok(_) => {
                *schedule = Schedule { last: started.last, ..Schedule::default() };
                schedule.save(store).map_err(|cause| cause.to_string())?;
            }
            Err(cause) => self.fail(schedule, site, session, cause.clone()),
        }
        filed
    }

    /// Tells a conversation of a failure once, however often the retry fails too.
    fn fail(&self, schedule: &mut Schedule, site: &str, session: &str, cause: String) {
        self.log(Outcome::Failed, site, session, &cause);
        if !schedule.told.iter().any(|told| told == session) {
            self.file_report(ReportKind::Failed, site, session, &t!("report-failed", cause = cause));
            schedule.told.push(session.to_owned());
            schedule.told.drain(..schedule.told.len().saturating_sub(100));
        }
        (schedule.last, schedule.running, schedule.failure) = (Some(clock::now()), None, Some(cause));
        schedule.failures_in_a_row += 1;
        // If this is lost, the next turn finds `running` and backs off all the same.
        let _ = schedule.save(self.host.store());
    }

    fn prompt(&self, works: &[Work]) -> String {
        let evidence = evidence::describe(self.host.store(), works, EVIDENCE_LIMIT);
        let language = if i18n::current() == Lang::Ko { "Korean" } else { "English" };
        let (root, evidence) =
            (self.host.root().display().to_string(), fence::wrap("agent-work", &evidence, EVIDENCE_LIMIT + 1_000));
        assets::fill(assets::AUDIT_PROMPT, &[("root", &root), ("evidence", &evidence), ("language", language)])
            .replace('\0', "")
    }
}
