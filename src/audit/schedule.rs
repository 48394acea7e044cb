//! When the model audit may run: one at a time, once a cooldown, and sooner after a failure.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{AtPath, Result};
use crate::policy;
use crate::site::Workspace;
use crate::store::{Bucket, Store};
use crate::sys::{clock, fs};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    /// When the last audit started or, if it failed, when it did.
    pub last: Option<Timestamp>,
    /// The workspace and session being audited. Left behind by a worker that was killed.
    pub running: Option<(Workspace, String)>,
    /// Why the last audit failed.
    pub failure: Option<String>,
    pub failures_in_a_row: u32,
    /// The conversations that have been told of that failure.
    pub told: Vec<String>,
    /// The checks that the last audit was refused, on one line.
    pub refused: Option<String>,
}

impl Schedule {
    pub fn path(store: &Store) -> PathBuf {
        store.bucket(Bucket::AuditSchedule)
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        fs::write_json(&Schedule::path(store), self)
    }

    /// The time from which the next audit may start. The back-off doubles, up to the cooldown.
    pub fn opens(&self, policy: &policy::Audit) -> Timestamp {
        let wait = match self.failures_in_a_row {
            0 => policy.cooldown,
            failures => (policy.retry * (1 << (failures - 1).min(10)))
                .min(policy.cooldown.max(policy.retry)),
        };
        // A clock that has been put back must not hold off every audit.
        self.last
            .filter(|last| *last <= clock::now())
            .and_then(|last| last.checked_add(wait).ok())
            .unwrap_or(Timestamp::MIN)
    }
}

/// The right to run a model audit, which ends with the process that holds it. `None` if it is
/// taken.
pub fn take_turn(store: &Store, patience: Duration) -> Result<Option<File>> {
    let path = store.bucket(Bucket::AuditLock);
    match fs::lock_path(&path, patience) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
        locked => locked.map(Some).at(&path),
    }
}
