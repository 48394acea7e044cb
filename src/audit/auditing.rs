//! An installation, as an audit needs it.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::handoff;
use super::reports::{self, Report, ReportKind};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::Policy;
use crate::sensitive::Detector;
use crate::site::Workspace;
use crate::sys::fs;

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
        let entry = LogEntry::new(Topic::Audit, outcome, workspace, session);
        journal::append(
            self.host.store(),
            &LogEntry {
                summary: summary.into(),
                probe: self.host.installation().is_rehearsing(),
                ..entry
            },
        );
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
    pub(super) fn file_report(
        &self,
        kind: ReportKind,
        workspace: &Workspace,
        session: &str,
        text: &str,
    ) -> Result<Report> {
        let store = self.host.store();
        let report = Report::new(
            kind,
            workspace,
            session,
            &self.detector(workspace).mask(text),
        );
        reports::keep(store, &report)?;
        if session.is_empty() {
            self.log(Outcome::Report, workspace, session, &report.id);
        } else {
            handoff::park(store, &report)?;
            self.log(
                Outcome::Report,
                workspace,
                session,
                &format!("pending written: {}", report.id),
            );
        }
        Ok(report)
    }
}
