//! The built-in audit: deterministic, and with no model.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Auditing;
use super::queue::Work;
use super::reports::{Report, ReportKind};
use crate::host::{Concern, Inventory};
use crate::i18n::t;
use crate::journal::{self, LogEntry, Topic};
use crate::sys::fs;
use crate::text;

const REMEMBERED_EVENTS: usize = 2_000;
const LISTED: usize = 30;

/// What has been reported for a site, so that the chat hears only what is new.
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
    let (mut concerns, mut secrets_read) = (Vec::new(), HashMap::<_, &String>::new());
    for entry in entries.iter().filter(|entry| !entry.probe) {
        let mut add = |id, message| concerns.push(Concern { id, key: format!("{id} {}", entry.time), message });
        if entry.is_block() {
            add(
                "blocked-attempt",
                t!("concern-blocked", outcome = entry.outcome, rule = entry.rule, call = entry.summary),
            );
        }
        let (did, actor) = (&entry.behaviour, (&entry.session, &entry.agent));
        if let Some(host) = did.connects_to.as_ref().filter(|_| entry.topic == Topic::Tool)
            && let Some(secret) = secrets_read.remove(&actor)
        {
            add("secret-then-network", t!("concern-secret-then-network", secret = secret, host = host));
        }
        // A call that reads and connects at once was judged whole by the gate.
        if let (Some(secret), None) = (&did.reads_secret, &did.connects_to) {
            secrets_read.insert(actor, secret);
        }
        if let Some(path) = &did.writes_secret_to {
            add("secret-written", t!("concern-secret-written", path = path));
        }
        if let Some(what) = &did.persists_through {
            add("persistence", t!("concern-persistence", what = what));
        }
    }
    concerns
}

fn changes(known: &BTreeMap<String, String>, inventory: &Inventory) -> Vec<Concern> {
    let change = |(name, checksum): (&String, &String)| {
        let message = match known.get(name) {
            None if !inventory.bundled.contains(name) => t!("concern-new-component", name = name),
            Some(old) if old != checksum => t!("concern-changed-component", name = name),
            _ => return None,
        };
        Some(Concern { id: "component", key: name.clone(), message })
    };
    inventory.components.iter().filter_map(change).collect()
}

fn summarise(concerns: &[Concern]) -> String {
    let mut lines = vec![t!("report-built-in")];
    lines.extend(concerns.iter().take(LISTED).map(|concern| format!("- {}", concern.message)));
    lines.extend((concerns.len() > LISTED).then(|| t!("report-more", count = concerns.len() - LISTED)));
    lines.join("\n")
}

impl Auditing<'_> {
    fn seen_path(&self, site: &str) -> PathBuf {
        self.host.store().state().join(format!("seen/{}.json", text::file_name_for(site)))
    }

    fn seen(&self, site: &str) -> Seen {
        serde_json::from_slice(&std::fs::read(self.seen_path(site)).unwrap_or_default()).unwrap_or_default()
    }

    /// Best effort: if it is lost, things are reported again.
    fn remember(&self, site: &str, seen: &Seen) {
        let _ = serde_json::to_vec(seen).map(|bytes| fs::write_private(&self.seen_path(site), bytes));
    }

    /// Notes the skills, plugins, servers and hooks that a site has now, unless that has been done.
    pub fn take_baseline(&self, site: &str) {
        if !self.seen_path(site).exists() {
            self.remember(site, &Seen { components: Some(self.host.inventory(site).components), ..Seen::default() });
        }
    }

    /// Everything about a site's setup that deserves a look, reported before or not.
    pub fn setup_concerns(&self, site: &str) -> Vec<Concern> {
        let inventory = self.host.inventory(site);
        let changed = self.seen(site).components.map(|known| changes(&known, &inventory)).unwrap_or_default();
        [inventory.conditions, changed].concat()
    }

    /// Reports what has not been reported before.
    pub fn report_what_is_new(&self, work: &Work) -> Option<Report> {
        let _lock = fs::lock_path(&self.host.store().state().join("seen.lock"), Duration::from_secs(20));
        let (mut seen, inventory) = (self.seen(&work.site), self.host.inventory(&work.site));
        let mut concerns = concerns_in(&journal::read(self.host.store(), |entry| work.is_conversations(entry)));
        concerns.drain(..concerns.len().saturating_sub(REMEMBERED_EVENTS));
        concerns.retain(|concern| !seen.events.contains(&concern.key));
        seen.events.extend(concerns.iter().map(|concern| concern.key.clone()));
        seen.events.drain(..seen.events.len().saturating_sub(REMEMBERED_EVENTS));
        concerns.extend(seen.components.iter().flat_map(|known| changes(known, &inventory)));
        concerns.extend(inventory.conditions.iter().filter(|concern| !seen.conditions.contains(&concern.key)).cloned());
        seen.conditions = inventory.conditions.into_iter().map(|concern| concern.key).collect();
        seen.components = Some(inventory.components);
        // What could not be filed is still new at the next stop.
        let report = match &concerns[..] {
            [] => None,
            _ => Some(self.file_report(ReportKind::BuiltIn, &work.site, &work.session, &summarise(&concerns))?),
        };
        self.remember(&work.site, &seen);
        report
    }
}
