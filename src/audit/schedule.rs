//! When the model audit may run: one at a time, once a cooldown, and sooner after a failure.

use std::fs::File;
use std::io;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::policy;
use crate::store::Store;
use crate::sys::fs;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// When the last audit started or, if it failed, when it did.
    pub last: Option<Timestamp>,
    /// The site and session being audited. Left behind by a worker that was killed.
    pub running: Option<(String, String)>,
    /// Why the last audit failed.
    pub failure: Option<String>,
    pub failures_in_a_row: u32,
    /// The conversations that have been told of that failure.
    pub told: Vec<String>,
}

impl Schedule {
    pub fn load(store: &Store) -> Schedule {
        let stored = std::fs::read(store.state().join("audit.json")).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    pub fn save(&self, store: &Store) -> io::Result<()> {
        fs::write_private(&store.state().join("audit.json"), serde_json::to_vec(self)?)
    }

    /// The time from which the next audit may start. The back-off doubles, up to the cooldown.
    pub fn opens(&self, policy: &policy::Audit) -> Timestamp {
        let wait = match self.failures_in_a_row {
            0 => policy.cooldown,
            failures => (policy.retry * (1 << (failures - 1).min(10))).min(policy.cooldown.max(policy.retry)),
        };
        self.last.and_then(|last| last.checked_add(wait).ok()).unwrap_or(Timestamp::MIN)
    }
}

/// The right to run a model audit, which ends with the process that holds it.
pub fn take_turn(store: &Store, patience: Duration) -> Option<File> {
    fs::lock_path(&store.state().join("audit.lock"), patience).ok()
}
