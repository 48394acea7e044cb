//! What deserves a look in a workspace's setup, and how much of it has been said.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::auditing::Auditing;
use crate::error::Result;
use crate::host::{Concern, Inventory};
use crate::i18n::notice;
use crate::journal::already_shown;
use crate::severity::Severity;
use crate::site::Workspace;
use crate::store::Bucket;
use crate::sys::fs;
use crate::text;

/// A workspace as it was at the last look.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Seen {
    workspace: Workspace,
    /// `None` until the first look, which takes what is there as given.
    components: Option<BTreeMap<String, String>>,
    bundled: BTreeMap<String, String>,
    conditions: BTreeSet<String>,
}

impl Seen {
    fn changes(&self, inventory: &Inventory) -> Vec<Concern> {
        let Some(known) = &self.components else {
            return Vec::new();
        };
        let change = |(name, checksum): (&String, &String)| {
            let release = inventory.bundled.get(name);
            let is_hosts_update = release
                .zip(self.bundled.get(name))
                .is_some_and(|(now, before)| now != before);
            let notice = match known.get(name) {
                None if release.is_none() => notice!("concern-new-component", name),
                Some(old) if old != checksum && !is_hosts_update => {
                    notice!("concern-changed-component", name)
                }
                _ => return None,
            };
            // A skill is text for the model. The others are code that the host runs.
            let severity = if name.starts_with("skill ") {
                Severity::Low
            } else {
                Severity::Medium
            };
            Some(Concern {
                id: "component",
                severity,
                key: component_key(name, checksum),
                notice,
            })
        };
        inventory.components.iter().filter_map(change).collect()
    }

    fn keys(&self) -> BTreeSet<String> {
        let components = self.components.iter().flatten();
        let components = components.map(|(name, checksum)| component_key(name, checksum));
        components.chain(self.conditions.clone()).collect()
    }
}

fn component_key(name: &str, checksum: &str) -> String {
    format!("component {name} {checksum}")
}

impl Auditing<'_> {
    fn seen_path(&self, workspace: &Workspace) -> PathBuf {
        let name = format!("{}.json", text::file_name_for(&workspace.0));
        self.host.store().bucket(Bucket::Baselines).join(name)
    }

    fn seen(&self, workspace: &Workspace) -> Seen {
        self.state(&self.seen_path(workspace)).unwrap_or_default()
    }

    fn save_seen(&self, seen: &Seen) -> Result<()> {
        let path = self.seen_path(&seen.workspace);
        if !path.exists() {
            self.host.store().make_room(Bucket::Baselines)?;
        }
        fs::write_json(&path, seen)
    }

    /// The workspaces in which a conversation has been seen.
    pub fn known_workspaces(&self) -> Result<Vec<Workspace>> {
        let files = fs::list_ending(&self.host.store().bucket(Bucket::Baselines), ".json")?;
        let all = files.iter().filter_map(|path| self.state::<Seen>(path));
        let named = all.filter(|seen| !seen.workspace.0.is_empty());
        Ok(named.map(|seen| seen.workspace).collect())
    }

    /// Notes the skills, plugins, servers and hooks that are there now, unless that has been done.
    pub fn take_baseline(&self, workspace: &Workspace) -> Result<()> {
        if self.seen_path(workspace).exists() {
            return Ok(());
        }
        let inventory = self.host.inventory(workspace);
        self.save_seen(&Seen {
            workspace: workspace.clone(),
            components: Some(inventory.components),
            bundled: inventory.bundled,
            conditions: BTreeSet::new(),
        })
    }

    /// Everything about a workspace's setup that deserves a look, reported before or not.
    pub fn setup_concerns(&self, workspace: &Workspace) -> Vec<Concern> {
        let inventory = self.host.inventory(workspace);
        let changes = self.seen(workspace).changes(&inventory);
        [inventory.conditions, changes].concat()
    }

    /// Passes the concerns not yet reported to `report`. If it fails, they are still new next time.
    pub(super) fn with_new_setup_concerns(
        &self,
        workspace: &Workspace,
        report: impl FnOnce(&[Concern]) -> Result<()>,
    ) -> Result<()> {
        let store = self.host.store();
        // Projects share the user's settings, and one person need not hear of them in each.
        let listener = if self.host.spec().abilities.has_profiles {
            &workspace.0
        } else {
            ""
        };
        let before = self.seen(workspace);
        let inventory = self.host.inventory(workspace);
        let mut news = [inventory.conditions.clone(), before.changes(&inventory)].concat();
        news.retain(|concern| {
            !before.conditions.contains(&concern.key)
                && !already_shown::contains(store, listener, &concern.key)
        });
        report(&news)?;
        already_shown::record_all(store, listener, news.iter().map(|concern| &*concern.key))?;
        let conditions = inventory.conditions.into_iter();
        let now = Seen {
            workspace: workspace.clone(),
            components: Some(inventory.components),
            bundled: inventory.bundled,
            conditions: conditions.map(|concern| concern.key).collect(),
        };
        // What has been mended is news if it comes back.
        for gone in before.keys().difference(&now.keys()) {
            already_shown::forget(store, listener, gone)?;
        }
        self.save_seen(&now)
    }
}
