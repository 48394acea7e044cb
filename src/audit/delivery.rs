//! The context that brings a conversation its reports.

use super::auditing::Auditing;
use super::reports::{self, Report, ReportKind};
use super::{answer, handoff};
use crate::error::Result;
use crate::i18n::t;
use crate::journal::Outcome;
use crate::site::Workspace;
use crate::{fence, text};

/// Hosts move context of over 10,000 characters out to a file.
const LIMIT: usize = 9_000;
const LONGEST_LEAD_IN: usize = 2_000;
const PATHS_NAMED: usize = 5;

impl Auditing<'_> {
    /// From then on the reports no longer wait.
    pub fn deliver(&self, workspace: &Workspace, session: &str) -> Result<Option<String>> {
        let store = self.host.store();
        let stored = handoff::withdraw(store, session)?;
        let (loose, mut due) = Report::parse_all(&stored);
        if let Ok(Some(loose)) = answer::interpret(loose) {
            let report = Report::new(
                ReportKind::Model,
                workspace,
                session,
                &self.detector(workspace).mask(&loose),
            );
            // The text goes into the conversation even if no copy can be kept.
            reports::keep(store, &report).unwrap_or_else(|error| self.fault(&error));
            due.insert(0, report);
        }
        if due.is_empty() {
            return Ok(None);
        }
        let ids: Vec<_> = due.iter().map(|report| report.id.as_str()).collect();
        self.log(Outcome::Delivered, workspace, session, &ids.join(" "));
        Ok(Some(self.context(&due)))
    }

    fn context(&self, due: &[Report]) -> String {
        let store = self.host.store();
        let lead_in = match &self.policy.audit.lead_in {
            Some(own) => text::clip(own, LONGEST_LEAD_IN),
            None => t!("lead-in"),
        };
        let mut paths: Vec<_> = due
            .iter()
            .rev()
            .take(PATHS_NAMED)
            .map(|report| report.path(store))
            .collect();
        if due.len() > PATHS_NAMED {
            paths.push(store.reports());
        }
        let paths = paths
            .iter()
            .map(|path| path.to_string_lossy())
            .collect::<Vec<_>>()
            .join("\n");
        // There a report, which quotes untrusted text, is only pointed to.
        if self.host.spec().abilities.context_has_system_authority {
            let mut lines = vec![lead_in];
            if due.iter().any(|report| report.kind == ReportKind::Failed) {
                lines.push(t!("handoff-failed"));
            }
            lines.push(t!("handoff-read", paths = paths));
            return lines.join("\n");
        }
        let pointer = t!("handoff-full-text", paths = paths);
        let room = LIMIT.saturating_sub(lead_in.chars().count() + pointer.chars().count());
        // A long report must not crowd out the ones after it.
        let share = (room.saturating_sub(100) / due.len())
            .saturating_sub(2)
            .max(200);
        let texts: Vec<_> = due
            .iter()
            .map(|report| text::clip(&report.text, share))
            .collect();
        format!(
            "{lead_in}\n{}\n{pointer}",
            fence::wrap("iris-audit", &texts.join("\n\n"), room)
        )
    }
}
