//! Auditing finished work, and getting the report to the conversation that ordered the work.

mod answer;
pub mod builtin;
mod evidence;
pub mod handoff;
pub mod queue;
pub mod reports;
pub mod schedule;
pub mod worker;

use crate::host::Host;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::Policy;
use crate::sensitive::Detector;

/// An installation, as an audit needs it.
pub struct Auditing<'a> {
    pub host: &'a dyn Host,
    pub policy: &'a Policy,
}

impl Auditing<'_> {
    fn log(&self, outcome: Outcome, site: &str, session: &str, summary: &str) {
        journal::append(
            self.host.store(),
            &LogEntry { summary: summary.into(), ..LogEntry::new(Topic::Audit, outcome, site, session) },
        );
    }

    fn detector(&self, site: &str) -> Detector {
        self.host.detector(site).with_personal_data(self.policy.guards.emails)
    }

    /// Keeps a report, and parks it for its conversation if it has one.
    fn file_report(&self, kind: reports::ReportKind, site: &str, session: &str, text: &str) -> Option<reports::Report> {
        let report = reports::Report::new(kind, site, session, &self.detector(site).mask(text));
        let store = self.host.store();
        let filed = reports::keep(store, &report)
            .and_then(|()| if session.is_empty() { Ok(()) } else { handoff::park(store, &report) });
        match &filed {
            Ok(()) if session.is_empty() => self.log(Outcome::Report, site, session, &report.id),
            Ok(()) => self.log(Outcome::Report, site, session, &format!("pending written: {}", report.id)),
            Err(cause) => self.log(Outcome::Failed, site, session, &format!("could not write the report: {cause}")),
        }
        filed.ok().map(|()| report)
    }
}
