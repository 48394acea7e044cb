//! `audit`: everything that the built-in audit can see now, whether or not a conversation has heard of it.

use crate::audit::queue::Work;
use crate::audit::{Auditing, builtin};
use crate::cli::args::{Audit, Common};
use crate::cli::output::Output;
use crate::cli::{AllWell, findings, targets};
use crate::finding::{Check, Finding, Repair, Status};
use crate::i18n::{notice, t};
use crate::journal;
use crate::policy::{HostKind, Policy};
use crate::sys::clock;

pub fn run(common: &Common, options: &Audit, output: &mut Output) -> AllWell {
    let mut all = Vec::new();
    for target in targets::present(common)? {
        let host = &*target.host;
        let policy = Policy::load(&host.store().policy())?;
        let auditing = Auditing { host, policy: &policy };
        let mut sites = if target.sites.is_empty() { host.sites_with_hooks(&policy) } else { target.sites.clone() };
        // On Claude Code work belongs to a project, whichever scope has the hooks.
        if sites.is_empty() || host.kind() == HostKind::Claude {
            sites = vec![host.current_site()];
        }
        let entries = journal::read(host.store(), |entry| clock::since(entry.time) <= options.since);
        for site in &sites {
            let own: Vec<_> = entries.iter().filter(|entry| entry.profile == *site).cloned().collect();
            let concerns = [builtin::concerns_in(&own), auditing.setup_concerns(site)].concat().into_iter();
            let mut found: Vec<_> = concerns
                .map(|concern| {
                    Check::new(concern.id, Repair::Manual).warn(site, notice!("verbatim", text = concern.message))
                })
                .collect();
            found.extend(options.model.then(|| ask_model(&auditing, site)));
            output.heading(site);
            if found.is_empty() {
                output.line(&format!("  {}", t!("audit-clean")));
            }
            for finding in &found {
                findings::show_one(output, finding);
                output.record(host.kind().name(), finding);
            }
            all.extend(found);
        }
    }
    Ok(all.iter().all(|finding| finding.status > if options.strict { Status::Warn } else { Status::Fail }))
}

fn ask_model(auditing: &Auditing, site: &str) -> Finding {
    let check = Check::new("model-audit", Repair::Manual);
    match auditing.ask_model_now(&Work::whole(site, "")) {
        Ok(None) => check.finding(Status::Ok, site, notice!("audit-clean")),
        Ok(Some(report)) => check.warn(site, notice!("verbatim", text = report.text)),
        Err(cause) => check.fail(site, notice!("audit-model-failed", cause = cause)),
    }
}
