//! The daily audit runs in the host's own scheduler. Its answers become reports here.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::answer;
use super::auditing::Auditing;
use super::queue::Work;
use super::reports::{self, DAILY_SESSION, ReportKind};
use crate::error::{AtPath, Result};
use crate::host::ScheduledRun;
use crate::i18n::{notice, t};
use crate::journal::{LogEntry, Outcome, audit_notes};
use crate::severity::Severity;
use crate::site::Workspace;
use crate::store::Bucket;
use crate::sys::{clock, fs};
use crate::text;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Collected {
    /// The name of the latest run that has been read.
    run: String,
    /// The checksum of its report, if it made one.
    report: String,
}

impl Auditing<'_> {
    /// Files a report for each run that has ended since the last call.
    pub fn collect_daily(&self) -> Result<()> {
        let (Some(auditor), Some(_)) = (self.host.auditor(), &self.policy.audit.daily) else {
            return Ok(());
        };
        let path = self.host.store().bucket(Bucket::DailyAudit);
        let collected = || self.state::<Collected>(&path).unwrap_or_default();
        let runs_after = |collected: &Collected| auditor.daily_runs(self.policy, &collected.run);
        if runs_after(&collected())?.is_empty() {
            return Ok(());
        }
        let lock = path.with_extension("lock");
        let _lock = fs::lock_path(&lock, Duration::from_secs(5)).at(&lock)?;
        let mut collected = collected();
        for run in runs_after(&collected)? {
            collected.report = self.collect(&run, &collected.report)?;
            collected.run = run.name;
            fs::write_json(&path, &collected)?;
        }
        Ok(())
    }

    /// Returns the checksum of what the run found. The day before's is not handed off again.
    fn collect(&self, run: &ScheduledRun, previous: &str) -> Result<String> {
        let store = self.host.store();
        let workspace = Workspace(self.policy.setup.auditor.clone());
        let sessions = audit_notes::sessions(store, &run.session_start)?;
        // A file's time is coarser than the log's.
        let is_of_run = |note: &LogEntry| note.time.as_second() <= run.ended.as_second() + 1;
        let mut refused = Vec::new();
        for session in &sessions {
            let notes = audit_notes::of(store, session)?.into_iter();
            let own = notes.filter(|note| note.is_block() && is_of_run(note));
            refused.extend(own.map(|note| note.summary));
        }
        let interpret = |text: String| answer::interpret(&text).map_err(|error| error.to_string());
        let found = match run.answer.clone().and_then(interpret) {
            Ok(findings) => answer::conclude(findings, &refused),
            Err(cause) => {
                let notice = notice!("report-daily-failed", cause = text::clip(&cause, 500));
                let text = reports::finding(Severity::Medium, &notice);
                Some((ReportKind::Failed, text))
            }
        };
        let checksum = found.as_ref().map(|(_, text)| text::sha256(text));
        match found {
            None => self.log(Outcome::Silent, &workspace, DAILY_SESSION, ""),
            Some((kind, text)) => {
                let heading = t!("report-on-day", time = clock::shown(run.ended));
                let text = format!("{heading}\n{text}");
                let work = Work::whole(&workspace, DAILY_SESSION);
                if checksum.as_deref() == Some(previous) {
                    self.keep_report(kind, &work, &text)?;
                } else {
                    self.file_report(kind, &work, &text)?;
                }
            }
        }
        for session in &sessions {
            audit_notes::settle(store, session, is_of_run)?;
        }
        Ok(checksum.unwrap_or_default())
    }
}
