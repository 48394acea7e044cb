//! The plugin is in place, or this Hermes can do without.

use crate::finding::{Check, Finding, Repair};
use crate::host::config::wanted::Request;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::profile;
use crate::i18n::{Notice, notice};
use crate::receipt::Role;

pub const PLUGIN: Check = Check::new("plugin", Repair::Safe);
pub const SURFACES: Check = Check::new("surfaces", Repair::Manual);

/// The version after the newest that is known to skip shell hooks in the TUI.
const TUI_HOOKS_SINCE: &[u32] = &[0, 20, 6];

pub fn check(examined: &Examined) -> Vec<Finding> {
    let Request {
        policy, receipt, ..
    } = examined.request;
    let directory = examined.profile.plugin_directory();
    let listed_in = |list| {
        examined
            .registered
            .config
            .items(&["plugins", list])
            .contains(&profile::PLUGIN.into())
    };
    let has_files = ["__init__.py", "plugin.yaml"]
        .iter()
        .all(|name| directory.join(name).is_file());
    let is_active = has_files && listed_in("enabled") && !listed_in("disabled");
    let was_installed = receipt
        .written(examined.hermes.root(), &directory.join("__init__.py"))
        .is_some();
    let mut findings = Vec::new();
    if is_active {
        findings.push(PLUGIN.ok());
    } else if policy.setup.plugin && was_installed {
        let command = &examined.registered.fix;
        return vec![PLUGIN.fail(notice!("plugin-inactive", path = directory, command))];
    }
    // We never open the auditor in the TUI, and without consent nothing runs anywhere.
    if examined.role() == Role::Protected
        && examined
            .gate()
            .is_some_and(|gate| examined.has_consent(gate))
    {
        findings.extend(gap(examined, is_active).map(|notice| SURFACES.warn(notice)));
    }
    findings
}

fn gap(examined: &Examined, has_plugin: bool) -> Option<Notice> {
    let version = &examined.request.presence.version;
    if !has_plugin && !version.is_at_least(TUI_HOOKS_SINCE) {
        let command = examined.command_line(&format!(
            "install -p {} --plugin --accept-hooks",
            examined.profile.name
        ));
        return Some(notice!("surfaces-no-plugin", command));
    }
    None
}
