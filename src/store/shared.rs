//! `~/.iris-setup`: the one binary, policy, log, memory and set of exceptions of a user who
//! protects several hosts.
//!
//! A host's `iris/` keeps its paths. The two files there are hard links, so that a backup or a
//! repository of the host's directory holds them. The three directories are symbolic links.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::layout::Store;
use crate::sys::fs;

/// In the user's home.
pub const SHARED_DIRECTORY: &str = ".iris-setup";
/// In a host's `iris/`, the link to it.
pub const SHARED_LINK: &str = "shared";
/// In it, a link back to each host's `iris/`.
pub const MEMBERS: &str = "hosts";

/// It is laid out as an `iris/` is.
pub struct Shared(Store);

impl Deref for Shared {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.0
    }
}

impl Shared {
    pub fn at(directory: PathBuf) -> Shared {
        Shared(Store::at("", directory))
    }

    /// The one that a host is a member of. A copy of a member's directory has the link too, but no
    /// link leads back to it.
    pub fn of(store: &Store) -> Option<Shared> {
        Shared::behind_link(store).map(|linked| linked.resolved())
    }

    /// The same, by way of the host's link.
    pub fn behind_link(store: &Store) -> Option<Shared> {
        let linked = Shared::at(store.installed.join(SHARED_LINK));
        fs::is_same_file(&linked.member_link(store.host), &store.installed).then_some(linked)
    }

    pub fn resolved(&self) -> Shared {
        Shared::at(fs::real_path(&self.installed))
    }

    /// If the shared directory is gone, or out of a container's sight, takes out the links into it.
    /// The host then keeps its own log, exceptions and memory, until an install links it again.
    pub fn do_without_if_gone(store: &Store) {
        let link = store.installed.join(SHARED_LINK);
        if !link.is_symlink() || !matches!(link.try_exists(), Ok(false)) {
            return;
        }
        let is_ours = |target: PathBuf| target.iter().any(|name| name == SHARED_LINK);
        for directory in store.shared_directories() {
            if directory.read_link().is_ok_and(is_ours) {
                // Another hook may have been quicker.
                let _ = std::fs::remove_file(directory);
            }
        }
    }

    pub fn member_link(&self, host: &str) -> PathBuf {
        self.installed.join(MEMBERS).join(host)
    }

    /// The links back, even those whose host has since been deleted by hand.
    pub fn member_links(&self) -> Vec<PathBuf> {
        fs::list(&self.installed.join(MEMBERS)).unwrap_or_default()
    }

    /// The store behind one of those, if it still leads here.
    pub fn member(&self, link: &Path) -> Option<Store> {
        fs::is_same_file(&link.join(SHARED_LINK), &self.installed)
            .then(|| Store::at("", fs::real_path(link)))
    }

    pub fn members(&self) -> Vec<Store> {
        let links = self.member_links();
        links.iter().filter_map(|link| self.member(link)).collect()
    }
}
