//! The plugin is in place, or this Hermes can do without.

use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::examined::Examined;
use crate::host::hermes::profile;
use crate::i18n::notice;
use crate::journal::lost_jobs;
use crate::receipt::Role;
use crate::site::Workspace;

pub const PLUGIN: Check = Check::new("plugin", Repair::Safe);
pub const PLUGIN_JOBS: Check = Check::new("plugin-jobs", Repair::Manual);
pub const SURFACES: Check = Check::new("surfaces", Repair::Manual);

/// The version after the newest that is known to skip shell hooks in the TUI.
const TUI_HOOKS_SINCE: &[u32] = &[0, 20, 6];

pub fn check(examined: &Examined) -> Vec<Finding> {
    let (policy, receipt) = (examined.request.policy, examined.request.receipt);
    let directory = examined.profile.plugin_directory();
    let plugins = |list| examined.registered.config.items(&["plugins", list]);
    let listed_in = |list| plugins(list).contains(&profile::PLUGIN.into());
    let has_files = ["__init__.py", "plugin.yaml"]
        .iter()
        .all(|name| directory.join(name).is_file());
    let is_active = has_files && listed_in("enabled") && !listed_in("disabled");
    let code = directory.join("__init__.py");
    let was_installed = receipt.written(examined.hermes.root(), &code).is_some();
    if is_active {
        return [PLUGIN.ok()]
            .into_iter()
            .chain(lost_jobs(examined))
            .collect();
    }
    if policy.setup.plugin && was_installed {
        let command = &examined.registered.fix;
        return vec![PLUGIN.fail(notice!("plugin-inactive", path = directory, command))];
    }
    // We never open the auditor in the TUI, and without consent nothing runs anywhere.
    let has_gate = examined.gate().is_some_and(|it| examined.has_consent(it));
    let version = &examined.request.presence.version;
    if examined.role() != Role::Protected || !has_gate || version.is_at_least(TUI_HOOKS_SINCE) {
        return Vec::new();
    }
    let name = &examined.profile.name;
    let command = examined.command_line(&format!("install -p {name} --plugin --accept-hooks"));
    vec![SURFACES.warn(notice!("surfaces-no-plugin", command))]
}

/// What the plugin could not do when it last ran.
fn lost_jobs(examined: &Examined) -> Vec<Finding> {
    let profile = Workspace(examined.profile.name.clone());
    match lost_jobs::of(&examined.hermes.installation.store, &profile) {
        Ok(jobs) => Vec::from_iter(
            jobs.iter()
                .map(|job| PLUGIN_JOBS.warn(notice!("plugin-job-lost", job)).about(job)),
        ),
        Err(error) => vec![PLUGIN_JOBS.unknown(error)],
    }
}
