//! Reports wait in one file a conversation, and its next turn takes them.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::Auditing;
use super::reports::{self, Report, ReportKind};
use crate::fence;
use crate::i18n::t;
use crate::journal::Outcome;
use crate::store::Store;
use crate::sys::fs;
use crate::text;

/// Both hosts move context of over 10,000 characters out to a file.
const LIMIT: usize = 9_000;
const LONGEST_LEAD_IN: usize = 2_000;
const PATHS_NAMED: usize = 5;

fn path(store: &Store, session: &str) -> PathBuf {
    store.pending.join(format!("{}.md", text::file_name_for(session)))
}

fn lock(store: &Store) -> io::Result<File> {
    fs::lock(File::open(&store.pending)?, Duration::from_secs(5))
}

/// Adds a report to those that wait for its conversation.
pub fn park(store: &Store, report: &Report) -> io::Result<()> {
    fs::create_private_dir(&store.pending)?;
    let (_lock, path) = (lock(store)?, path(store, &report.session));
    let mut waiting = std::fs::read(&path).unwrap_or_default();
    waiting.extend(report.stored().into_bytes());
    fs::write_private(&path, waiting)
}

/// Takes back what waits for a conversation.
pub fn withdraw(store: &Store, session: &str) -> Option<String> {
    let path = Some(path(store, session)).filter(|path| path.exists())?;
    let _lock = lock(store).ok()?;
    let bytes = std::fs::read(&path).ok()?;
    std::fs::remove_file(path).ok().map(|()| String::from_utf8_lossy(&bytes).into_owned())
}

/// Each conversation's file, and the reports in it.
pub fn waiting(store: &Store) -> Vec<(PathBuf, Vec<Report>)> {
    let files = fs::list_or_nothing(&store.pending).into_iter().filter(|path| fs::name_of(path).ends_with(".md"));
    files.map(|path| (path.clone(), Report::parse_all(&std::fs::read_to_string(path).unwrap_or_default()).1)).collect()
}

impl Auditing<'_> {
    /// The context that brings a conversation its reports, which from then on no longer wait.
    pub fn deliver(&self, site: &str, session: &str) -> Option<String> {
        let store = self.host.store();
        let stored = withdraw(store, session)?;
        let (loose, mut due) = Report::parse_all(&stored);
        if let Ok(Some(loose)) = super::answer::interpret(loose) {
            due.insert(0, Report::new(ReportKind::Model, site, session, &self.detector(site).mask(&loose)));
            // The text goes into the conversation even if no copy can be kept.
            let _ = reports::keep(store, &due[0]);
        }
        due.first()?;
        self.log(
            Outcome::Delivered,
            site,
            session,
            &due.iter().map(|report| report.id.as_str()).collect::<Vec<_>>().join(" "),
        );
        let lead_in =
            self.policy.audit.lead_in.as_deref().map_or_else(|| t!("lead-in"), |own| text::clip(own, LONGEST_LEAD_IN));
        let mut pointers: Vec<_> =
            due.iter().rev().take(PATHS_NAMED).map(|report| report.path(store).display().to_string()).collect();
        pointers.extend((due.len() > PATHS_NAMED).then(|| store.reports().display().to_string()));
        if self.host.abilities().context_has_system_authority {
            let failed = due.iter().any(|report| report.kind == ReportKind::Failed).then(|| t!("handoff-failed"));
            let lines = [Some(lead_in), failed, Some(t!("handoff-read", paths = pointers.join("\n")))];
            return Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        }
        let pointer = t!("handoff-full-text", paths = pointers.join("\n"));
        let room = LIMIT.saturating_sub(lead_in.chars().count() + pointer.chars().count());
        // A long report must not crowd out the ones after it.
        let share = (room.saturating_sub(100) / due.len()).saturating_sub(2).max(200);
        let texts: Vec<_> = due.iter().map(|report| text::clip(&report.text, share)).collect();
        Some(format!("{lead_in}\n{}\n{pointer}", fence::wrap("iris-audit", &texts.join("\n\n"), room)))
    }
}
