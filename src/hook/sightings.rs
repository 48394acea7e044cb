//! An event that reaches two of our installations is handled by the first. The second steps back
//! only on evidence that the first is running, so a doubt means judging twice.

use crate::host::{Caller, Host, HostOptions, Sighting, registry};
use crate::journal::last_call;

/// Notes a first sighting, and says whether this is a second one.
pub fn is_repeat(host: &dyn Host, caller: &Caller) -> bool {
    let installation = host.installation();
    match &caller.sighting {
        _ if caller.probe => false,
        Some(Sighting::First(session)) if !installation.is_rehearsing() => {
            last_call::note(host.store(), session);
            false
        }
        Some(Sighting::Second {
            host: id,
            session,
            time,
        }) => {
            let located = registry::find(id)
                .and_then(|first| (first.locate)(&installation.env, &HostOptions::default()).ok());
            // In a rehearsal, our hooks must not vouch for the first's.
            located.into_iter().flatten().any(|first| {
                first.host.installation().is_rehearsing()
                    || last_call::last(first.host.store(), session) >= Some(*time)
            })
        }
        _ => false,
    }
}
