//! Reading the auditor's answer.

use super::reports::{self, ReportKind};
use crate::error::Result;
use crate::i18n::notice;
use crate::severity::Severity;
use crate::text;

const SILENT: &str = "[SILENT]";
const REFUSALS_NAMED: usize = 5;

/// The report, or `None` if the auditor found nothing. No answer at all is a failure, not silence.
pub fn interpret(reply: &str) -> Result<Option<String>> {
    // Text outside the requested tags is kept: it may be the finding.
    let text = reply
        .replace("<iris-report>", "")
        .replace("</iris-report>", "");
    match text.trim() {
        "" => Err(notice!("audit-empty").into()),
        SILENT => Ok(None),
        report => Ok(Some(worst_first(report))),
    }
}

/// Sorts each list of findings. A finding's further lines are indented, and stay with it.
fn worst_first(report: &str) -> String {
    let mut items: Vec<(Option<Severity>, String)> = Vec::new();
    for line in report.lines() {
        match items.last_mut() {
            Some((Some(_), item)) if line.starts_with([' ', '\t']) => *item += &format!("\n{line}"),
            _ => items.push((Severity::of_line(line), line.to_owned())),
        }
    }
    for list in items.split_mut(|(severity, _)| severity.is_none()) {
        list.sort_by_key(|(severity, _)| *severity);
    }
    let lines: Vec<_> = items.into_iter().map(|(_, item)| item).collect();
    lines.join("\n")
}

/// The report to file, if any. An auditor that was refused a check has not found nothing.
pub fn conclude(findings: Option<String>, refused: &[String]) -> Option<(ReportKind, String)> {
    if refused.is_empty() {
        return findings.map(|text| (ReportKind::Model, text));
    }
    let (count, checks) = (refused.len(), list(refused));
    let notice = notice!("report-refused", count, checks);
    let line = reports::finding(Severity::Low, &notice);
    Some(match findings {
        Some(text) => (ReportKind::Model, format!("{text}\n{line}")),
        None => (ReportKind::Incomplete, line),
    })
}

/// The first few checks, on one line.
pub fn list(checks: &[String]) -> String {
    let shown = |check: &String| format!("`{}`", text::clip(&text::one_line(check), 100));
    let named: Vec<_> = checks.iter().take(REFUSALS_NAMED).map(shown).collect();
    named.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bare_token_is_silent() {
        for silent in [
            "[SILENT]",
            " [SILENT]\r\n",
            "<iris-report>\n[SILENT]\n</iris-report>",
        ] {
            assert_eq!(interpret(silent).unwrap(), None);
        }
        for report in [
            "[SILENT] but a key leaked",
            "A key leaked.\n[SILENT]",
            "SILENT",
            "[silent]",
            "NO_REPLY",
        ] {
            assert_eq!(interpret(report).unwrap().as_deref(), Some(report));
        }
        assert!(interpret(" \n").is_err());
    }

    #[test]
    fn each_list_of_findings_is_put_worst_first() {
        let answer = "Keys\n- [low] a\n  more\n- [high] b\nSkills\n- [low] c\n- [medium] d";
        let sorted = "Keys\n- [high] b\n- [low] a\n  more\nSkills\n- [medium] d\n- [low] c";
        assert_eq!(interpret(answer).unwrap().as_deref(), Some(sorted));
    }
}
