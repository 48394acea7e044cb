//! Reports in a few lines, for a person in a chat.

use super::reports::{self, Report};
use crate::error::Result;
use crate::i18n::t;
use crate::journal::owners::Sender;
use crate::severity::Severity;
use crate::site::Workspace;
use crate::store::Store;
use crate::sys::clock;
use crate::text;

const REPORTS: usize = 3;
const FINDINGS: usize = 3;
const LONGEST_LINE: usize = 400;

/// The latest reports of a workspace and of the daily audit, newest first. In a messenger, only
/// those that the `sender` may see.
pub fn latest(store: &Store, workspace: &Workspace, sender: Option<&Sender>) -> Result<String> {
    let reports = reports::latest(store, REPORTS, |report| {
        (report.workspace == *workspace || report.is_daily())
            && sender.is_none_or(|sender| sender.may_see(report.owner.as_ref()))
    })?;
    if reports.is_empty() {
        return Ok(t!("no-reports"));
    }
    let describe = |report: &Report| {
        let severity = report.severity().map(Severity::label).unwrap_or_default();
        let heading = format!("{}  {}  {severity}", report.id, clock::shown(report.time));
        format!("{}\n{}", heading.trim_end(), findings(report))
    };
    let described: Vec<_> = reports.iter().map(describe).collect();
    Ok(text::printable(&described.join("\n\n")))
}

/// The first findings, one line each.
pub fn findings(report: &Report) -> String {
    let all = report.findings();
    let shown = |line: &&str| text::clip(&text::one_line(line), LONGEST_LINE);
    let mut lines: Vec<_> = all.iter().take(FINDINGS).map(shown).collect();
    if all.len() > FINDINGS {
        let count = all.len() - FINDINGS;
        lines.push(t!("digest-more", count, id = report.id));
    }
    text::printable(&lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::reports::ReportKind;

    #[test]
    fn the_latest_reports_of_one_workspace_fit_a_chat() {
        let directory = tempfile::tempdir().unwrap();
        let store = Store::new("", directory.path());
        let [mine, other] = ["mine", "other"].map(|name| Workspace(name.into()));
        assert_eq!(latest(&store, &mine, None).unwrap(), "No reports.");
        let long = "Found:\n- [high] a\x1b\n- [low] b\n- [low] c\n- [low] d";
        for (workspace, text) in [
            (&mine, "oldest"),
            (&mine, "plain"),
            (&mine, "plain"),
            (&mine, long),
            (&other, "theirs"),
        ] {
            let report = Report::new(ReportKind::Model, workspace, "s1", text);
            reports::keep(&store, &report).unwrap();
        }
        let digest = latest(&store, &mine, None).unwrap();
        let start = "  high\n- [high] a\\u{1b}\n- [low] b\n- [low] c\n… and 1 more";
        assert!(digest.contains(start), "{digest}");
        assert_eq!(digest.matches("plain").count(), 2);
        assert!(!digest.contains("oldest") && !digest.contains("theirs"));
    }
}
