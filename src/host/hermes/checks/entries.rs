//! Each of our hooks is registered, once, for the tools that it must see.

use super::{Subject, events};
use crate::finding::{Finding, Status};
use crate::host::hermes::entries::{Entry, GATE, Hook, RECORD};
use crate::host::hermes::profile;
use crate::host::hermes::tools::TOOLS;
use crate::host::survey::{DUPLICATE, ENTRIES, MANAGED, MATCHER};
use crate::i18n::notice;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let problems = subject.hooks().into_iter().filter_map(|(hook, entry)| {
        let problem = entry.map_or_else(|| missing(subject, hook), |entry| faulty(subject, hook, entry));
        problem.map(|finding| finding.about(hook.event))
    });
    ENTRIES.ok_unless(subject.name(), problems)
}

fn missing(subject: &Subject, hook: &Hook) -> Option<Finding> {
    let (site, overlay_path) = (subject.name(), profile::overlay_path());
    if let Some(overlay) = profile::read_config(&overlay_path)
        .ok()
        .filter(|overlay| overlay.keys(&["hooks"]).iter().any(|event| event == hook.event))
    {
        let line = overlay.line(&["hooks", hook.event]);
        return Some(
            MANAGED
                .fail(site, notice!("managed-overlay", path = overlay_path.display(), line = line, event = hook.event)),
        );
    }
    let misspelt = subject.entries.iter().any(|entry| entry.hook() == Some(hook) && !events::is_known(&entry.event));
    // A setup made by hand has no tool log, and may be just a gate.
    let status = if subject.is_installed() || *hook == GATE { Status::Fail } else { Status::Warn };
    let notice = notice!(
        "entry-missing",
        event = hook.event,
        path = subject.profile.config_path().display(),
        command = subject.fix_command()
    );
    (!misspelt && (subject.is_installed() || *hook != RECORD)).then(|| ENTRIES.finding(status, site, notice))
}

fn faulty(subject: &Subject, hook: &Hook, entry: &Entry) -> Option<Finding> {
    let (site, place, command) = (subject.name(), || subject.place_of(entry), || subject.fix_command());
    let missed: Vec<_> = TOOLS.samples().filter(|tool| *hook == GATE && !entry.fires_for(tool)).collect();
    if let Some(first) = missed.first() {
        let notice = notice!(
            "matcher-misses",
            matcher = entry.value["matcher"],
            tools = missed.join(", "),
            place = place(),
            command = command()
        );
        return Some(MATCHER.finding(if *first == TOOLS.shell() { Status::Fail } else { Status::Warn }, site, notice));
    }
    let copies = subject.entries.iter().filter(|other| other.is(hook)).count();
    if copies > 1 {
        return Some(
            DUPLICATE.warn(site, notice!("entry-duplicate", count = copies, place = place(), command = command())),
        );
    }
    let wanted = hook.entry(&subject.hermes.root, subject.role, subject.policy);
    let differs = subject.is_installed() && !entry.equals(&wanted) && super::paths::fault(entry).is_none();
    differs.then(|| ENTRIES.warn(site, notice!("entry-differs", place = place(), command = command())))
}
