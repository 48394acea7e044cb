//! Our entries, and the harm in a gate without `onFailure`.

use serde_json::Value;

use crate::finding::{Finding, Status};
use crate::host::registered::Registered;
use crate::host::spec::HookSpec;
use crate::host::survey::ENTRIES;
use crate::i18n::notice;

pub fn check(registered: &Registered, wanted: &[(&HookSpec, Value)]) -> Vec<Finding> {
    let harms = wanted
        .iter()
        .filter_map(|(hook, _)| fails_open(registered, hook));
    let harms = Vec::from_iter(harms);
    let mut findings = registered.check(wanted);
    if !harms.is_empty() {
        // That an entry differs is no news beside the harm, and one repair mends both.
        findings.retain(|finding| !finding.is_of(&ENTRIES) || finding.status == Status::Fail);
    }
    findings.extend(harms);
    findings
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
