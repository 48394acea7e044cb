//! `audit`: all that the built-in audit can see now, whether or not a conversation has heard of it.

use crate::audit::queue::Work;
use crate::audit::{Auditing, builtin};
use crate::cli::args::{AuditOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::{findings, targets};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::Target;
use crate::i18n::{notice, t};
use crate::journal;
use crate::policy::Policy;
use crate::site::Workspace;
use crate::sys::clock;

pub fn run(common: &Common, options: &AuditOptions, output: &mut Output) -> AllWell {
    let mut all_well = true;
    for Target { host, sites } in targets::present(common)? {
        let policy = Policy::load(&host.store().policy())?;
        let auditing = Auditing {
            host: &*host,
            policy: &policy,
        };
        let sites = if sites.is_empty() {
            host.protected_sites(&policy)?
        } else {
            sites
        };
        journal::require_usable(host.store())?;
        let is_meant = targets::is_meant(common, host.store());
        let entries = journal::read(host.store(), |entry| {
            is_meant(entry) && clock::since(entry.time) <= options.since
        })?;
        for workspace in host.workspaces(&sites)? {
            let own: Vec<_> = entries
                .iter()
                .filter(|entry| entry.workspace == workspace)
                .cloned()
                .collect();
            let concerns = builtin::concerns_in(&own)
                .into_iter()
                .chain(auditing.setup_concerns(&workspace));
            let mut found: Vec<_> = concerns
                .map(|concern| Check::new(concern.id, Repair::Manual).warn(concern.notice))
                .collect();
            if options.model {
                found.push(ask_model(&auditing, &workspace));
            }
            all_well &= findings::all_well(&found, options.strict);
            output.heading(&workspace.0);
            if found.is_empty() {
                output.line(&format!("  {}", t!("audit-clean")));
            }
            for finding in found {
                findings::show_one(output, &finding);
                output.record(host.spec().id, &finding.about(&workspace.0));
            }
        }
    }
    Ok(all_well)
}

fn ask_model(auditing: &Auditing, workspace: &Workspace) -> Finding {
    let check = Check::new("model-audit", Repair::Manual);
    match auditing
        .ask_model_now(&Work::whole(workspace, ""))
        .unwrap_or_else(|error| Err(error.to_string()))
    {
        Ok(None) => check.finding(Status::Ok, notice!("audit-clean")),
        Ok(Some(report)) => check.warn(notice!("verbatim", text = report.text)),
        Err(cause) => check.fail(notice!("audit-model-failed", cause = cause)),
    }
}
