//! Settings that turn hooks off, from any scope.

use std::path::PathBuf;

use super::{Subject, loaded};
use crate::finding::{Check, Finding, Repair};
use crate::host::claude::Claude;
use crate::i18n::notice;
use crate::text;

pub const DISABLED: Check = Check::new("hooks-disabled", Repair::Manual);
pub const MANAGED_ONLY: Check = Check::new("managed-only", Repair::Manual);
const SWITCHES: [&[&str]; 3] =
    [&["disableAllHooks"], &["env", "CLAUDE_CODE_SIMPLE"], &["env", "CLAUDE_CODE_SAFE_MODE"]];

/// The strongest file that has this setting, and the line, if it switches it on.
fn switched_on(claude: &Claude, site: &str, key: &[&str], only_managed: bool) -> Option<(PathBuf, usize)> {
    let (path, _, settings) = loaded(claude, site)
        .into_iter()
        .rfind(|(_, managed, settings)| (*managed || !only_managed) && !settings.get(key).is_null())?;
    let value = settings.get(key).to_string().to_ascii_lowercase();
    text::listed("1 true yes on", value.trim_matches('"')).then(|| (path, settings.line(key)))
}

/// Only managed settings can turn managed hooks off.
pub fn disabling_setting(claude: &Claude, site: &str) -> Option<(String, (PathBuf, usize))> {
    SWITCHES.iter().find_map(|key| Some((key.join("."), switched_on(claude, site, key, site == "managed")?)))
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let site = subject.site;
    let disabled = disabling_setting(subject.claude, site).map(|(key, (path, line))| {
        DISABLED.fail(site, notice!("hooks-disabled", key = key, path = path.display(), line = line))
    });
    let managed_only =
        switched_on(subject.claude, site, &["allowManagedHooksOnly"], true).filter(|_| site != "managed");
    let managed_only = managed_only
        .map(|(path, line)| MANAGED_ONLY.fail(site, notice!("managed-only", path = path.display(), line = line)));
    DISABLED.ok_unless(site, disabled.into_iter().chain(managed_only))
}
