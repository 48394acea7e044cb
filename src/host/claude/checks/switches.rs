//! Settings that turn hooks off, from any scope.

use std::path::PathBuf;

use super::{Subject, loaded};
use crate::finding::{Check, Finding, Repair};
use crate::host::claude::Claude;
use crate::i18n::notice;

pub const DISABLED: Check = Check::new("hooks-disabled", Repair::Manual);
pub const MANAGED_ONLY: Check = Check::new("managed-only", Repair::Manual);

/// The strongest file that sets `key`, and the line, if it sets it to true.
fn switched_on(claude: &Claude, site: &str, key: &str, only_managed: bool) -> Option<(PathBuf, usize)> {
    let (path, _, settings) = loaded(claude, site)
        .into_iter()
        .rfind(|(_, managed, settings)| (*managed || !only_managed) && settings.get(&[key]).is_boolean())?;
    (*settings.get(&[key]) == true).then(|| (path, settings.line(&[key])))
}

/// Only managed settings can turn managed hooks off.
pub fn disabling_file(claude: &Claude, site: &str) -> Option<(PathBuf, usize)> {
    switched_on(claude, site, "disableAllHooks", site == "managed")
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let site = subject.site;
    let disabled = disabling_file(subject.claude, site)
        .map(|(path, line)| DISABLED.fail(site, notice!("hooks-disabled", path = path.display(), line = line)));
    let managed_only = switched_on(subject.claude, site, "allowManagedHooksOnly", true).filter(|_| site != "managed");
    let managed_only = managed_only
        .map(|(path, line)| MANAGED_ONLY.fail(site, notice!("managed-only", path = path.display(), line = line)));
    DISABLED.ok_unless(site, disabled.into_iter().chain(managed_only))
}
