//! What deserves a look in a workspace's setup, and how much of it has been said.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::auditing::Auditing;
use crate::error::Result;
use crate::host::{Concern, Inventory};
use crate::i18n::{notice, t};
use crate::journal::already_shown;
use crate::severity::Severity;
use crate::site::Workspace;
use crate::store::Bucket;
use crate::sys::fs;
use crate::{fence, text};

const COMPONENTS_TOLD: usize = 8;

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
    /// The components that are new or changed, each with the message that says which.
    fn changes<'a>(&self, inventory: &'a Inventory) -> Vec<(&'a String, &'static str)> {
        let Some(known) = &self.components else {
            return Vec::new();
        };
        let change = |(name, checksum): (&'a String, &String)| {
            let release = inventory.bundled.get(name);
            let is_hosts_update = release
                .zip(self.bundled.get(name))
                .is_some_and(|(now, before)| now != before);
            match known.get(name) {
                None if release.is_none() => Some((name, "concern-new-component")),
                Some(old) if old != checksum && !is_hosts_update => {
                    Some((name, "concern-changed-component"))
                }
                _ => None,
            }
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

    fn concern_about(
        &self,
        workspace: &Workspace,
        inventory: &Inventory,
        (name, message): (&String, &str),
    ) -> Concern {
        let (details, is_stopped) = self.what_it_runs(workspace, inventory, name);
        Concern {
            id: "component",
            severity: match () {
                () if is_stopped => Severity::High,
                () if inventory.runs_code(name) => Severity::Medium,
                () => Severity::Low,
            },
            key: component_key(name, &inventory.components[name]),
            notice: notice!(message, name = super::components::title(name), details),
        }
    }

    fn changes_since(
        &self,
        seen: &Seen,
        workspace: &Workspace,
        inventory: &Inventory,
    ) -> Vec<Concern> {
        let changes = seen.changes(inventory).into_iter();
        changes
            .map(|it| self.concern_about(workspace, inventory, it))
            .collect()
    }

    /// Projects share the user's settings, and one person need not hear of them in each.
    fn listener<'w>(&self, workspace: &'w Workspace) -> &'w str {
        match self.host.spec().abilities.has_profiles {
            true => &workspace.0,
            false => "",
        }
    }

    /// At the first look, all is taken as given but for the code that a project brings with it.
    fn first_look(&self, workspace: &Workspace, inventory: &Inventory) -> Seen {
        let mut given = inventory.components.clone();
        if !self.host.spec().abilities.has_profiles
            && given.keys().any(|it| inventory.runs_code(it))
        {
            let no_project = Workspace(self.host.store().installed.display().to_string());
            let of_user = self.inventory(&no_project).components;
            given.retain(|name, _| !inventory.runs_code(name) || of_user.contains_key(name));
        }
        Seen {
            workspace: workspace.clone(),
            components: Some(given),
            bundled: inventory.bundled.clone(),
            conditions: BTreeSet::new(),
        }
    }

    /// Takes the first look now, unless that has been done.
    pub fn take_baseline(&self, workspace: &Workspace) -> Result<()> {
        if self.seen_path(workspace).exists() {
            return Ok(());
        }
        self.save_seen(&self.first_look(workspace, &self.inventory(workspace)))
    }

    /// At a conversation's start: what the person is told, once, of code that is new or changed.
    pub fn new_components(&self, workspace: &Workspace) -> Result<Option<String>> {
        let (store, listener) = (self.host.store(), self.listener(workspace));
        let (inventory, mut seen) = (self.inventory(workspace), self.seen(workspace));
        if seen.components.is_none() {
            seen = self.first_look(workspace, &inventory);
            self.save_seen(&seen)?;
        }
        let mut changes = seen.changes(&inventory);
        changes.retain(|(name, _)| inventory.runs_code(name));
        if changes.is_empty() {
            return Ok(None);
        }
        let mut news = Vec::new();
        for change @ (name, _) in changes {
            let checksum = inventory.components[name].clone();
            if !already_shown::contains(store, listener, &component_key(name, &checksum)) {
                news.push(self.concern_about(workspace, &inventory, change));
            }
            seen.components
                .get_or_insert_default()
                .insert(name.clone(), checksum);
        }
        already_shown::record_all(store, listener, news.iter().map(|it| &*it.key))?;
        self.save_seen(&seen)?;
        news.sort_by_key(|concern| concern.severity);
        let mut lines = Vec::from_iter(
            news.iter()
                .take(COMPONENTS_TOLD)
                .map(|it| it.notice.message()),
        );
        if news.len() > COMPONENTS_TOLD {
            lines.push(t!("components-more", count = news.len() - COMPONENTS_TOLD));
        }
        let text = format!("Iris: {}", lines.join("\n"));
        // On a host that shows nothing of a hook's, a stranger's commands pass through the model.
        Ok(
            (!news.is_empty()).then(|| match self.host.spec().abilities.tells_person {
                true => text,
                false => fence::wrap("iris-components", &text, usize::MAX),
            }),
        )
    }

    /// Everything about a workspace's setup that deserves a look, reported before or not.
    pub fn setup_concerns(&self, workspace: &Workspace) -> Vec<Concern> {
        let inventory = self.inventory(workspace);
        let changes = self.changes_since(&self.seen(workspace), workspace, &inventory);
        [inventory.conditions, changes].concat()
    }

    /// Passes the concerns not yet reported to `report`. If it fails, they are still new next time.
    pub(super) fn with_new_setup_concerns(
        &self,
        workspace: &Workspace,
        report: impl FnOnce(&[Concern]) -> Result<()>,
    ) -> Result<()> {
        let store = self.host.store();
        let listener = self.listener(workspace);
        let before = self.seen(workspace);
        let inventory = self.inventory(workspace);
        let mut news = [
            inventory.conditions.clone(),
            self.changes_since(&before, workspace, &inventory),
        ]
        .concat();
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
