//! An installation, as an audit needs it.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::queue::Work;
use super::reports::{self, Report, ReportKind};
use super::{digest, handoff, retention};
use crate::error::{Error, Result};
use crate::host::{HookKind, Host};
use crate::i18n::{notice, t};
use crate::journal::outbox::Address;
use crate::journal::{self, LogEntry, Outcome, Topic, owners, pending_notices};
use crate::policy::Policy;
use crate::sensitive::Detector;
use crate::severity::Severity;
use crate::site::Workspace;
use crate::sys::fs;
use crate::{markup, text};

pub struct Auditing<'a> {
    pub host: &'a dyn Host,
    pub policy: &'a Policy,
}

impl Auditing<'_> {
    pub(super) fn log(
        &self,
        outcome: Outcome,
        workspace: &Workspace,
        session: &str,
        summary: &str,
    ) {
        let mut entry = LogEntry::new(Topic::Audit, outcome, workspace, session);
        entry.summary = summary.into();
        entry.probe = self.host.installation().is_in_live_test();
        journal::append(self.host.store(), &entry);
    }

    pub(super) fn log_work(&self, outcome: Outcome, work: &Work, summary: &str) {
        self.log(outcome, &work.workspace, &work.session, summary);
    }

    /// For what goes wrong without ending the audit.
    pub(super) fn fault(&self, error: &Error) {
        self.host
            .installation()
            .record_fault("audit", LogEntry::default(), error);
    }

    /// Our own state. If it is lost the audit starts afresh, which is better than none.
    pub(super) fn state<T: DeserializeOwned>(&self, path: &Path) -> Option<T> {
        fs::read_json(path)
            .inspect_err(|error| self.fault(error))
            .ok()?
    }

    pub(super) fn detector(&self, workspace: &Workspace) -> Detector {
        self.host
            .best_detector(workspace)
            .with_personal_data(self.policy.guards.emails)
    }

    /// Keeps a report, and parks it for its conversation if it has one.
    pub(super) fn file_report(&self, kind: ReportKind, work: &Work, text: &str) -> Result<Report> {
        if work.session.is_empty() {
            return self.keep_report(kind, work, text);
        }
        let report = self.write_report(kind, work, text)?;
        let mut parked = report.clone();
        parked.wait.process = work.process;
        handoff::park(self.host.store(), &parked)?;
        self.tell_if_grave(&report)
            .unwrap_or_else(|error| self.fault(&error));
        let summary = format!("pending written: {}", report.id);
        self.log_work(Outcome::Report, work, &summary);
        self.make_room(work, &report);
        Ok(report)
    }

    /// A host with no hook at a turn's end hands reports to the model alone, which may not repeat them.
    fn tell_if_grave(&self, report: &Report) -> Result<()> {
        let store = self.host.store();
        let is_shown_anyway = self.host.spec().has_hook(HookKind::TurnEnd);
        if is_shown_anyway || !self.policy.setup.plugin || report.severity() != Some(Severity::High)
        {
            return Ok(());
        }
        let text = format!(
            "{}\n{}",
            t!("turn-report", id = report.id),
            digest::findings(report)
        );
        match Address::of(store, &report.session)? {
            Some(address) => address.post(store, &report.workspace, &markup::inert(&text)),
            None => pending_notices::add(store, &report.session, &text::one_line(&text)),
        }
    }

    /// Keeps a report that no conversation needs to hear.
    pub(super) fn keep_report(&self, kind: ReportKind, work: &Work, text: &str) -> Result<Report> {
        let report = self.write_report(kind, work, text)?;
        self.log_work(Outcome::Report, work, &report.id);
        self.make_room(work, &report);
        Ok(report)
    }

    fn write_report(&self, kind: ReportKind, work: &Work, text: &str) -> Result<Report> {
        let report = self.new_report(kind, &work.workspace, &work.session, text);
        reports::keep(self.host.store(), &report)?;
        Ok(report)
    }

    /// Masked, and with the conversation's owner. If the owner cannot be read, the report is
    /// for the machine's user alone.
    pub(super) fn new_report(
        &self,
        kind: ReportKind,
        workspace: &Workspace,
        session: &str,
        text: &str,
    ) -> Report {
        let owner = owners::of(self.host.store(), session).inspect_err(|error| self.fault(error));
        let text = self.detector(workspace).mask(text).into_owned();
        Report {
            owner: owner.unwrap_or_default(),
            ..Report::new(kind, workspace, session, &text)
        }
    }

    /// Prunes old reports. A failure is only logged, so that it does not cost the new report.
    fn make_room(&self, work: &Work, newest: &Report) {
        let pruned = retention::prune(self.host.store(), newest).and_then(|count| {
            if count == 0 {
                return Ok(());
            }
            let notice = notice!("report-reports-dropped", count);
            self.log_work(Outcome::Dropped, work, &notice.message());
            let text = reports::finding(Severity::Medium, &notice);
            let report = self.write_report(ReportKind::Incomplete, work, &text)?;
            handoff::park(self.host.store(), &report)
        });
        pruned.unwrap_or_else(|error| self.fault(&error));
    }
}
