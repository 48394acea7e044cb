//! What Hermes adds to the checks on entries: setups made by hand, overlays, and no shell.

use crate::finding::{Finding, Status};
use crate::host::config::registrar::Registration;
use crate::host::config::survey::{ENTRIES, MANAGED, PATH};
use crate::host::hermes::entries::{has_inline_code, needs_shell};
use crate::host::hermes::examined::{Examined, PathFlaw, overlay_of, replaced_list};
use crate::host::hermes::hooks::{self, RECORD};
use crate::host::spec::HookSpec;
use crate::i18n::notice;

pub fn check(examined: &Examined) -> Vec<Finding> {
    let registered = &examined.registered;
    let mut problems = Vec::new();
    let (root, policy) = (examined.hermes.root(), examined.request.policy);
    for (hook, item) in hooks::entries(root, examined.role(), policy) {
        let problem = match examined.entry_for(hook) {
            None => absence(examined, hook),
            Some(entry) if examined.is_installed() && PathFlaw::of(entry).is_none() => {
                registered.flaw(hook, entry, &item)
            }
            Some(entry) => registered.weakness(hook, entry),
        };
        problems.extend(problem.map(|finding| finding.about(hook.event)));
    }
    ENTRIES.ok_unless(problems)
}

fn absence(examined: &Examined, hook: &HookSpec) -> Option<Finding> {
    if let Ok(overlay) = overlay_of(examined.hermes, &examined.profile)
        && let Some(notice) = replaced_list(&overlay, hook.event)
    {
        return Some(MANAGED.fail(notice));
    }
    let is_misspelt = |entry: &Registration| {
        entry.hook.as_deref() == Some(hook.name) && !super::events::is_known(&entry.event)
    };
    // A setup made by hand has no tool log, and may be just a gate.
    if examined.registered.entries.iter().any(is_misspelt)
        || (hook == RECORD.hook && !examined.is_installed())
    {
        return None;
    }
    let status = Status::fail_if(examined.is_installed() || hook.is_gate());
    Some(ENTRIES.finding(status, examined.registered.missing(hook.event)))
}

/// Hermes runs a hook without a shell, from wherever it was started.
pub fn check_paths(examined: &Examined) -> Vec<Finding> {
    let registered = &examined.registered;
    let problem = |entry: &Registration| {
        let PathFlaw { word, runs_anyway } = PathFlaw::of(entry)?;
        let place = registered.place_of(entry);
        let finding = if entry.is_ours() {
            let id = if runs_anyway {
                "path-fragile"
            } else {
                "path-ours"
            };
            PATH.fail(notice!(id, word, place, command = registered.fix))
        } else if needs_shell(&entry.argv) || has_inline_code(&entry.argv) {
            return None;
        } else {
            let is_the_gate = examined.gate().is_some_and(|it| std::ptr::eq(it, entry));
            let notice = notice!("path-foreign", word, place);
            PATH.finding(Status::fail_if(is_the_gate), notice).manual()
        };
        Some(finding.about(&entry.event))
    };
    PATH.ok_unless(registered.entries.iter().filter_map(problem))
}
