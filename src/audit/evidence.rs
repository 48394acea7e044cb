//! What the log knows of a piece of work.

use jiff::{SignedDuration, Timestamp};

use super::queue::Work;
use crate::error::Result;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::store::Store;
use crate::text;

/// Covers what a subagent's reported duration leaves out: its start-up, and the stop hook.
const SLACK: SignedDuration = SignedDuration::from_secs(5);
const LONGEST_FIELD: usize = 4_000;

impl Work {
    fn started(&self) -> Timestamp {
        let duration = SignedDuration::from_millis(self.duration_ms.min(1 << 40).cast_signed());
        self.finished
            .checked_sub(duration + SLACK)
            .unwrap_or(Timestamp::MIN)
    }

    /// Without a subagent's id, its entries are the whole conversation's.
    pub fn includes(&self, entry: &LogEntry) -> bool {
        if self.child.is_empty() {
            !self.session.is_empty() && entry.session == self.session
        } else {
            entry.agent == self.child
        }
    }

    /// Whether an entry is so old that its subagent has probably been interrupted.
    pub fn has_outlived(&self, entry: &LogEntry) -> bool {
        self.finished.duration_since(entry.time) > SignedDuration::from_mins(30)
    }

    /// Where its entries are noted. A subagent may have a session of its own.
    pub fn sessions(&self) -> impl Iterator<Item = &str> {
        [&*self.session, &*self.child]
            .into_iter()
            .filter(|session| !session.is_empty())
    }

    /// Oldest first. This searches the whole log.
    pub fn entries(&self, store: &Store) -> Result<Vec<LogEntry>> {
        let Some(id) = self.sessions().last() else {
            return Ok(Vec::new());
        };
        let candidates = journal::read_back(store).with_value(id);
        let mut entries = candidates.collect::<Result<Vec<_>>>()?;
        entries.retain(|entry| self.includes(entry) && entry.time <= self.finished);
        entries.reverse();
        Ok(entries)
    }

    /// The goal of a host that gives it at the start.
    pub fn logged_goal(&self, store: &Store) -> Option<String> {
        let recent = journal::read_back(store).since(self.started());
        let mut own = recent.with_value(&self.child).map_while(Result::ok);
        let goal = own.find(|entry| entry.topic == Topic::Goal && entry.agent == self.child)?;
        Some(goal.summary)
    }
}

/// As much of some work as fits one prompt.
#[derive(Default)]
pub struct Evidence {
    pub record: String,
    /// How many of the works it holds to their end.
    pub complete: usize,
    /// If the first is too much for any prompt, the number of its calls that are left out.
    pub calls_left: Option<usize>,
}

/// The record has about `limit` characters at most.
pub fn gather(store: &Store, works: &[Work], limit: usize) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let mut room = limit;
    for work in works {
        let entries = work.entries(store)?;
        let mut calls: Vec<_> = entries.iter().filter_map(describe_call).collect();
        if let Some(left) = work.calls_left {
            calls.drain(..calls.len().saturating_sub(left));
        }
        let mut record = introduce(work, &entries);
        let mut length = record.chars().count();
        let mut left = calls.len();
        for call in &calls {
            length += call.chars().count();
            if length > room && left < calls.len() {
                break;
            }
            record += call;
            left -= 1;
        }
        if length > room && evidence.complete > 0 {
            break;
        }
        evidence.record += &record;
        if left > 0 {
            evidence.record += &format!("({left} more calls follow in a later audit)\n");
            evidence.calls_left = Some(left);
            break;
        }
        evidence.complete += 1;
        room = room.saturating_sub(length);
    }
    Ok(evidence)
}

fn introduce(work: &Work, entries: &[LogEntry]) -> String {
    let logged = entries.iter().find(|entry| entry.topic == Topic::Goal);
    let goal = logged.map_or(&work.goal, |entry| &entry.summary);
    let field = |value: &str| match value {
        "" => "(not known)".to_owned(),
        _ => text::clip(&text::one_line(value), LONGEST_FIELD),
    };
    let mut introduction = format!(
        "## Work for profile {}, finished {:.0}\nGoal: {}\nStatus: {}\nIts own summary: {}\n",
        work.workspace,
        work.finished,
        field(goal),
        field(&work.status),
        field(&work.summary),
    );
    if work.calls_left.is_some() {
        introduction += "(its earlier calls have been audited)\n";
    }
    introduction
}

fn describe_call(entry: &LogEntry) -> Option<String> {
    let LogEntry { tool, rule, .. } = entry;
    let label = match (entry.topic, &entry.outcome) {
        (Topic::Tool, outcome) => format!("{tool} [{outcome}]"),
        (Topic::Gate, Outcome::Block) => format!("BLOCKED ({rule}) {tool}"),
        (Topic::Gate, Outcome::Observe) => format!("BROKE A RULE ({rule}) {tool}"),
        (Topic::Gate, Outcome::Ask) => format!("PUT TO THE USER ({rule}) {tool}"),
        (Topic::Gate, Outcome::Excepted) => format!("ALLOWED BY THE USER ({rule}) {tool}"),
        _ => return None,
    };
    // No line of a command may pass for a line of the record.
    let summary = entry.summary.replace('\n', "\n    ");
    Some(format!("- {label}: {summary}\n"))
}
