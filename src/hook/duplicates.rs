//! An event that reaches two of our installations is handled by the first. The second steps back
//! only on evidence that the first is running, so a doubt means judging twice.

use crate::host::{Caller, DuplicateEvent, Host, HostOptions, registry};
use crate::journal::last_call;

/// Notes that an original has been handled, and says whether this is a copy of one.
pub fn is_repeat(host: &dyn Host, caller: &Caller) -> bool {
    let installation = host.installation();
    match &caller.duplicate {
        _ if caller.probe => false,
        Some(DuplicateEvent::Original(session)) if !installation.is_in_live_test() => {
            last_call::note(host.store(), session);
            false
        }
        Some(DuplicateEvent::Copy {
            host: id,
            session,
            time,
        }) => {
            let located = registry::find(id)
                .and_then(|first| (first.locate)(&installation.env, &HostOptions::default()).ok());
            // In a live test, our hooks must not vouch for the first's.
            located.into_iter().flatten().any(|first| {
                first.host.installation().is_in_live_test()
                    || last_call::last(first.host.store(), session) >= Some(*time)
            })
        }
        _ => false,
    }
}
