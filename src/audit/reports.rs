//! Reports as they are kept: Markdown under a one-line header.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::severity::Severity;
use crate::error::Result;
use crate::site::Workspace;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;

const KEPT_REPORTS: usize = 500;
const KEPT_FOR: Duration = Duration::from_secs(90 * 86_400);
const LONGEST: usize = 200_000;
const HEADER: &str = "<!-- iris-report-1 ";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ReportKind {
    BuiltIn,
    Model,
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub id: String,
    pub time: Timestamp,
    pub kind: ReportKind,
    #[serde(rename = "profile")]
    pub workspace: Workspace,
    pub session: String,
    #[serde(skip)]
    pub text: String,
}

impl Report {
    pub fn new(kind: ReportKind, workspace: &Workspace, session: &str, text: &str) -> Report {
        let time = clock::now();
        let text = text::clip(text.trim(), LONGEST).replace(HEADER, "<!-- ");
        Report {
            id: clock::stamp(time),
            time,
            kind,
            workspace: workspace.clone(),
            session: session.into(),
            text,
        }
    }

    pub fn path(&self, store: &Store) -> PathBuf {
        store
            .reports()
            .join(format!("{}.md", text::file_name_for(&self.id)))
    }

    /// That of its worst finding, if it gives any.
    pub fn severity(&self) -> Option<Severity> {
        Severity::worst_in(&self.text)
    }

    /// The lines that have a severity or, if none has, all.
    pub fn findings(&self) -> Vec<&str> {
        let is_rated = self.severity().is_some();
        let mut lines: Vec<_> = self.text.lines().map(str::trim).collect();
        lines.retain(|line| !line.is_empty() && Severity::of_line(line).is_some() == is_rated);
        lines
    }

    pub fn stored(&self) -> String {
        let header = serde_json::to_string(self)
            .expect("a report is plain data")
            .replace('<', "\\u003c")
            .replace('>', "\\u003e");
        format!("{HEADER}{header} -->\n{}\n", self.text)
    }

    /// The reports in a file, and any text before them, which a hand-made worker may have left.
    pub fn parse_all(stored: &str) -> (&str, Vec<Report>) {
        let mut sections = text::without_bom(stored).split(HEADER);
        let loose = sections.next().unwrap_or_default().trim();
        let parse = |section: &str| {
            let (header, text) = section.split_once(" -->")?;
            Some(Report {
                text: text.trim().to_owned(),
                ..serde_json::from_str(header).ok()?
            })
        };
        (loose, sections.filter_map(parse).collect())
    }

    pub fn read_all(files: &[PathBuf]) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for path in files {
            reports.extend(Report::parse_all(&fs::read_lossily(path)?).1);
        }
        Ok(reports)
    }
}

pub fn keep(store: &Store, report: &Report) -> Result<()> {
    fs::write_private(&report.path(store), report.stored())?;
    let kept = fs::list(&store.reports())?;
    let pending = fs::list(&store.pending)?;
    let too_old =
        |path: &&PathBuf| fs::modified(path).is_some_and(|time| clock::since(time) > KEPT_FOR);
    let (surplus, recent) = kept.split_at(kept.len().saturating_sub(KEPT_REPORTS));
    for path in surplus
        .iter()
        .chain(recent.iter().chain(&pending).filter(too_old))
    {
        // One that will not go is tried again next time, and must not cost this report.
        let _ = fs::remove(path);
    }
    Ok(())
}

/// Oldest first.
pub fn list(store: &Store) -> Result<Vec<Report>> {
    Report::read_all(&fs::list_ending(&store.reports(), ".md")?)
}

/// The last `count` that are wanted, newest first.
pub fn latest(
    store: &Store,
    count: usize,
    is_wanted: impl Fn(&Report) -> bool,
) -> Result<Vec<Report>> {
    let mut found = Vec::new();
    for path in fs::list_ending(&store.reports(), ".md")?.into_iter().rev() {
        if found.len() >= count {
            break;
        }
        found.extend(Report::read_all(&[path])?.into_iter().filter(&is_wanted));
    }
    Ok(found)
}
