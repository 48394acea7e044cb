//! The doctor's findings for a person: by site, failures first, and one screen when all is well.

use console::Style;

use super::output::Output;
use crate::doctor;
use crate::finding::{Finding, Status};
use crate::host::Host;
use crate::i18n::t;

/// More healthy sites than this share one line.
const HEALTHY_SITES_SHOWN: usize = 4;
/// Findings that say something even when they pass.
const INFORMATIVE: &str = "host probe activity live-block live-inject";

fn mark(output: &Output, status: Status) -> String {
    let (sign, style) = match status {
        Status::Fail => ("✗", Style::new().red().bold()),
        Status::Warn => ("!", Style::new().yellow().bold()),
        Status::Unknown => ("?", Style::new().yellow()),
        Status::Skipped => ("-", Style::new().dim()),
        Status::Ok => ("✓", Style::new().green()),
    };
    format!("  {} ", output.paint(style, sign))
}

pub fn show(output: &mut Output, host: &dyn Host, findings: &[Finding], verbose: bool) {
    findings.iter().for_each(|finding| output.record(host.kind().name(), finding));
    if output.json {
        return;
    }
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        match groups.iter_mut().rev().find(|group| group[0].site == finding.site) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|finding| finding.status));
    groups.sort_by_key(|group| (group[0].status.min(Status::Skipped), !group[0].site.is_empty()));
    let is_healthy = |group: &Vec<&Finding>| group[0].status >= Status::Skipped && !group[0].site.is_empty();
    let healthy: Vec<_> = groups.iter().filter(|group| is_healthy(group)).map(|group| group[0].site.as_str()).collect();
    let collapse = !verbose && healthy.len() > HEALTHY_SITES_SHOWN;
    for group in groups.iter().filter(|group| !collapse || !is_healthy(group)) {
        let shared = || format!("{} ({})", host.kind().name(), host.root().display());
        output.heading(&Some(group[0].site.clone()).filter(|site| !site.is_empty()).unwrap_or_else(shared));
        show_group(output, group, verbose);
    }
    if collapse {
        output.heading(&t!("healthy-sites", count = healthy.len()));
        output.paragraph(&mark(output, Status::Ok), &crate::text::clip(&healthy.join(", "), 240));
    }
}

fn show_group(output: &Output, group: &[&Finding], verbose: bool) {
    let is_plain_pass =
        |finding: &&&Finding| !verbose && finding.status == Status::Ok && !crate::text::listed(INFORMATIVE, finding.id);
    let (problems, rest) = group.split_at(group.partition_point(|finding| finding.status < Status::Skipped));
    problems.iter().for_each(|finding| show_one(output, finding));
    let passed: Vec<_> = rest.iter().filter(is_plain_pass).map(|finding| finding.id).collect();
    if !passed.is_empty() {
        output.paragraph(&mark(output, Status::Ok), &passed.join(", "));
    }
    rest.iter().rev().filter(|finding| !is_plain_pass(finding)).for_each(|finding| show_one(output, finding));
}

pub fn show_one(output: &Output, finding: &Finding) {
    let item = if finding.item.is_empty() { String::new() } else { format!(" ({})", finding.item) };
    output.paragraph(&mark(output, finding.status), &format!("{}{item}: {}", finding.id, finding.notice.message()));
    for line in &finding.evidence {
        output.raw(&format!("      {}", output.paint(Style::new().dim(), line)));
    }
    // A remedy is for pasting, so it is never folded.
    for line in finding.notice.remedy().iter().flat_map(|remedy| remedy.lines()) {
        output.raw(&format!("    → {}", output.paint(Style::new().cyan(), line)));
    }
}

/// Prints the last line, and says whether all is well.
pub fn conclude(output: &Output, findings: &[Finding], strict: bool) -> bool {
    let count = |statuses: &[Status]| findings.iter().filter(|finding| statuses.contains(&finding.status)).count();
    let (failures, warnings) = (count(&[Status::Fail]), count(&[Status::Warn, Status::Unknown]));
    let (style, line) = match (failures, warnings) {
        (0, 0) => (Style::new().green(), t!("verdict-healthy")),
        (0, _) if findings.iter().any(doctor::relaxes_the_gate) => {
            (Style::new().yellow(), t!("verdict-relaxed", warnings = warnings))
        }
        (0, _) => (Style::new().yellow(), t!("verdict-warnings", warnings = warnings)),
        _ => (Style::new().red(), t!("verdict-failures", failures = failures, warnings = warnings)),
    };
    output.raw(&format!("\n{}", output.paint(style.bold(), &line)));
    failures == 0 && (!strict || warnings == 0)
}
