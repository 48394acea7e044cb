//! The plugin is in place, and this Hermes has what it needs.

use super::Subject;
use crate::finding::{Check, Finding, Repair};
use crate::host::Host;
use crate::host::hermes::wanted;
use crate::i18n::notice;
use crate::receipt::Role;
use crate::text::version_numbers;

pub const PLUGIN: Check = Check::new("plugin", Repair::Safe);
pub const SURFACES: Check = Check::new("surfaces", Repair::Manual);

/// The oldest version known to have request middleware, and the newest known to skip shell hooks in the TUI.
const MIDDLEWARE_SINCE: [u32; 2] = [0, 19];
const TUI_WITHOUT_HOOKS_UNTIL: [u32; 3] = [0, 20, 5];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, directory) = (subject.name(), subject.profile.plugin_directory());
    let listed_in = |list| subject.config.items(&["plugins", list]).iter().any(|name| name == wanted::PLUGIN);
    let has_files = ["__init__.py", "plugin.yaml"].iter().all(|name| directory.join(name).is_file());
    let active = has_files && listed_in("enabled") && !listed_in("disabled");
    if !active
        && subject.policy.setup.plugin
        && subject.receipt.written(&subject.hermes.root, &directory.join("__init__.py")).is_some()
    {
        return vec![
            PLUGIN.fail(site, notice!("plugin-inactive", path = directory.display(), command = subject.fix_command())),
        ];
    }
    let version = subject.version.map(version_numbers);
    let problem = match subject.version {
        // The auditor is never opened in the TUI by us; without consent nothing runs anywhere.
        _ if subject.role == Role::Auditor
            || subject.gate().is_none_or(|gate| !super::consent::is_in_force(subject, gate)) =>
        {
            None
        }
        _ if !active && version.as_ref().is_none_or(|version| version[..] <= TUI_WITHOUT_HOOKS_UNTIL[..]) => {
            Some(notice!(
                "surfaces-no-plugin",
                command = format!("iris-setup install -p {site} --plugin --accept-hooks{}", subject.hermes.flags())
            ))
        }
        Some(name)
            if active
                && subject.policy.guards.prompts
                && version.is_some_and(|version| version[..] < MIDDLEWARE_SINCE[..]) =>
        {
            Some(notice!("surfaces-no-middleware", version = name))
        }
        _ => None,
    };
    active.then(|| PLUGIN.ok(site)).into_iter().chain(problem.map(|notice| SURFACES.warn(site, notice))).collect()
}
