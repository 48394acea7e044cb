//! The paths in a host's `iris/`.

use std::path::{Path, PathBuf};

use super::buckets::{Bucket, ROTATED_LOGS};
use crate::error::Result;
use crate::sys::fs;

/// Entries directly under `state/` whose names go on with a token or a time.
pub const LIVE_TEST_PREFIX: &str = "rehearsal-";
pub const USED_EXCEPTION_PREFIX: &str = "used-";

#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    /// The id of the host whose hooks use it.
    pub host: &'static str,
    /// What the installer writes: the binary, the policy, the receipt, backups and exceptions.
    pub installed: PathBuf,
    /// What hooks write: the log, reports and state. Apart from `installed` only where that belongs
    /// to root.
    pub data: PathBuf,
    /// Reports that wait for their conversation's next turn.
    pub pending: PathBuf,
}

impl Store {
    /// That of a host whose directory is `root`.
    pub fn new(host: &'static str, root: &Path) -> Store {
        Store::at(host, root.join("iris"))
    }

    pub(super) fn at(host: &'static str, directory: PathBuf) -> Store {
        Store {
            host,
            pending: directory.join("pending"),
            data: directory.clone(),
            installed: directory,
        }
    }

    /// The same installation, for a user whose hooks write below their own `root`.
    pub fn writing_below(&self, root: &Path) -> Store {
        Store {
            installed: self.installed.clone(),
            ..Store::new(self.host, root)
        }
    }

    /// The directory that holds `iris/`, given the path of the binary's own copy.
    pub fn root_of(binary: &Path) -> Option<&Path> {
        if binary.ends_with("iris/bin/iris-setup") {
            binary.ancestors().nth(3)
        } else {
            None
        }
    }

    /// Whether one person installs, and every user runs the hooks and keeps data of their own.
    pub fn is_for_all_users(&self) -> bool {
        self.installed != self.data
    }

    pub fn binary(&self) -> PathBuf {
        self.installed.join("bin/iris-setup")
    }

    pub fn policy(&self) -> PathBuf {
        self.installed.join("iris.toml")
    }

    /// Beside the policy, so that only those who may write that may write this.
    pub fn last_good_policy(&self) -> PathBuf {
        self.installed_state().join(Bucket::LastGoodPolicy.name())
    }

    pub fn receipt(&self) -> PathBuf {
        self.installed.join("receipt.json")
    }

    /// How many levels of the host's directory the first install made. It outlasts the receipt.
    pub fn made_directories(&self) -> PathBuf {
        self.installed.join("made-directories")
    }

    pub fn backups(&self) -> PathBuf {
        self.installed.join("backups")
    }

    /// What files held before we first touched them.
    pub fn originals(&self) -> PathBuf {
        self.backups().join("originals")
    }

    pub fn original(&self, checksum: &str) -> PathBuf {
        self.originals().join(crate::text::file_name_for(checksum))
    }

    pub fn exceptions(&self) -> PathBuf {
        self.installed.join("exceptions")
    }

    fn logs(&self) -> PathBuf {
        self.data.join("log")
    }

    /// Generation 0 is the file being written.
    pub fn log_file(&self, generation: usize) -> PathBuf {
        log_file(&self.logs(), generation)
    }

    /// All that can hold entries, the oldest first.
    pub fn log_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for directory in self.with_earlier(self.logs()) {
            files.extend((0..=ROTATED_LOGS).rev().map(|it| log_file(&directory, it)));
        }
        files
    }

    pub fn reports(&self) -> PathBuf {
        self.data.join("reports")
    }

    pub fn bucket(&self, bucket: Bucket) -> PathBuf {
        self.state().join(bucket.name())
    }

    /// The file for a session, a site or the like, whatever characters its id has.
    pub fn file_in(&self, bucket: Bucket, id: &str) -> PathBuf {
        self.bucket(bucket).join(crate::text::file_name_for(id))
    }

    /// Before a file is added: removes the oldest, if the bucket is full.
    pub fn make_room(&self, bucket: Bucket) -> Result<()> {
        fs::make_room(&self.bucket(bucket), bucket.most_files())
    }

    /// A directory that exists while that `doctor --live` runs. A variable alone, which an agent can
    /// set, makes no live test.
    pub fn live_test_ticket(&self, ticket: &str) -> PathBuf {
        self.state().join(format!(
            "{LIVE_TEST_PREFIX}{}",
            crate::text::file_name_for(ticket)
        ))
    }

    /// The directories that are links when the installation is shared.
    pub fn shared_directories(&self) -> [PathBuf; 3] {
        [
            self.logs(),
            self.exceptions(),
            self.bucket(Bucket::GateMemory),
        ]
    }

    /// Where what those held goes when they become links, below a time stamp.
    pub fn earlier_directory(&self) -> PathBuf {
        self.data.join("earlier")
    }

    /// What one of those directories held before it was shared, the oldest first. That is still
    /// read, for this host alone.
    pub fn earlier(&self, directory: &Path) -> Vec<PathBuf> {
        // The managed scope's exceptions are root's, and nothing in a user's directory adds to them.
        let is_the_users = directory.starts_with(&self.data);
        let stamps = is_the_users.then(|| fs::list(&self.earlier_directory()).unwrap_or_default());
        let stamps = stamps.into_iter().flatten();
        stamps
            .map(|stamp| stamp.join(fs::name_of(directory)))
            .collect()
    }

    pub fn with_earlier(&self, directory: PathBuf) -> Vec<PathBuf> {
        [self.earlier(&directory), vec![directory]].concat()
    }

    pub fn installed_state(&self) -> PathBuf {
        self.installed.join("state")
    }

    pub fn state(&self) -> PathBuf {
        self.data.join("state")
    }
}

fn log_file(directory: &Path, generation: usize) -> PathBuf {
    directory.join(match generation {
        0 => "events.jsonl".into(),
        _ => format!("events.{generation}.jsonl"),
    })
}
