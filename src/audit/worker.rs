//! The worker: the built-in audit at every stop, then the model audit if its time has come.

use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use super::asking::EVIDENCE_LIMIT;
use super::auditing::Auditing;
use super::queue::{self, Work};
use super::reports::{self, Report, ReportKind};
use super::schedule::{Schedule, take_turn};
use super::{answer, evidence};
use crate::error::{AtPath, Error, Result};
use crate::i18n::notice;
use crate::journal::{Outcome, already_shown};
use crate::severity::Severity;
use crate::store::Bucket;
use crate::sys::{clock, fs, process};

/// In the place of a hook's name, for the worker that a hook starts.
pub const BACKGROUND: &str = "background";
const CONVERSATIONS_A_ROUND: usize = 10;
/// Long enough to outlast a hook that only looks at the lock.
const LOCK_PATIENCE: Duration = Duration::from_millis(100);

impl Auditing<'_> {
    pub fn uses_model(&self) -> bool {
        let abilities = &self.host.spec().abilities;
        let is_wanted = self.policy.audit.model;
        abilities.has_auditor && is_wanted.unwrap_or(abilities.audits_with_model)
    }

    /// Queues a delegation. If that pushes another out, the log says so each time, and the
    /// conversation once between two audits.
    pub fn enqueue(&self, work: &Work) -> Result<PathBuf> {
        let store = self.host.store();
        let queued = queue::push(store, work)?;
        for path in queue::surplus(store)? {
            if let Some(lost) = self.state::<Work>(&path) {
                self.log_work(Outcome::Dropped, &lost, &lost.goal);
                self.report_overflow(&lost)
                    .unwrap_or_else(|error| self.fault(&error));
            }
            fs::remove(&path)?;
        }
        Ok(queued)
    }

    fn report_overflow(&self, lost: &Work) -> Result<()> {
        let store = self.host.store();
        let overflow = format!("overflow since {:?}", self.schedule().last);
        if already_shown::contains(store, &lost.session, &overflow) {
            return Ok(());
        }
        let notice = notice!("report-overflow", limit = Bucket::AuditQueue.most_files());
        let text = reports::finding(Severity::Medium, &notice);
        self.file_report(ReportKind::Incomplete, lost, &text)?;
        already_shown::record(store, &lost.session, &overflow)
    }

    /// Starts a worker for a queued delegation, or with none for whatever is due.
    pub fn spawn_worker(&self, queued: Option<&Path>) -> Result<Child> {
        let installation = self.host.installation();
        let binary = installation.store.binary();
        let mut command = installation.auditor_command(&binary);
        command.args(installation.hook_arguments(BACKGROUND));
        process::spawn_detached(command.args(queued)).at(&binary)
    }

    pub fn work(&self, queued: Option<&Path>) -> Result<()> {
        let work: Option<Work> = queued.and_then(|path| self.state(path));
        if let Some(work) = &work {
            self.report_or_fault(work);
        }
        if !self.uses_model() {
            return queued.map_or(Ok(()), fs::remove);
        }
        let Some(_turn) = take_turn(self.host.store(), LOCK_PATIENCE)? else {
            return Ok(());
        };
        let mut own_session = work.map(|work| work.session);
        while self.audit_a_round(own_session.take())? {}
        Ok(())
    }

    /// Says whether another round may be due.
    fn audit_a_round(&self, own_session: Option<String>) -> Result<bool> {
        let mut schedule = self.recovered_schedule();
        let opened = schedule.opens(&self.policy.audit);
        let queue = self.queued()?;
        if queue.is_empty() || opened > clock::now() {
            return Ok(false);
        }
        // Of a burst, one conversation is audited now. The rest are next time's backlog.
        let mut sessions = vec![own_session.unwrap_or_else(|| queue[0].1.session.clone())];
        for (_, work) in queue.iter().filter(|(_, work)| work.finished < opened) {
            if !sessions.contains(&work.session) && sessions.len() < CONVERSATIONS_A_ROUND {
                sessions.push(work.session.clone());
            }
        }
        for session in sessions {
            let own = queue.iter().filter(|(_, work)| work.session == session);
            let (paths, mut works): (Vec<_>, Vec<_>) = own.cloned().unzip();
            if works.is_empty() {
                continue;
            }
            if self.ask_model(&mut works, &mut schedule)?.is_err() {
                return Ok(false);
            }
            let (audited, left) = paths.split_at(paths.len() - works.len());
            audited.iter().try_for_each(|path| fs::remove(path))?;
            if let Some((path, work)) = left.first().zip(works.first()) {
                fs::write_json(path, work)?;
            }
        }
        Ok(true)
    }

    /// Oldest first. What cannot be read is dropped, or it would be due for ever.
    fn queued(&self) -> Result<Vec<(PathBuf, Work)>> {
        let mut queue = Vec::new();
        for path in queue::files(self.host.store())? {
            match self.state(&path) {
                Some(work) => queue.push((path, work)),
                None => fs::remove(&path)?,
            }
        }
        Ok(queue)
    }

    /// Both audits for a conversation, as when the worker script is run by hand.
    pub fn work_now(&self, work: &Work) -> Result<()> {
        self.report_or_fault(work);
        if self.uses_model()
            && let Err(cause) = self.ask_model_now(work)?
        {
            return Err(notice!("audit-model-failed", cause).into());
        }
        Ok(())
    }

    /// The model audit goes ahead without the built-in one, which the next worker tries again.
    fn report_or_fault(&self, work: &Work) {
        let store = self.host.store();
        let earlier = queue::take_unreported(store).inspect_err(|error| self.fault(error));
        for work in earlier.unwrap_or_default().iter().chain([work]) {
            if let Err(error) = self.report_what_is_new(work) {
                self.fault(&error);
                queue::keep_unreported(store, work).unwrap_or_else(|error| self.fault(&error));
            }
        }
    }

    /// A model audit that a person asked for, cooldown or not.
    pub fn ask_model_now(&self, work: &Work) -> Result<ModelAudit> {
        let _turn = take_turn(self.host.store(), self.policy.audit.timeout)?
            .ok_or_else(|| notice!("audit-busy"))?;
        let mut works = vec![work.clone()];
        let audit = self.ask_model(&mut works, &mut self.recovered_schedule())?;
        for rest in works.iter().filter(|work| work.calls_left.is_some()) {
            self.enqueue(rest)?;
        }
        Ok(audit)
    }

    /// At each turn: reports a worker that was killed, and starts an audit that has become due.
    pub fn catch_up(&self) -> Result<()> {
        if !self.uses_model() || queue::is_empty(self.host.store())? {
            return Ok(());
        }
        let Some(turn) = take_turn(self.host.store(), Duration::ZERO)? else {
            return Ok(());
        };
        let opens = self.recovered_schedule().opens(&self.policy.audit);
        drop(turn);
        if opens <= clock::now() {
            self.spawn_worker(None)?;
        }
        Ok(())
    }

    fn schedule(&self) -> Schedule {
        let path = Schedule::path(self.host.store());
        self.state(&path).unwrap_or_default()
    }

    /// The caller holds the audit's lock, so an audit that the schedule has running was killed.
    fn recovered_schedule(&self) -> Schedule {
        let mut schedule = self.schedule();
        if let Some((workspace, session)) = schedule.running.take() {
            let work = Work::whole(&workspace, &session);
            self.fail(&mut schedule, &work, &notice!("audit-killed").into());
        }
        schedule
    }

    /// Takes out of `works` what has been audited. Fails only if the schedule cannot be kept.
    fn ask_model(&self, works: &mut Vec<Work>, schedule: &mut Schedule) -> Result<ModelAudit> {
        let store = self.host.store();
        let first = works[0].clone();
        let last = Some(clock::now());
        // Without a record of the start there would be no cooldown.
        Schedule {
            last,
            running: Some((first.workspace.clone(), first.session.clone())),
            ..schedule.clone()
        }
        .save(store)?;
        self.log_work(Outcome::Started, &first, "");
        let asked = evidence::gather(store, works, EVIDENCE_LIMIT)
            .and_then(|evidence| Ok((self.ask(&first, &evidence.record)?, evidence)));
        let (verdict, evidence) = match asked {
            Ok(answered) => answered,
            Err(error) => return Ok(Err(self.fail(schedule, &first, &error))),
        };
        works.drain(..evidence.complete);
        if evidence.calls_left.is_some() {
            works[0].calls_left = evidence.calls_left;
        }
        *schedule = Schedule {
            last,
            refused: (!verdict.refused.is_empty()).then(|| answer::list(&verdict.refused)),
            ..Schedule::default()
        };
        schedule.save(store)?;
        Ok(Ok(verdict.report))
    }

    /// Tells a conversation of a failure once, however often the retry fails too. Returns its cause
    /// as that is stored.
    fn fail(&self, schedule: &mut Schedule, work: &Work, error: &Error) -> String {
        let detector = self.detector(&work.workspace);
        let cause = detector.excerpt(&error.to_string(), 500);
        self.log_work(Outcome::Failed, work, &cause);
        if !schedule.told.contains(&work.session) {
            let text = reports::finding(Severity::Medium, &notice!("report-failed", cause));
            match self.file_report(ReportKind::Failed, work, &text) {
                Ok(_) => schedule.told.push(work.session.clone()),
                Err(error) => self.fault(&error),
            }
            let surplus = schedule.told.len().saturating_sub(100);
            schedule.told.drain(..surplus);
        }
        schedule.last = Some(clock::now());
        schedule.running = None;
        schedule.failure = Some(cause.clone());
        schedule.failures_in_a_row += 1;
        // If this is lost, the next turn finds `running` and backs off all the same.
        schedule
            .save(self.host.store())
            .unwrap_or_else(|error| self.fault(&error));
        cause
    }
}

/// A report, or none if the model found nothing, or why it failed, which has been logged and told.
pub type ModelAudit = Result<Option<Report>, String>;
