//! Settings that turn hooks off, from any scope.

use std::path::Path;

use super::session::Session;
use crate::finding::{Check, Finding, Repair};
use crate::host::registrar::is_on;
use crate::i18n::{Notice, notice};

pub const DISABLED: Check = Check::new("hooks-disabled", Repair::Manual);
pub const MANAGED_ONLY: Check = Check::new("managed-only", Repair::Manual);
const SWITCHES: [&[&str]; 3] = [
    &["disableAllHooks"],
    &["env", "CLAUDE_CODE_SIMPLE"],
    &["env", "CLAUDE_CODE_SAFE_MODE"],
];

/// The strongest file that has this setting, and the line, if it switches it on.
fn switched_on<'a>(
    session: &'a Session,
    key: &[&str],
    only_managed: bool,
) -> Option<(&'a Path, usize)> {
    let mut counting = session
        .loaded
        .iter()
        .filter(|(layer, _)| layer.is_managed || !only_managed);
    let (layer, settings) = counting.rfind(|(_, settings)| !settings.get(key).is_null())?;
    is_on(settings.get(key)).then(|| (layer.path.as_path(), settings.line(key)))
}

/// Only managed settings can turn managed hooks off.
pub fn disabling_setting(session: &Session) -> Option<Notice> {
    SWITCHES.iter().find_map(|key| {
        let (path, line) = switched_on(session, key, session.is_for_managed_hooks())?;
        Some(notice!(
            "hooks-disabled",
            key = key.join("."),
            path = path.display(),
            line = line
        ))
    })
}

pub fn check(session: &Session) -> Vec<Finding> {
    let mut problems =
        Vec::from_iter(disabling_setting(session).map(|notice| DISABLED.fail(notice)));
    if !session.is_for_managed_hooks()
        && let Some((path, line)) = switched_on(session, &["allowManagedHooksOnly"], true)
    {
        problems.push(MANAGED_ONLY.fail(notice!(
            "managed-only",
            path = path.display(),
            line = line
        )));
    }
    DISABLED.ok_unless(problems)
}
