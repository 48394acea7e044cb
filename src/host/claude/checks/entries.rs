//! Each of our hooks is registered, once, by absolute path, for the tools that it must see.

use serde_json::Value;

use super::Subject;
use crate::finding::{Finding, Status};
use crate::host::claude::entries::{self, GATE, GATES};
use crate::host::claude::tools::TOOLS;
use crate::host::survey::{DUPLICATE, ENTRIES, EVENT, MATCHER, PATH};
use crate::i18n::notice;

/// Keys with which a hook is not waited for, or sees only some calls.
const WEAKENING: [&str; 3] = ["async", "asyncRewake", "if"];

pub fn check(subject: &Subject) -> Vec<Finding> {
    let groups = entries::groups(subject.claude, subject.policy, subject.version);
    if !entries::all(&subject.settings).iter().any(entries::Entry::is_ours) {
        return vec![missing(subject, "hooks")];
    }
    ENTRIES.ok_unless(
        subject.site,
        groups.iter().filter_map(|(event, group)| Some(problem(subject, event, group)?.about(event))),
    )
}

fn missing(subject: &Subject, event: &str) -> Finding {
    let path = subject.claude.settings_path(subject.site);
    ENTRIES.fail(
        subject.site,
        notice!("entry-missing", event = event, path = path.display(), command = subject.fix_command()),
    )
}

fn problem(subject: &Subject, event: &str, wanted: &Value) -> Option<Finding> {
    let (site, command, registered) = (subject.site, subject.fix_command(), subject.ours(event));
    let Some(entry) = registered.first() else {
        return match entries::all(&subject.settings).iter().find(|entry| entry.hook().as_deref() == Some(event)) {
            Some(stray) => Some(EVENT.fail(
                site,
                notice!("event-misspelt", event = stray.event, meant = event, place = subject.place_of(stray)),
            )),
            // With the version unknown, so is which events it was right to leave out.
            None if subject.version.is_none() && subject.ours(GATE).iter().any(|gate| gate.value["args"].is_null()) => {
                None
            }
            None => Some(missing(subject, event)),
        };
    };
    let (place, program) = (subject.place_of(entry), subject.located(&entry.words()[0]));
    let missed: Vec<_> = TOOLS.samples().filter(|tool| event.contains("ToolUse") && !entry.fires_for(tool)).collect();
    let weakens = |key: &&str| GATES.contains(&event) && !matches!(entry.value[key], Value::Null | Value::Bool(false));
    if !program.starts_with('/') {
        Some(PATH.fail(site, notice!("path-ours", word = program, place = place, command = command)))
    } else if let Some(first) = missed.first() {
        let notice = notice!(
            "matcher-misses",
            matcher = entry.matcher,
            tools = missed.join(", "),
            place = place,
            command = command
        );
        Some(MATCHER.finding(if *first == TOOLS.shell() { Status::Fail } else { Status::Warn }, site, notice))
    } else if let Some(key) = WEAKENING.into_iter().find(weakens) {
        Some(ENTRIES.fail(site, notice!("entry-weakened", key = key, place = place, command = command)))
    } else if registered.len() > 1 {
        Some(
            DUPLICATE
                .warn(site, notice!("entry-duplicate", count = registered.len(), place = place, command = command)),
        )
    } else {
        let comparable = entry.value["args"].is_array() == wanted["hooks"][0]["args"].is_array();
        (comparable && !entry.equals(wanted))
            .then(|| ENTRIES.warn(site, notice!("entry-differs", place = place, command = command)))
    }
}
