//! A person's exceptions, each for one effect that the log shows was blocked.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::entry::LogEntry;
use crate::error::{AtPath, Result};
use crate::i18n::t;
use crate::policy::AllowRule;
use crate::store::{Store, USED_EXCEPTION_PREFIX};
use crate::sys::{clock, fs};
use crate::text::file_name_for;

const ONCE_WITHIN: Duration = Duration::from_secs(3_600);
/// A scheduled job tries again only at its next run.
const ONCE_FOR_A_JOB_WITHIN: Duration = Duration::from_secs(8 * 86_400);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// The id of the logged block.
    pub id: String,
    pub fingerprint: String,
    pub rule: String,
    pub summary: String,
    pub once: bool,
    pub expires: Timestamp,
}

impl Exception {
    /// With no `period`, it holds once.
    pub fn for_block(block: &LogEntry, period: Option<Duration>) -> Exception {
        let once_within = if block.unattended {
            ONCE_FOR_A_JOB_WITHIN
        } else {
            ONCE_WITHIN
        };
        Exception {
            id: block.id.clone(),
            fingerprint: block.fingerprint.clone(),
            rule: block.rule.clone(),
            summary: block.summary.clone(),
            once: period.is_none(),
            expires: clock::now() + period.unwrap_or(once_within),
        }
    }

    /// `by` is an entry that says who has granted or revoked it.
    pub fn record(&self, by: LogEntry) -> LogEntry {
        let Exception {
            id, rule, summary, ..
        } = self.clone();
        LogEntry {
            id,
            rule,
            summary,
            reason: self.terms(),
            ..by
        }
    }

    /// How often and how long it holds, in words.
    pub fn terms(&self) -> String {
        let id = if self.once {
            "terms-once"
        } else {
            "terms-until"
        };
        t!(id, time = clock::shown(self.expires))
    }
}

/// The same for an entry of `[[gate.allow]]`.
pub fn record_of_lasting(entry: &AllowRule, by: LogEntry) -> LogEntry {
    LogEntry {
        id: entry.id(),
        rule: entry.rule.name().into(),
        summary: entry.summary(),
        reason: t!("terms-always"),
        ..by
    }
}

fn file_name(fingerprint: &str) -> String {
    format!("{}.json", file_name_for(fingerprint))
}

/// An exception can be in the shared directory, or in the one that the host had before it shared.
fn paths(store: &Store, fingerprint: &str) -> Vec<PathBuf> {
    let name = file_name(fingerprint);
    let directories = store.with_earlier(store.exceptions());
    directories.iter().map(|it| it.join(&name)).collect()
}

fn find(store: &Store, fingerprint: &str) -> Result<Option<(PathBuf, Exception)>> {
    for path in paths(store, fingerprint) {
        if let Some(exception) = load(&path)? {
            return Ok(Some((path, exception)));
        }
    }
    Ok(None)
}

/// `None` if it is not there or has expired.
fn load(path: &Path) -> Result<Option<Exception>> {
    Ok(fs::read_json(path)?.filter(|exception: &Exception| exception.expires > clock::now()))
}

pub fn list(store: &Store) -> Result<Vec<Exception>> {
    let mut files = Vec::new();
    for directory in store.with_earlier(store.exceptions()) {
        files.extend(fs::list_ending(&directory, ".json")?);
    }
    files.iter().filter_map(|it| load(it).transpose()).collect()
}

pub fn grant(store: &Store, exception: &Exception) -> Result<()> {
    for path in fs::list(&store.exceptions())? {
        if !matches!(load(&path), Ok(Some(_))) {
            fs::remove(&path)?;
        }
    }
    let path = store.exceptions().join(file_name(&exception.fingerprint));
    fs::write_json(&path, exception)?;
    // Where root grants and users run the hooks, they must be able to read it.
    if store.is_for_all_users() {
        for (path, mode) in [(store.exceptions(), 0o755), (path, 0o644)] {
            std::fs::set_permissions(&path, Permissions::from_mode(mode)).at(&path)?;
        }
    }
    Ok(())
}

pub fn revoke(store: &Store, exception: &Exception) -> Result<()> {
    let paths = paths(store, &exception.fingerprint);
    paths.iter().try_for_each(|path| fs::remove(path))
}

/// Looks without spending.
pub fn is_granted(store: &Store, fingerprint: &str) -> Result<bool> {
    let found = find(store, fingerprint)?;
    Ok(found.is_some_and(|(_, it)| !(it.once && used_mark(store, &it).exists())))
}

/// Records that a one-time exception is spent, for a user who cannot remove root's file.
fn used_mark(store: &Store, exception: &Exception) -> PathBuf {
    let expires = exception.expires.as_nanosecond();
    let name = format!("{USED_EXCEPTION_PREFIX}{expires}");
    store.state().join(name)
}

/// Whether this is excepted. Of parallel calls, only one gets an exception that holds once.
pub fn claim(store: &Store, fingerprint: &str) -> Result<bool> {
    let Some((path, exception)) = find(store, fingerprint)? else {
        return Ok(false);
    };
    if !exception.once {
        return Ok(true);
    }
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let used = used_mark(store, &exception);
            match fs::create_private_dir(&store.state())
                .and_then(|()| std::fs::File::create_new(&used))
            {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
                created => created.map(|_| true).at(&used),
            }
        }
        removed => Ok(fs::unless_missing(removed).at(&path)?.is_some()),
    }
}
