//! The doctor's last line, and the live runs that lead to it.

use std::time::Duration;

use console::Style;
use indicatif::ProgressBar;
use serde_json::json;

use super::args::Common;
use super::output::Output;
use super::unprotected::Bare;
use super::{findings, targets};
use crate::doctor::{self, Standing};
use crate::finding::{Finding, Repair};
use crate::host::Host;
use crate::i18n::t;
use crate::site::Site;
use crate::text;

pub fn prove(host: &dyn Host, site: &Site) -> Vec<Finding> {
    let message = t!("live-running", site = text::printable(&site.0));
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let findings = doctor::live::prove(host, site);
    spinner.finish_and_clear();
    findings
}

/// Whether all that is lacking is the agent itself, and perhaps consent, which nobody has missed yet.
pub fn awaits_an_agent(hosts: &[&dyn Host], found: &[Finding]) -> bool {
    let mut failures = found.iter().filter(|finding| finding.failed());
    hosts.iter().all(|host| targets::is_only_prepared(*host))
        && failures.all(|finding| finding.repair == Repair::WithConsent)
}

/// After a first install that works: something harmless to try, and the ways out.
pub fn next_steps(output: &Output, hosts: &[&dyn Host], found: &[Finding]) {
    let has_agent = hosts.iter().any(|host| !targets::is_only_prepared(*host));
    if !has_agent || Standing::of(found) == Standing::Unprotected {
        return;
    }
    output.raw("");
    output.heading(&t!("next-heading"));
    for id in ["next-try", "next-allow", "next-undo"] {
        output.paragraph("  ", &t!(id));
    }
    if let Some(host) = hosts.iter().find(|it| it.spec().abilities.has_profiles) {
        output.paragraph("  ", &t!("next-slash", host = host.spec().title));
    }
}

/// Prints the last line, and says whether all is well.
pub fn conclude(
    common: &Common,
    output: &mut Output,
    hosts: &[&dyn Host],
    found: &[Finding],
    strict: bool,
) -> bool {
    let standing = Standing::of(found);
    output.field("verdict", json!(standing));
    let failures = found.iter().filter(|finding| finding.failed()).count();
    let problems = found.iter().filter(|finding| finding.status.is_problem());
    let warnings = problems.count() - failures;
    let bare = Bare::find(common, hosts);
    let has_no_agent = awaits_an_agent(hosts, found);
    let titles = Vec::from_iter(hosts.iter().map(|host| host.spec().title)).join(", ");
    let mut sentences = vec![match standing {
        _ if has_no_agent => t!("verdict-no-agent", hosts = titles),
        Standing::Proven => t!("verdict-proven"),
        Standing::Configured => t!("verdict-configured"),
        Standing::Unprotected if failures == 0 => t!("verdict-observing"),
        Standing::Unprotected => t!("verdict-failures", failures, warnings),
    }];
    if standing != Standing::Unprotected && !has_no_agent {
        sentences.push(t!("verdict-covers", hosts = titles));
    }
    sentences.extend(doctor::caveat(found));
    // The line has room for one command.
    if has_no_agent {
        sentences.extend(bare.names.is_empty().then(|| t!("verdict-get-agent")));
    } else if failures > 0 {
        sentences.extend(bare.names.is_empty().then(|| t!("verdict-explain")));
    } else if warnings > 0 {
        sentences.push(t!("verdict-warnings", warnings));
    }
    if standing == Standing::Configured && !has_no_agent && bare.names.is_empty() {
        let command = match hosts {
            [only] => only.installation().command_line("doctor --live"),
            _ => "iris-setup doctor --live".to_owned(),
        };
        sentences.push(t!("verdict-prove", command));
    }
    if !bare.names.is_empty() {
        let names = text::clip(&bare.names.join(", "), 240);
        sentences.push(t!("verdict-bare", names, command = bare.command));
    }
    let style = match standing {
        Standing::Proven if warnings == 0 && bare.names.is_empty() => Style::new().green(),
        Standing::Proven | Standing::Configured => Style::new().yellow(),
        Standing::Unprotected => Style::new().red(),
    };
    let line = output.paint(style.bold(), &output.safe(&sentences.join(" ")));
    output.raw(&format!("\n{line}"));
    findings::all_well(found, strict) && !found.iter().any(doctor::is_inconclusive)
}
