//! Hermes runs only the hooks that this very profile has approved.

use super::{Subject, paths};
use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::consent;
use crate::host::hermes::entries::Entry;
use crate::host::hermes::profile::is_on;
use crate::i18n::notice;

pub const CONSENT: Check = Check::new("consent", Repair::WithConsent);

/// Whether Hermes would run it without asking.
pub fn is_in_force(subject: &Subject, entry: &Entry) -> bool {
    is_on(subject.config.get(&["hooks_auto_accept"]))
        || consent::is_given(&subject.profile, &entry.event, &entry.command)
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, path) = (subject.name(), consent::path(&subject.profile));
    let command = || format!("{} --accept-hooks", subject.fix_command());
    if consent::load(&subject.profile).is_none() {
        return vec![CONSENT.fail(site, notice!("consent-corrupt", path = path.display(), command = command()))];
    }
    // An entry with a bad path has to be rewritten first, and that is its finding.
    let registered =
        subject.hooks().into_iter().filter_map(|(_, entry)| entry).filter(|entry| paths::fault(entry).is_none());
    let events: Vec<_> =
        registered.filter(|entry| !is_in_force(subject, entry)).map(|entry| entry.event.as_str()).collect();
    let is_clone = !subject.is_installed() && !subject.receipt.sites.is_empty() && !path.exists();
    let id = if is_clone { "consent-cloned" } else { "consent-missing" };
    let problem = (!events.is_empty())
        .then(|| CONSENT.fail(site, notice!(id, path = path.display(), command = command())).about(&events.join(", ")));
    CONSENT.ok_unless(site, problem)
}
