//! The built-in audit: deterministic, and with no model.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::auditing::Auditing;
use super::queue::Work;
use super::reports::{Report, ReportKind};
use crate::error::{AtPath, Result};
use crate::host::{Concern, Inventory};
use crate::i18n::{notice, t};
use crate::journal::{self, LogEntry, Topic};
use crate::site::Workspace;
use crate::sys::fs;
use crate::text;

pub const SECRET_WRITTEN: &str = "secret-written";
pub const PERSISTENCE: &str = "persistence";
const REMEMBERED_EVENTS: usize = 2_000;
const LISTED: usize = 30;

/// What has been reported for a workspace, so that the chat hears only what is new.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Seen {
    /// `None` until the first look, which takes what is there as given.
    components: Option<BTreeMap<String, String>>,
    conditions: BTreeSet<String>,
    events: Vec<String>,
}

/// What the log shows that deserves a look.
pub fn concerns_in(entries: &[LogEntry]) -> Vec<Concern> {
    let mut concerns = Vec::new();
    let mut secrets_read = HashMap::<_, &String>::new();
    for entry in entries.iter().filter(|entry| !entry.probe) {
        let mut add = |id, notice| {
            concerns.push(Concern {
                id,
                key: format!("{id} {}", entry.time),
                notice,
            })
        };
        if entry.is_block() {
            add(
                "blocked-attempt",
                notice!(
                    "concern-blocked",
                    outcome = entry.outcome,
                    rule = entry.rule,
                    call = entry.summary
                ),
            );
        }
        let did = &entry.behaviour;
        let actor = (&entry.session, &entry.agent);
        if entry.topic == Topic::Tool
            && let Some(host) = &did.connects_to
            && let Some(secret) = secrets_read.remove(&actor)
        {
            add(
                "secret-then-network",
                notice!("concern-secret-then-network", secret = secret, host = host),
            );
        }
        // A call that reads and connects at once was judged whole by the gate.
        if let (Some(secret), None) = (&did.reads_secret, &did.connects_to) {
            secrets_read.insert(actor, secret);
        }
        if let Some(path) = &did.writes_secret_to {
            add(
                SECRET_WRITTEN,
                notice!("concern-secret-written", path = path),
            );
        }
        if let Some(what) = &did.persists_through {
            add(PERSISTENCE, notice!("concern-persistence", what = what));
        }
    }
    concerns
}

fn changes(known: &BTreeMap<String, String>, inventory: &Inventory) -> Vec<Concern> {
    let change = |(name, checksum): (&String, &String)| {
        let notice = match known.get(name) {
            None if !inventory.bundled.contains(name) => {
                notice!("concern-new-component", name = name)
            }
            Some(old) if old != checksum => notice!("concern-changed-component", name = name),
            _ => return None,
        };
        Some(Concern {
            id: "component",
            key: name.clone(),
            notice,
        })
    };
    inventory.components.iter().filter_map(change).collect()
}

fn summarise(concerns: &[Concern]) -> String {
    let mut lines = vec![t!("report-built-in")];
    lines.extend(
        concerns
            .iter()
            .take(LISTED)
            .map(|concern| format!("- {}", concern.notice.message())),
    );
    if concerns.len() > LISTED {
        lines.push(t!("report-more", count = concerns.len() - LISTED));
    }
    lines.join("\n")
}

impl Auditing<'_> {
    fn seen_path(&self, workspace: &Workspace) -> PathBuf {
        self.host
            .store()
            .state()
            .join(format!("seen/{}.json", text::file_name_for(&workspace.0)))
    }

    fn seen(&self, workspace: &Workspace) -> Seen {
        self.state(&self.seen_path(workspace)).unwrap_or_default()
    }

    /// Notes the skills, plugins, servers and hooks that are there now, unless that has been done.
    pub fn take_baseline(&self, workspace: &Workspace) -> Result<()> {
        let path = self.seen_path(workspace);
        if path.exists() {
            return Ok(());
        }
        fs::write_json(
            &path,
            &Seen {
                components: Some(self.host.inventory(workspace).components),
                ..Seen::default()
            },
        )
    }

    /// Everything about a workspace's setup that deserves a look, reported before or not.
    pub fn setup_concerns(&self, workspace: &Workspace) -> Vec<Concern> {
        let inventory = self.host.inventory(workspace);
        let changed = self
            .seen(workspace)
            .components
            .map(|known| changes(&known, &inventory))
            .unwrap_or_default();
        [inventory.conditions, changed].concat()
    }

    /// Reports what has not been reported before.
    pub fn report_what_is_new(&self, work: &Work) -> Result<Option<Report>> {
        let store = self.host.store();
        let lock = store.state().join("seen.lock");
        // At worst, going on without it says a thing twice.
        let _lock = fs::lock_path(&lock, Duration::from_secs(20))
            .at(&lock)
            .inspect_err(|error| self.fault(error));
        let mut seen = self.seen(&work.workspace);
        let mut inventory = self.host.inventory(&work.workspace);
        let entries = journal::read(store, |entry| work.is_conversations(entry));
        let mut concerns = concerns_in(
            &inventory
                .attempt(&store.log_file(0), entries)
                .unwrap_or_default(),
        );
        concerns.drain(..concerns.len().saturating_sub(REMEMBERED_EVENTS));
        concerns.retain(|concern| !seen.events.contains(&concern.key));
        seen.events
            .extend(concerns.iter().map(|concern| concern.key.clone()));
        seen.events
            .drain(..seen.events.len().saturating_sub(REMEMBERED_EVENTS));
        concerns.extend(
            seen.components
                .iter()
                .flat_map(|known| changes(known, &inventory)),
        );
        concerns.extend(
            inventory
                .conditions
                .iter()
                .filter(|concern| !seen.conditions.contains(&concern.key))
                .cloned(),
        );
        seen.conditions = inventory
            .conditions
            .into_iter()
            .map(|concern| concern.key)
            .collect();
        seen.components = Some(inventory.components);
        // What could not be filed is still new at the next stop.
        let mut report = None;
        if !concerns.is_empty() {
            report = Some(self.file_report(
                ReportKind::BuiltIn,
                &work.workspace,
                &work.session,
                &summarise(&concerns),
            )?);
        }
        fs::write_json(&self.seen_path(&work.workspace), &seen)?;
        Ok(report)
    }
}
