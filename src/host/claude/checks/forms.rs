//! Our entries, and the harm in each form that is not the one we write.

use serde_json::Value;

use crate::finding::{Finding, Status};
use crate::host::claude::entries::{self, Form};
use crate::host::registered::Registered;
use crate::host::spec::HookSpec;
use crate::host::survey::ENTRIES;
use crate::i18n::notice;

/// `best` is the form that the host understands.
pub fn check(registered: &Registered, wanted: &[(&HookSpec, Value)], best: Form) -> Vec<Finding> {
    let mut harms = Vec::from_iter(needs_args(registered));
    if best == Form::Exec {
        harms.extend(
            wanted
                .iter()
                .filter_map(|(hook, _)| fails_open(registered, hook)),
        );
    }
    let mut findings = registered.check(wanted);
    if !harms.is_empty() {
        // That an entry differs is no news beside the harm, and one repair mends both.
        findings.retain(|finding| !finding.is_of(&ENTRIES) || finding.status == Status::Fail);
    }
    findings.extend(harms);
    findings
}

fn needs_args(registered: &Registered) -> Option<Finding> {
    let entry = registered
        .entries
        .iter()
        .find(|entry| entry.is_ours() && entries::has_args(&entry.value))?;
    Some(ENTRIES.warn(notice!(
        "entry-needs-args",
        place = registered.place_of(entry),
        command = registered.fix
    )))
}

fn fails_open(registered: &Registered, hook: &HookSpec) -> Option<Finding> {
    let entry = registered.entry_of(hook)?;
    if !hook.is_gate() || entry.value["onFailure"] == "block" {
        return None;
    }
    let notice = notice!(
        "entry-fails-open",
        place = registered.place_of(entry),
        command = registered.fix
    );
    Some(ENTRIES.fail(notice).about(hook.event))
}
