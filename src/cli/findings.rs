//! The doctor's findings for a person: by site, failures first, and one screen when all is well.

use console::Style;

use super::output::Output;
use crate::finding::{Finding, Status};
use crate::host::Host;
use crate::i18n::t;
use crate::{doctor, text};

/// More healthy sites than this share one line.
const HEALTHY_SITES_SHOWN: usize = 4;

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

/// The findings of each site, the gravest first.
fn by_site(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        match groups.iter_mut().rfind(|it| it[0].site == finding.site) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|finding| finding.status);
    }
    groups.sort_by_key(|group| {
        let gravest = group[0];
        let rank = if gravest.status.is_problem() {
            gravest.status
        } else {
            Status::Ok
        };
        (rank, gravest.site.is_some())
    });
    groups
}

pub fn show(output: &mut Output, host: &dyn Host, findings: &[Finding], verbose: bool) {
    for finding in findings {
        output.record(host.spec().id, finding);
    }
    if output.json {
        return;
    }
    let mut groups = by_site(findings);
    let is_healthy_site =
        |group: &Vec<&Finding>| group[0].site.is_some() && !group[0].status.is_problem();
    let mut collapsed = Vec::new();
    if !verbose
        && groups.iter().filter(|group| is_healthy_site(group)).count() > HEALTHY_SITES_SHOWN
    {
        (collapsed, groups) = groups.into_iter().partition(is_healthy_site);
    }
    for group in &groups {
        match &group[0].site {
            Some(site) if host.spec().abilities.has_profiles => output.heading(&site.0),
            // Several hosts have a site of this name.
            Some(site) => output.heading(&format!("{} {site}", host.spec().id)),
            None => output.heading(&format!("{} ({})", host.spec().id, host.root().display())),
        }
        show_group(output, group, verbose);
    }
    if !collapsed.is_empty() {
        let sites = collapsed.iter().flat_map(|group| &group[0].site);
        let names = Vec::from_iter(sites.map(|site| site.0.as_str())).join(", ");
        output.heading(&t!("healthy-sites", count = collapsed.len()));
        output.paragraph(&mark(output, Status::Ok), &text::clip(&names, 240));
    }
}

fn show_group(output: &Output, group: &[&Finding], verbose: bool) {
    let (problems, rest) =
        group.split_at(group.partition_point(|finding| finding.status.is_problem()));
    let (passed, informative): (Vec<&Finding>, _) = rest.iter().partition(|finding| {
        !verbose && finding.status == Status::Ok && !doctor::is_informative(finding)
    });
    for finding in problems {
        show_one(output, finding);
    }
    if !passed.is_empty() {
        let line = t!("checks-passed", count = passed.len());
        output.paragraph(&mark(output, Status::Ok), &line);
    }
    for finding in informative.iter().rev() {
        show_one(output, finding);
    }
}

pub fn show_one(output: &Output, finding: &Finding) {
    let (id, message) = (finding.id, finding.notice.message());
    let line = match finding.item.as_str() {
        "" => format!("{id}: {message}"),
        item => format!("{id} ({item}): {message}"),
    };
    output.paragraph(&mark(output, finding.status), &line);
    for line in &finding.evidence {
        output.raw(&format!("      {}", output.paint(Style::new().dim(), line)));
    }
    // A remedy is for pasting, so it is never folded.
    for line in finding.notice.remedy().unwrap_or_default().lines() {
        let line = output.paint(Style::new().cyan(), line);
        output.raw(&format!("    → {line}"));
    }
}

/// Whether nothing has failed or, if `strict`, is a problem at all.
pub fn all_well(findings: &[Finding], strict: bool) -> bool {
    let counts = |finding: &Finding| finding.failed() || (strict && finding.status.is_problem());
    !findings.iter().any(counts)
}
