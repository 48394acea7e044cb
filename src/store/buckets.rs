//! All that is stored while hooks run, with how much of it is kept.

use std::time::Duration;

/// The size at which the log starts a new file, and the older files that are kept beside it.
pub const LOG_FILE_BYTES: u64 = 5 << 20;
pub const ROTATED_LOGS: usize = 3;
pub const BACKUPS_KEPT: usize = 20;
pub const REPORTS_KEPT: usize = 500;
pub const REPORTS_KEPT_FOR: Duration = days(90);
/// Undelivered reports outlast both of those limits, up to this many.
pub const WAITING_REPORTS_KEPT: usize = 1_000;
/// In the user's home, for all hosts. `[undo]` says how much of it is kept.
pub const UNDO_DIRECTORY: &str = ".iris-undo";

const fn days(count: u64) -> Duration {
    Duration::from_secs(count * 86_400)
}

/// Everything under `state/`. Two modules can thus not choose one name.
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
    /// The policy as it last read without an error.
    LastGoodPolicy,
    /// The last good copy of each `.iris.toml`.
    ProjectFiles,
    /// The chat and sender of each conversation in a messenger.
    Owners,
    /// What has been said, so that it is said once.
    AlreadyShown,
    /// What a conversation is still to hear.
    PendingNotices,
    /// Messages that the Hermes plugin is to send to a chat. It reads them itself.
    Outbox,
    /// For each profile, the plugin's jobs that have not taken hold in its Hermes.
    LostJobs,
    /// Other hosts whose install has failed, and which the next one tries again.
    WaitingHosts,
    /// When each hook last fired.
    Fired,
    /// When a hook last ran in each session.
    LastCall,
    /// What one hook of a session leaves for a later one.
    SessionNotes,
    /// Where each project has its env files.
    EnvFiles,
    /// Calls as the model wrote them, for a host that keeps them with their values put back.
    CallsAsWritten,
    /// The files that each conversation has made, whose loss undo does not announce.
    OwnFiles,
    Faults,
    Proofs,
    /// When old state was last removed.
    Tidied,
}

impl Bucket {
    /// The name, the most files, and the days for which one is kept. A bucket with neither is one
    /// file, or has a file for each hook or site.
    const fn row(self) -> (&'static str, Option<usize>, Option<u64>) {
        match self {
            Bucket::Baselines => ("seen", Some(2_000), None),
            Bucket::BaselinesLock => ("seen.lock", None, None),
            Bucket::AuditNotes => ("notes", Some(500), Some(30)),
            Bucket::AuditQueue => ("queue", Some(500), None),
            Bucket::AuditSchedule => ("audit.json", None, None),
            Bucket::AuditLock => ("audit.lock", None, None),
            Bucket::Unreported => ("unreported", Some(20), None),
            Bucket::DailyAudit => ("daily.json", None, None),
            Bucket::AuditorSettings => ("auditor.json", None, None),
            Bucket::GateMemory => ("memory", None, Some(7)),
            Bucket::LastGoodPolicy => ("last-good.toml", None, None),
            Bucket::ProjectFiles => ("projects", Some(200), None),
            Bucket::Owners => ("owners", Some(2_000), Some(30)),
            Bucket::AlreadyShown => ("told", Some(1_000), Some(30)),
            Bucket::PendingNotices => ("untold", Some(200), None),
            Bucket::Outbox => ("outbox", Some(500), Some(7)),
            Bucket::WaitingHosts => ("waiting-hosts.json", None, None),
            Bucket::LostJobs => ("lost-jobs", None, None),
            Bucket::Fired => ("fired", None, Some(365)),
            Bucket::LastCall => ("last-call", None, Some(1)),
            Bucket::SessionNotes => ("sessions", Some(4_000), Some(90)),
            Bucket::EnvFiles => ("env-files", Some(200), Some(30)),
            Bucket::CallsAsWritten => ("calls", Some(5_000), None),
            Bucket::OwnFiles => ("own-files", Some(500), Some(14)),
            Bucket::Faults => ("faults", None, None),
            Bucket::Proofs => ("proofs", None, None),
            Bucket::Tidied => ("tidied", None, None),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.row().0
    }

    pub fn most_files(self) -> usize {
        self.row().1.unwrap_or(usize::MAX)
    }

    pub const fn lifetime(self) -> Option<Duration> {
        match self.row().2 {
            Some(count) => Some(days(count)),
            None => None,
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
