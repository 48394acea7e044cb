//! `log --summary` and `iris summary`: what the agents did in a week, in plain words.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::i18n::t;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::store::Store;
use crate::sys::clock;
use crate::text;

const WEEK: Duration = Duration::from_secs(7 * 86_400);

pub struct Summary {
    pub since: Timestamp,
    workspaces: BTreeMap<String, Digest>,
    /// By topic, outcome and rule. Unless a period is given, these cover the whole log.
    totals: BTreeMap<[String; 3], usize>,
}

/// What is counted, in the order in which it is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
enum Tally {
    Leaks,
    Losses,
    Calls,
    Blocked,
    Observed,
    Asked,
    Allowed,
    Masked,
    PromptsStopped,
    SecretsWritten,
    Persistence,
    Reports,
    CleanAudits,
    FailedAudits,
    Dropped,
    Faults,
}

#[derive(Default)]
struct Digest {
    counts: BTreeMap<Tally, usize>,
    sessions: BTreeSet<String>,
    subagents: BTreeSet<String>,
    /// For each rule that objected, how often, and the latest time that it did.
    rules: BTreeMap<String, (usize, LogEntry)>,
}

impl Summary {
    pub fn of(
        stores: &[Store],
        since: Option<Timestamp>,
        needs_totals: bool,
        keep: impl Fn(&LogEntry) -> bool,
    ) -> Result<Summary> {
        let mut summary = Summary {
            since: since.unwrap_or_else(|| clock::before(WEEK)),
            workspaces: BTreeMap::new(),
            totals: BTreeMap::new(),
        };
        let earliest = if needs_totals && since.is_none() {
            Timestamp::MIN
        } else {
            summary.since
        };
        for store in stores {
            for entry in journal::read_back(store).since(earliest) {
                let entry = entry?;
                if keep(&entry) && !entry.is_trial() {
                    summary.add(entry);
                }
            }
        }
        Ok(summary)
    }

    fn add(&mut self, entry: LogEntry) {
        let kind = [
            entry.topic.to_string(),
            entry.outcome.to_string(),
            entry.rule.clone(),
        ];
        *self.totals.entry(kind).or_default() += 1;
        if entry.time >= self.since && !matches!(entry.topic, Topic::Policy | Topic::Exception) {
            let name = entry.workspace.0.clone();
            self.workspaces.entry(name).or_default().add(entry);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }

    pub fn totals(&self) -> impl Iterator<Item = Value> {
        self.totals.iter().map(|([event, outcome, rule], count)| {
            json!({"event": event, "outcome": outcome, "rule": rule, "count": count})
        })
    }

    pub fn digests(&self) -> impl Iterator<Item = Value> {
        self.workspaces
            .iter()
            .map(|(name, digest)| digest.json(name))
    }

    /// Each workspace's name, with its lines.
    pub fn sections(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.workspaces
            .iter()
            .map(|(name, digest)| (name.as_str(), digest.lines()))
    }
}

impl Digest {
    /// Entries come newest first.
    fn add(&mut self, entry: LogEntry) {
        for tally in tallies(&entry) {
            *self.counts.entry(tally).or_default() += 1;
        }
        if !entry.agent.is_empty() {
            self.subagents.insert(entry.agent.clone());
        } else if entry.topic != Topic::Audit && !entry.session.is_empty() {
            self.sessions.insert(entry.session.clone());
        }
        if entry.is_block() {
            let (count, _) = self.rules.entry(entry.rule.clone()).or_insert((0, entry));
            *count += 1;
        }
    }

    fn json(&self, name: &str) -> Value {
        let rules = self.rules.iter().map(
            |(rule, (count, latest))| json!({"rule": rule, "count": count, "latest": latest.time}),
        );
        json!({
            "profile": name,
            "conversations": self.sessions.len(),
            "subagents": self.subagents.len(),
            "counts": self.counts,
            "rules": Vec::from_iter(rules),
        })
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut line = |text: String| lines.push(text);
        if !self.sessions.is_empty() {
            line(t!("summary-conversations", count = self.sessions.len()));
        }
        if !self.subagents.is_empty() {
            line(t!("summary-subagents", count = self.subagents.len()));
        }
        for (tally, count) in &self.counts {
            line(t!(&format!("summary-{tally}"), count));
        }
        for (rule, (count, latest)) in &self.rules {
            line(t!(
                "summary-rule",
                rule = crate::policy::RuleId::title_of(rule),
                count,
                time = clock::shown(latest.time),
                call = text::clip(&text::one_line(&latest.summary), 80)
            ));
        }
        lines
    }
}

fn tallies(entry: &LogEntry) -> Vec<Tally> {
    let mut tallies = Vec::from_iter(match (entry.topic, &entry.outcome) {
        (Topic::Gate, Outcome::Block) => Some(Tally::Blocked),
        (Topic::Gate, Outcome::Observe) => Some(Tally::Observed),
        (Topic::Gate, Outcome::Ask) => Some(Tally::Asked),
        (Topic::Gate, Outcome::Excepted) => Some(Tally::Allowed),
        (Topic::Guard, Outcome::Leaked) => Some(Tally::Leaks),
        (Topic::Undo, Outcome::Lost) => Some(Tally::Losses),
        (Topic::Guard, Outcome::PromptStopped) => Some(Tally::PromptsStopped),
        (Topic::Gate, Outcome::Masked) | (Topic::Guard, _) => Some(Tally::Masked),
        (Topic::Audit, Outcome::Report) => Some(Tally::Reports),
        (Topic::Audit, Outcome::Silent) => Some(Tally::CleanAudits),
        (Topic::Audit, Outcome::Failed) => Some(Tally::FailedAudits),
        (Topic::Audit, Outcome::Dropped | Outcome::Unconfirmed) => Some(Tally::Dropped),
        (Topic::Fault, _) => Some(Tally::Faults),
        _ => None,
    });
    if entry.topic == Topic::Gate {
        tallies.push(Tally::Calls);
    }
    if entry.behaviour.writes_secret_to.is_some() {
        tallies.push(Tally::SecretsWritten);
    }
    if entry.behaviour.persists_through.is_some() {
        tallies.push(Tally::Persistence);
    }
    tallies
}
