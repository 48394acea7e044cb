//! The policy that hooks go by. After a mistake in `iris.toml`, or its loss, that is the last one
//! that was good.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::drift;
use super::files::PolicyFiles;
use super::settings::{Policy, is_blank};
use crate::error::{AtPath, Error, Result};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::fs::{self, Attributes, Staged};

pub struct InForce {
    pub policy: Policy,
    /// The text of `iris.toml` if that is what is in force, or why it is not.
    pub source: Result<Option<String>>,
    pub files: PolicyFiles,
}

impl InForce {
    pub fn of(store: &Store) -> InForce {
        let files = PolicyFiles::to_read(store);
        let (policy, source) = match read(store, &files.source) {
            Ok((policy, source)) => (policy, Ok(source)),
            // Never no policy: with no good copy either, it is the built-in one.
            Err(error) => (
                Policy::load(store.host, &files.last_good).unwrap_or_default(),
                Err(error),
            ),
        };
        InForce {
            policy,
            source,
            files,
        }
    }

    /// Keeps a good policy for the day on which it is not. A user cannot do that for root's.
    /// Returns the keys that differ from the one before.
    pub fn remember(&self, store: &Store) -> Result<Vec<String>> {
        let path = &self.files.last_good;
        let (Ok(Some(source)), []) = (&self.source, &self.files.conflicting[..]) else {
            return Ok(Vec::new());
        };
        self.files.link_again(source)?;
        if fs::holds(path, source.as_bytes())? || fs::require_writable(&store.installed).is_err() {
            return Ok(Vec::new());
        }
        let before = Policy::load(store.host, path)
            .ok()
            .filter(|_| path.exists());
        let changed = before.map_or_else(Vec::new, |before| drift::keys(&before, &self.policy));
        if !store.is_for_all_users() {
            return fs::write_private(path, source).map(|()| changed);
        }
        let directory = store.installed_state();
        fs::create_private_dir(&directory).at(&directory)?;
        std::fs::set_permissions(&directory, Permissions::from_mode(0o755)).at(&directory)?;
        let attributes = Attributes {
            mode: 0o644,
            ..Attributes::PRIVATE
        };
        Staged::new(path, source.as_bytes(), attributes)
            .and_then(Staged::publish)
            .at(path)?;
        Ok(changed)
    }
}

/// For a command that must not go on after a mistake. With no file, it is the built-in policy.
pub fn load(store: &Store) -> Result<Policy> {
    Policy::load(store.host, &PolicyFiles::of(store).source)
}

/// The text of a store's policy or, if that is lost, of the last good one.
pub fn stored_policy(store: &Store) -> Result<Option<String>> {
    let files = PolicyFiles::of(store);
    for path in [files.source, files.last_good] {
        if let Some(text) = fs::read_text(&path)?.filter(|text| !is_blank(text)) {
            Policy::parse(&text, &path)?;
            return Ok(Some(text));
        }
    }
    Ok(None)
}

pub fn is_lost(error: &Error) -> bool {
    ["policy-missing", "policy-emptied"].contains(&&*error.notice.id)
}

fn read(store: &Store, path: &Path) -> Result<(Policy, Option<String>)> {
    match fs::read_text(path)? {
        Some(source) if is_blank(&source) => Err(notice!("policy-emptied", path).into()),
        Some(source) => Ok((Policy::parse_for(store.host, &source, path)?, Some(source))),
        None if store.receipt().exists() => Err(notice!("policy-missing", path).into()),
        None => Ok((Policy::default(), None)),
    }
}
