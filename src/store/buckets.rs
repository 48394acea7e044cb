//! Everything under `state/`, with how much of it is kept. Two modules can thus not choose one name.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumIter)]
pub enum Bucket {
    /// Each workspace's setup as the audit last saw it. What is added after one expired would be
    /// taken for given.
    Baselines,
    BaselinesLock,
    /// The calls that the built-in audit needs, by session.
    AuditNotes,
    AuditQueue,
    AuditSchedule,
    AuditLock,
    /// Work whose report could not be written.
    Unreported,
    /// Which run of the daily audit was collected last.
    DailyAudit,
    AuditorSettings,
    /// What the gate remembers of files and variables.
    GateMemory,
    /// The last good copy of each `.iris.toml`.
    ProjectFiles,
    /// The chat and sender of each conversation in a messenger.
    Owners,
    /// What has been said, so that it is said once.
    AlreadyShown,
    /// What a conversation is still to hear.
    PendingNotices,
    /// When each hook last fired.
    Fired,
    /// When a hook last ran in each session.
    LastCall,
    Faults,
    Proofs,
    /// When old state was last removed.
    Tidied,
}

/// `None` where a bucket is one file, or is bounded by the module that writes it.
#[derive(Clone, Copy)]
pub struct Retention {
    pub files: Option<usize>,
    pub age: Option<Duration>,
}

impl Bucket {
    /// The name, the most files, and the days for which one is kept.
    const fn row(self) -> (&'static str, Option<usize>, Option<u64>) {
        match self {
            Bucket::Baselines => ("seen", None, None),
            Bucket::BaselinesLock => ("seen.lock", None, None),
            Bucket::AuditNotes => ("notes", Some(500), Some(30)),
            Bucket::AuditQueue => ("queue", None, None),
            Bucket::AuditSchedule => ("audit.json", None, None),
            Bucket::AuditLock => ("audit.lock", None, None),
            Bucket::Unreported => ("unreported", Some(20), None),
            Bucket::DailyAudit => ("daily.json", None, None),
            Bucket::AuditorSettings => ("auditor.json", None, None),
            Bucket::GateMemory => ("memory", None, None),
            Bucket::ProjectFiles => ("projects", Some(200), None),
            Bucket::Owners => ("owners", Some(2_000), Some(30)),
            Bucket::AlreadyShown => ("told", Some(1_000), Some(30)),
            Bucket::PendingNotices => ("untold", Some(200), None),
            Bucket::Fired => ("fired", None, Some(365)),
            Bucket::LastCall => ("last-call", None, Some(1)),
            Bucket::Faults => ("faults", None, None),
            Bucket::Proofs => ("proofs", None, None),
            Bucket::Tidied => ("tidied", None, None),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.row().0
    }

    pub fn retention(self) -> Retention {
        let (_, files, days) = self.row();
        Retention {
            files,
            age: days.map(|days| Duration::from_secs(days * 86_400)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn no_two_share_a_name() {
        let names = BTreeSet::from_iter(Bucket::iter().map(Bucket::name));
        assert_eq!(names.len(), Bucket::iter().count());
    }
}
