//! Reports as they are kept: Markdown under a one-line header.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::i18n::Notice;
use crate::journal::owners::Owner;
use crate::severity::Severity;
use crate::site::Workspace;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;

/// In the place of a conversation, for the reports of the daily audit.
pub const DAILY_SESSION: &str = "daily-audit";
const LONGEST: usize = 200_000;
const HEADER: &str = "<!-- iris-report-1 ";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ReportKind {
    BuiltIn,
    Model,
    Failed,
    /// Nothing was found, but not everything was looked at.
    Incomplete,
}

impl ReportKind {
    pub fn leaves_work_unchecked(self) -> bool {
        matches!(self, ReportKind::Failed | ReportKind::Incomplete)
    }
}

/// How far a report has got. Only the copy that waits has this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    /// The host's process that holds the conversation.
    pub process: Option<i32>,
    /// The conversation that has taken it over, and when.
    pub adopted: Option<(String, Timestamp)>,
    pub offer: Option<Offer>,
    /// The person has seen its findings.
    pub is_shown: bool,
}

/// The last time that it was added to a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub count: u32,
    pub turn: String,
    pub time: Timestamp,
}

impl Wait {
    pub fn offers(&self) -> u32 {
        self.offer.as_ref().map_or(0, |offer| offer.count)
    }

    fn is_unused(&self) -> bool {
        *self == Wait::default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub id: String,
    pub time: Timestamp,
    pub kind: ReportKind,
    #[serde(rename = "profile")]
    pub workspace: Workspace,
    pub session: String,
    /// Whose conversation it is about, if that was in a messenger.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    #[serde(default, skip_serializing_if = "Wait::is_unused")]
    pub wait: Wait,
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
            owner: None,
            wait: Wait::default(),
            text,
        }
    }

    pub fn path(&self, store: &Store) -> PathBuf {
        store.reports().join(self.file_name())
    }

    pub fn file_name(&self) -> String {
        format!("{}.md", text::file_name_for(&self.id))
    }

    pub fn is_daily(&self) -> bool {
        self.session == DAILY_SESSION
    }

    /// Its place in the order of hand-off.
    pub fn rank(&self) -> Severity {
        self.severity().unwrap_or(Severity::Medium)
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

/// One line of a report: how grave it is, what was found, and the step to take.
pub fn finding(severity: Severity, notice: &Notice) -> String {
    let step = notice.remedy().unwrap_or_default();
    let line = format!("- [{}] {} → {step}", severity.label(), notice.message());
    text::one_line(&line)
}

pub fn keep(store: &Store, report: &Report) -> Result<()> {
    fs::write_private(&report.path(store), report.stored())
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
