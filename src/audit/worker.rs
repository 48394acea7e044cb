//! The worker: the built-in audit at every stop, then the model audit if its time has come.

use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use super::auditing::Auditing;
use super::queue::{self, Work};
use super::reports::{Report, ReportKind};
use super::schedule::{Schedule, take_turn};
use super::{answer, evidence};
use crate::error::{AtPath, Error, Result};
use crate::host::AUDITOR_MARKER;
use crate::i18n::{self, Lang, notice, t};
use crate::journal::Outcome;
use crate::site::Workspace;
use crate::sys::{clock, fs, process};
use crate::{assets, fence};

/// In the place of a hook's name, for the worker that a hook starts.
pub const BACKGROUND: &str = "background";
const CONVERSATIONS_A_ROUND: usize = 10;
const EVIDENCE_LIMIT: usize = 24_000;
/// Long enough to outlast a hook that only looks at the lock.
const BRIEFLY: Duration = Duration::from_millis(100);

impl Auditing<'_> {
    pub fn uses_model(&self) -> bool {
        self.policy
            .audit
            .model
            .unwrap_or(self.host.spec().abilities.audits_with_model)
    }

    /// Starts a worker for a queued delegation, or with none for whatever is due.
    pub fn spawn_worker(&self, queued: Option<&Path>) -> Result<Child> {
        let installation = self.host.installation();
        let binary = installation.store.binary();
        let mut command = installation.auditor_command(&binary);
        process::spawn_detached(
            command
                .args(installation.hook_arguments(BACKGROUND))
                .args(queued),
        )
        .at(&binary)
    }

    pub fn work(&self, queued: Option<&Path>) -> Result<()> {
        let work: Option<Work> = queued.and_then(|path| self.state(path));
        if let Some(work) = &work {
            self.report_or_fault(work);
        }
        if !self.uses_model() {
            return queued.map_or(Ok(()), fs::remove);
        }
        let Some(_turn) = take_turn(self.host.store(), BRIEFLY)? else {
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
            let (paths, works): (Vec<_>, Vec<_>) = queue
                .iter()
                .filter(|(_, work)| work.session == session)
                .cloned()
                .unzip();
            if !works.is_empty() && self.ask_model(&works, &mut schedule)?.is_err() {
                return Ok(false);
            }
            paths.iter().try_for_each(|path| fs::remove(path))?;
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
        if self.uses_model() {
            self.ask_model_now(work).map(drop)
        } else {
            Ok(())
        }
    }

    /// The model audit goes ahead without the built-in one.
    fn report_or_fault(&self, work: &Work) {
        if let Err(error) = self.report_what_is_new(work) {
            self.fault(&error);
        }
    }

    /// A model audit that a person asked for, cooldown or not.
    pub fn ask_model_now(&self, work: &Work) -> Result<ModelAudit> {
        let _turn = take_turn(self.host.store(), self.policy.audit.timeout)?
            .ok_or_else(|| notice!("audit-busy"))?;
        self.ask_model(std::slice::from_ref(work), &mut self.recovered_schedule())
    }

    /// At each turn: owns up to a killed worker, and starts what has waited out its time.
    pub fn catch_up(&self) -> Result<()> {
        if !self.uses_model() || queue::files(self.host.store())?.is_empty() {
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

    /// The schedule, for whoever holds the turn. If it has an audit running, that worker is dead.
    fn recovered_schedule(&self) -> Schedule {
        let mut schedule: Schedule = self
            .state(&Schedule::path(self.host.store()))
            .unwrap_or_default();
        if let Some((workspace, session)) = schedule.running.take() {
            self.fail(
                &mut schedule,
                &workspace,
                &session,
                &notice!("audit-killed").into(),
            );
        }
        schedule
    }

    /// Fails only if the schedule cannot be kept.
    fn ask_model(&self, works: &[Work], schedule: &mut Schedule) -> Result<ModelAudit> {
        let store = self.host.store();
        let Work {
            workspace, session, ..
        } = &works[0];
        let last = Some(clock::now());
        // Without a record of the start there would be no cooldown.
        Schedule {
            last,
            running: Some((workspace.clone(), session.clone())),
            ..schedule.clone()
        }
        .save(store)?;
        self.log(Outcome::Started, workspace, session, "");
        match self.report_of_model(works) {
            Ok(report) => {
                *schedule = Schedule {
                    last,
                    ..Schedule::default()
                };
                schedule.save(store)?;
                Ok(Ok(report))
            }
            Err(error) => Ok(Err(self.fail(schedule, workspace, session, &error))),
        }
    }

    fn report_of_model(&self, works: &[Work]) -> Result<Option<Report>> {
        let Work {
            workspace,
            session,
            directory,
            ..
        } = &works[0];
        let auditor = self
            .host
            .auditor()
            .ok_or_else(|| notice!("not-on-host", host = self.host.spec().title))?;
        let program = self.host.require_program()?;
        let (mut command, input) = auditor.command(
            &program,
            self.policy,
            &self.prompt(works)?,
            directory.as_ref(),
        )?;
        let timeout = self.policy.audit.timeout;
        let finished = process::run(command.env(AUDITOR_MARKER, "1"), input.as_bytes(), timeout)
            .at(&program)?;
        if finished.status.is_none() {
            return Err(notice!("audit-timeout", seconds = timeout.as_secs()).into());
        }
        let Some(text) = answer::interpret(&auditor.answer(self.policy, finished)?)? else {
            self.log(Outcome::Silent, workspace, session, "");
            return Ok(None);
        };
        self.file_report(ReportKind::Model, workspace, session, &text)
            .map(Some)
    }

    /// Tells a conversation of a failure once, however often the retry fails too. Returns its cause
    /// as that is stored.
    fn fail(
        &self,
        schedule: &mut Schedule,
        workspace: &Workspace,
        session: &str,
        error: &Error,
    ) -> String {
        let cause = self.detector(workspace).excerpt(&error.to_string(), 500);
        self.log(Outcome::Failed, workspace, session, &cause);
        if !schedule.told.iter().any(|told| told == session) {
            match self.file_report(
                ReportKind::Failed,
                workspace,
                session,
                &t!("report-failed", cause = cause),
            ) {
                Ok(_) => schedule.told.push(session.to_owned()),
                Err(error) => self.fault(&error),
            }
            schedule
                .told
                .drain(..schedule.told.len().saturating_sub(100));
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

    fn prompt(&self, works: &[Work]) -> Result<String> {
        let evidence = evidence::describe(self.host.store(), works, EVIDENCE_LIMIT)?;
        let evidence = fence::wrap("agent-work", &evidence, EVIDENCE_LIMIT + 1_000);
        let language = if i18n::current() == Lang::Ko {
            "Korean"
        } else {
            "English"
        };
        let root = self.host.root().to_string_lossy();
        let values = [
            ("root", &*root),
            ("evidence", &evidence),
            ("language", language),
        ];
        Ok(assets::fill(assets::AUDIT_PROMPT, &values).replace('\0', ""))
    }
}

/// A report, or none if the model found nothing, or why it failed, which has been logged and told.
pub type ModelAudit = Result<Option<Report>, String>;
