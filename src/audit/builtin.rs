//! The built-in audit: deterministic, and with no model. It writes one report on the work, and
//! another on the setup, each only if there is something new to say.

use std::collections::HashSet;
use std::time::Duration;

use super::auditing::Auditing;
use super::conduct::Conduct;
use super::queue::Work;
use super::reports::{self, ReportKind};
use crate::error::{AtPath, Result};
use crate::host::Concern;
use crate::i18n::t;
use crate::journal::{LogEntry, Outcome, already_shown, audit_notes, exceptions};
use crate::store::Bucket;
use crate::sys::fs;
use crate::text;

const LISTED: usize = 30;

impl Auditing<'_> {
    pub fn report_what_is_new(&self, work: &Work) -> Result<()> {
        let lock = self.host.store().bucket(Bucket::BaselinesLock);
        // Without the lock, at worst a concern is reported twice.
        let _lock = fs::lock_path(&lock, Duration::from_secs(20))
            .at(&lock)
            .inspect_err(|error| self.fault(error));
        let on_conduct = self.report_conduct(work);
        self.with_new_setup_concerns(&work.workspace, |concerns| {
            self.report_concerns(work, t!("report-on-setup"), concerns)
        })?;
        on_conduct
    }

    /// What is noted of a piece of work and not yet dealt with, oldest first.
    pub fn notes_on(&self, work: &Work) -> Result<Vec<LogEntry>> {
        let mut found = Vec::new();
        for session in work.sessions() {
            found.extend(audit_notes::of(self.host.store(), session)?);
        }
        found.retain(|entry| work.includes(entry));
        Ok(found)
    }

    fn report_conduct(&self, work: &Work) -> Result<()> {
        let store = self.host.store();
        let entries = self.notes_on(work)?;
        if entries.is_empty() {
            self.log_clean(work);
            return Ok(());
        }
        let granted = exceptions::list(store).unwrap_or_default();
        let conduct = Conduct::of(&entries, |objection| {
            // The person sees a block of the agent that they are talking to.
            let was_seen = objection.outcome == Outcome::Block
                && objection.agent.is_empty()
                && !work.is_delegation();
            !was_seen && granted.iter().all(|granted| granted.id != objection.id)
        });
        let mut news = conduct.concerns.clone();
        news.retain(|concern| !already_shown::contains(store, &work.session, &concern.key));
        if news.is_empty() {
            self.log_clean(work);
        }
        self.report_concerns(work, self.heading_for(work), &news)?;
        already_shown::record_all(store, &work.session, news.iter().map(|news| &*news.key))?;
        let read: HashSet<_> = entries.iter().map(|it| (it.time, &it.agent)).collect();
        let is_open = |note: &LogEntry| {
            // A subagent that is still running may yet be sent back for it.
            let is_mendable =
                self.policy.audit.send_back && !note.agent.is_empty() && !work.has_outlived(note);
            work.child.is_empty() && (is_mendable || conduct.is_open(note))
        };
        for session in work.sessions() {
            audit_notes::settle(store, session, |note| {
                read.contains(&(note.time, &note.agent)) && !is_open(note)
            })?;
        }
        Ok(())
    }

    /// So that a person can see that the audit has run.
    fn log_clean(&self, work: &Work) {
        if work.is_delegation() {
            self.log_work(Outcome::Clean, work, &t!("audit-nothing-pending"));
        }
    }

    fn heading_for(&self, work: &Work) -> String {
        if !work.is_delegation() {
            return t!("report-on-conversation");
        }
        let goal = match work.goal.as_str() {
            "" => work.logged_goal(self.host.store()).unwrap_or_default(),
            goal => goal.to_owned(),
        };
        match text::clip(&text::one_line(&goal), 100).as_str() {
            "" => t!("report-on-subagent"),
            goal => t!("report-on-goal", goal),
        }
    }

    fn report_concerns(&self, work: &Work, heading: String, concerns: &[Concern]) -> Result<()> {
        if concerns.is_empty() {
            return Ok(());
        }
        let mut worst_first = Vec::from_iter(concerns);
        worst_first.sort_by_key(|concern| concern.severity);
        let mut lines = vec![heading];
        for concern in worst_first.iter().take(LISTED) {
            lines.push(reports::finding(concern.severity, &concern.notice));
        }
        if concerns.len() > LISTED {
            lines.push(t!("report-more", count = concerns.len() - LISTED));
        }
        self.file_report(ReportKind::BuiltIn, work, &lines.join("\n"))
            .map(drop)
    }
}
