//! What a conversation says when protection has lapsed at any site, or a hook has been failing.

use super::faults::FAULT;
use crate::finding::{Finding, Repair};
use crate::host::Host;
use crate::i18n::t;
use crate::text;

pub struct Lapse {
    /// The same for as long as the same things are wrong.
    pub identity: String,
    /// One problem, and the way to mend it.
    pub message: String,
}

impl Lapse {
    pub fn among(host: &dyn Host, mut findings: Vec<Finding>) -> Option<Lapse> {
        findings.retain(|finding| {
            finding.failed() || (finding.is_of(&FAULT) && finding.status.is_problem())
        });
        // Until an obstacle is out of the way, `doctor --fix` mends nothing there.
        let gravest = findings
            .iter()
            .min_by_key(|finding| (finding.status, finding.repair != Repair::First))?;
        let problem = match gravest.subject().as_str() {
            "" => gravest.notice.message(),
            subject => format!("[{subject}] {}", gravest.notice.message()),
        };
        let remedy = remedy(host, gravest, &findings);
        let identity = findings
            .iter()
            .map(|finding| format!("{} {}\n", finding.id, finding.subject()));
        Some(Lapse {
            identity: identity.collect(),
            message: text::printable(&t!("drift", problem, remedy)),
        })
    }
}

/// The gravest finding's remedy. If that is `doctor --fix`, it gets the options that let one
/// run mend all that it can.
fn remedy(host: &dyn Host, gravest: &Finding, all: &[Finding]) -> String {
    let installation = host.installation();
    if !gravest.repair.is_automatic() {
        let own = gravest.notice.remedy();
        return own.unwrap_or_else(|| installation.command_line("doctor"));
    }
    // Entries that are written anew need consent too.
    let needs_consent = |finding: &Finding| finding.site.is_some();
    if installation.spec.takes("--accept-hooks") && all.iter().any(needs_consent) {
        installation.command_line("doctor --fix --accept-hooks")
    } else {
        installation.command_line("doctor --fix")
    }
}
