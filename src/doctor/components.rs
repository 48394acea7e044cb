//! Other people's hooks, plugins, MCP servers and skills with scripts, and what each would run.

use super::examination::Examination;
use crate::audit::Auditing;
use crate::finding::{Check, Finding, Repair, Status};
use crate::i18n::notice;

pub const COMPONENTS: Check = Check::new("components", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let Examination { host, policy, .. } = examination;
    let workspaces = match host.workspaces(&examination.site_names()) {
        Ok(workspaces) => workspaces,
        Err(error) => return vec![COMPONENTS.unknown(error)],
    };
    let auditing = Auditing {
        host: *host,
        policy,
    };
    let listing = |workspace| {
        let (lines, is_any_stopped) = auditing.components(workspace);
        let finding = match is_any_stopped {
            true => COMPONENTS.warn(notice!("components-stopped", count = lines.len())),
            false => COMPONENTS.finding(
                Status::Ok,
                notice!("components-listed", count = lines.len()),
            ),
        };
        (!lines.is_empty()).then(|| finding.about(&workspace.0).with_evidence(lines))
    };
    workspaces.iter().filter_map(listing).collect()
}
