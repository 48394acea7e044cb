//! One policy for several hosts. Each keeps a copy, so that removing one host never takes another's
//! policy with it.

use std::path::PathBuf;

use super::args::Hosts;
use crate::error::Result;
use crate::host::Host;
use crate::i18n::t;
use crate::install::Goal;
use crate::policy::{Policy, drift, edit, is_blank};
use crate::sys::fs;
use crate::text;

/// Where on its host an installation is.
const PLACEMENT: [&str; 9] = [
    "setup.host",
    "setup.scope",
    "setup.profiles",
    "setup.all_profiles",
    "setup.except_profiles",
    "setup.former_auditors",
    "setup.auditor",
    "setup.local_auditor",
    "setup.model_from",
];
/// Chosen for one host, unless a file that the person gives says so for all.
const EXTRAS: [&str; 4] = [
    "setup.plugin",
    "setup.lock_shell_input",
    "audit.daily",
    "guards.instructions_file",
];

/// The first policy that any of the hosts has: its path and its text.
pub fn leading(hosts: &[Box<dyn Host>]) -> Result<Option<(PathBuf, String)>> {
    for host in hosts {
        let path = host.store().policy();
        if let Some(text) = fs::read_text(&path)?.filter(|text| !is_blank(text)) {
            Policy::parse(&text, &path)?;
            return Ok(Some((path, text)));
        }
    }
    Ok(None)
}

/// Gives a host the policy in the goal or, if it has none yet, the `leading` one. Returns a warning
/// if it keeps one that differs.
pub fn share(
    goal: &mut Goal,
    host: &dyn Host,
    leading: Option<&(PathBuf, String)>,
) -> Result<Option<String>> {
    let path = host.store().policy();
    let own = fs::read_text(&path)?;
    let own_text = own.as_deref().unwrap_or_default();
    if let Some(given) = &goal.replayed {
        let written_for = Policy::parse(given, &path)?.setup.host;
        if written_for.is_some_and(|id| id != Hosts::ALL && id != host.spec().id) {
            goal.replayed = Some(edit::taking_from(given, own_text, &PLACEMENT));
        }
        return Ok(None);
    }
    let Some((first, source)) = leading else {
        return Ok(None);
    };
    let shared = edit::taking_from(source, own_text, &[&PLACEMENT[..], &EXTRAS].concat());
    if own.is_none() {
        goal.replayed = Some(shared);
        goal.notes
            .push(t!("note-policy-copied", path = first.display()));
        return Ok(None);
    }
    let keys = drift::keys(
        &Policy::parse(&shared, first)?,
        &Policy::parse(own_text, &path)?,
    );
    let newer = if fs::modified(&path) > fs::modified(first) {
        &path
    } else {
        first
    };
    Ok((!keys.is_empty()).then(|| {
        t!(
            "note-policies-differ",
            path = path.display(),
            first = first.display(),
            keys = keys.join(", "),
            quoted = text::shell_path(newer)
        )
    }))
}
