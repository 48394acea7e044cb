//! Hermes runs only the hooks that this very profile has approved.

use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::consent::{self, Allowlist};
use crate::host::hermes::examined::{Examined, PathFlaw};
use crate::i18n::notice;

pub const CONSENT: Check = Check::new("consent", Repair::WithConsent);

pub fn check(examined: &Examined) -> Vec<Finding> {
    let path = consent::path(&examined.profile);
    let command = format!("{} --accept-hooks", examined.registered.fix);
    let failure = |id: &str| CONSENT.fail(notice!(id, path, command));
    match &examined.allowlist {
        // What we cannot read, Hermes cannot either.
        Err(error) => return vec![CONSENT.fail(error.notice.clone()).manual()],
        Ok(Allowlist::Corrupt) => return vec![failure("consent-corrupt")],
        Ok(Allowlist::Read(_)) => {}
    }
    // An entry with a bad path has to be rewritten first, and that is its finding.
    let lacking = examined
        .present()
        .filter(|(_, entry)| PathFlaw::of(entry).is_none() && !examined.has_consent(entry));
    let events: Vec<_> = lacking.map(|(hook, _)| hook.event).collect();
    if events.is_empty() {
        return vec![CONSENT.ok()];
    }
    let is_clone =
        !examined.is_installed() && !examined.request.receipt.sites.is_empty() && !path.exists();
    let finding = match is_clone {
        true => failure("consent-cloned"),
        false => failure("consent-missing"),
    };
    vec![finding.about(&events.join(", "))]
}
