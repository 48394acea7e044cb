//! Wanted and observed state give a plan, and a transaction applies it.

pub mod backup;
mod converge;
pub mod diff;
mod plan;
mod remove;
mod transaction;

use std::fs::File;
use std::time::Duration;

pub use converge::{Goal, converge};
pub use plan::Plan;
pub use remove::remove;

use crate::error::{AtPath, ErrorKind, Result};
use crate::host::Host;
use crate::sys::fs;

const ATTEMPTS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(120);

/// Plans and applies with no other installer at work, and plans again if the host saves a file meanwhile.
/// `progress` hears of each step done, and of how many there are. Returns the plan that was applied.
pub fn apply(host: &dyn Host, make_plan: &dyn Fn() -> Result<Plan>, progress: &dyn Fn(usize, usize)) -> Result<Plan> {
    let root = host.root();
    let root_is_new = !root.exists();
    if root_is_new {
        // The lock is on the directory itself, so that it leaves no file behind.
        transaction::create_directories(root, host.store().installed != host.store().data).at(root)?;
    }
    let _lock = File::open(root).and_then(|directory| fs::lock(directory, PATIENCE)).at(root)?;
    let attempt =
        || make_plan().and_then(|mut plan| transaction::apply(host.store(), &mut plan, progress).map(|()| plan));
    let mut outcome = attempt();
    for _ in 1..ATTEMPTS {
        if outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Stale) {
            outcome = attempt();
        }
    }
    if root_is_new {
        // Succeeds only if nothing was put in it.
        let _ = std::fs::remove_dir(root);
    }
    outcome
}
