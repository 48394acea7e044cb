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
    let message = t!(
        "live-running",
        site = text::printable(&format!("{}, {site}", host.spec().title))
    );
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let findings = doctor::live::prove(host, site);
    spinner.finish_and_clear();
    findings
}

/// A host, with the doctor's findings on it.
pub type Examined<'a> = (&'a dyn Host, Vec<Finding>);

/// Whether all that is lacking is the agent itself, and perhaps consent, which nobody has missed yet.
pub fn awaits_its_agent((host, found): &Examined) -> bool {
    let mut failures = found.iter().filter(|finding| finding.failed());
    targets::is_only_prepared(*host) && failures.all(|it| it.repair == Repair::WithConsent)
}

fn is_guarded(examined: &&Examined) -> bool {
    !awaits_its_agent(examined) && Standing::of(&examined.1) != Standing::Unprotected
}

fn titles<'a>(examined: impl IntoIterator<Item = &'a Examined<'a>>) -> String {
    let mut titles = Vec::from_iter(examined.into_iter().map(|(host, _)| host.spec().title));
    titles.dedup();
    titles.join(", ")
}

/// After a first install that works: something harmless to try, and the ways out.
pub fn next_steps(output: &Output, examined: &[Examined]) {
    let guarded = Vec::from_iter(examined.iter().filter(is_guarded));
    if guarded.is_empty() {
        return;
    }
    output.raw("");
    output.heading(&t!("next-heading"));
    for id in ["next-try", "next-allow", "next-undo"] {
        output.paragraph("  ", &t!(id));
    }
    if let Some((host, _)) = guarded
        .iter()
        .find(|(host, _)| host.spec().abilities.has_profiles)
    {
        output.paragraph("  ", &t!("next-slash", host = host.spec().title));
    }
}

/// Prints the last line, and says whether all is well.
pub fn conclude(common: &Common, output: &mut Output, examined: &[Examined], strict: bool) -> bool {
    let hosts = Vec::from_iter(examined.iter().map(|(host, _)| *host));
    let bare = Bare::find(common, &hosts);
    let has_no_agent = examined.iter().all(awaits_its_agent);
    // Hooks that wait for their agent say nothing of the agents that are here.
    let counted = Vec::from_iter(
        examined
            .iter()
            .filter(|it| has_no_agent || !awaits_its_agent(it)),
    );
    let found = Vec::from_iter(counted.iter().flat_map(|(_, found)| found.clone()));
    let standing = Standing::of(&found);
    output.field("verdict", json!(standing));
    let failures = found.iter().filter(|finding| finding.failed()).count();
    let warnings = found.iter().filter(|it| it.status.is_problem()).count() - failures;
    let (guarded, failing): (Vec<_>, Vec<_>) = counted.iter().copied().partition(is_guarded);
    let mut sentences = match standing {
        _ if has_no_agent => vec![t!("verdict-no-agent", hosts = titles(examined))],
        Standing::Proven => vec![t!("verdict-proven")],
        Standing::Configured => vec![t!("verdict-configured")],
        Standing::Unprotected if failures == 0 => vec![t!("verdict-observing")],
        Standing::Unprotected => vec![t!("verdict-failures", failures, warnings)],
    };
    match (titles(guarded), titles(failing)) {
        (hosts, _) if hosts.is_empty() => {}
        (hosts, failing) if failing.is_empty() => sentences.push(t!("verdict-covers", hosts)),
        (hosts, failing) => sentences.push(t!("verdict-mixed", hosts, failing)),
    }
    sentences.extend(doctor::caveat(&found));
    if failures == 0 && warnings > 0 && !has_no_agent {
        sentences.push(t!("verdict-warnings", warnings));
    }
    let prove = match &counted[..] {
        [(only, _)] => only.installation().command_line("doctor --live"),
        _ => "iris-setup doctor --live".to_owned(),
    };
    let names = text::clip(&bare.names.join(", "), 240);
    // The line has room for one command.
    sentences.extend(match standing {
        Standing::Unprotected if !names.is_empty() => {
            Some(t!("verdict-no-hooks", names, command = bare.command))
        }
        _ if !names.is_empty() => Some(t!("verdict-bare", names, command = bare.command)),
        _ if has_no_agent => Some(t!("verdict-get-agent")),
        Standing::Configured => Some(t!("verdict-prove", command = prove)),
        _ => (failures > 0).then(|| t!("verdict-explain")),
    });
    let style = match standing {
        Standing::Proven if warnings == 0 && bare.names.is_empty() => Style::new().green(),
        Standing::Proven | Standing::Configured => Style::new().yellow(),
        Standing::Unprotected => Style::new().red(),
    };
    let line = output.paint(style.bold(), &output.safe(&sentences.join(" ")));
    output.raw(&format!("\n{line}"));
    findings::all_well(&found, strict) && !found.iter().any(doctor::is_inconclusive)
}
