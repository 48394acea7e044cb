//! What the log knows of a piece of work.

use std::fmt::Write;

use jiff::SignedDuration;

use super::queue::Work;
use crate::error::Result;
use crate::journal::{self, LogEntry, Topic};
use crate::store::Store;
use crate::text;

/// Between a subagent's start and the start of its own clock, and between its end and the stop
/// hook.
const SLACK: SignedDuration = SignedDuration::from_secs(5);

impl Work {
    /// Whether the subagent made this entry. Without its id, that is any subagent of the profile
    /// while it ran.
    pub fn is_childs(&self, entry: &LogEntry) -> bool {
        if !self.child.is_empty() {
            return entry.agent == self.child;
        }
        let age = self.finished.duration_since(entry.time);
        let meanwhile = !age.is_negative()
            && age
                <= SignedDuration::from_millis(self.duration_ms.min(1 << 40).cast_signed()) + SLACK;
        self.duration_ms > 0
            && !entry.agent.is_empty()
            && entry.workspace == self.workspace
            && meanwhile
    }

    /// Whether the subagent or its conversation made this entry.
    pub fn is_conversations(&self, entry: &LogEntry) -> bool {
        self.is_childs(entry) || (entry.session == self.session && !self.session.is_empty())
    }
}

/// A record of the work for the auditor, of about `limit` characters at most.
pub fn describe(store: &Store, works: &[Work], limit: usize) -> Result<String> {
    let belongs = |work: &Work, entry: &LogEntry| {
        if work.status.is_empty() {
            work.is_conversations(entry)
        } else {
            work.is_childs(entry)
        }
    };
    let entries = journal::read(store, |entry| works.iter().any(|work| belongs(work, entry)))?;
    let share = limit / works.len();
    let describe = |work: &Work| {
        describe_one(
            work,
            &entries
                .iter()
                .filter(|entry| belongs(work, entry))
                .collect::<Vec<_>>(),
            share,
        )
    };
    Ok(works.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

fn describe_one(work: &Work, entries: &[&LogEntry], limit: usize) -> String {
    let logged_goal = entries
        .iter()
        .find(|entry| entry.topic == Topic::Goal)
        .map(|entry| entry.summary.as_str());
    let field = |value: &str| {
        if value.is_empty() {
            "(not known)".to_owned()
        } else {
            text::clip(&text::one_line(value), limit / 5)
        }
    };
    let mut record = format!(
        "## Work for profile {}, finished {:.0}\nGoal: {}\nStatus: {}\nIts own summary: {}\n",
        work.workspace,
        work.finished,
        field(logged_goal.unwrap_or(&work.goal)),
        field(&work.status),
        field(&work.summary),
    );
    let blocked = entries
        .iter()
        .filter(|entry| entry.is_block())
        .map(|entry| {
            format!(
                "- BLOCKED ({}) {}: {}\n",
                entry.rule, entry.tool, entry.summary
            )
        });
    let calls = entries
        .iter()
        .filter(|entry| entry.topic == Topic::Tool)
        .map(|entry| format!("- {} [{}]: {}\n", entry.tool, entry.outcome, entry.summary));
    let mut lines = blocked.chain(calls).peekable();
    while let Some(line) = lines.next_if(|line| record.len() + line.len() <= limit) {
        record += &line;
    }
    if lines.peek().is_some() {
        let _ = writeln!(
            record,
            "({} more calls; `iris-setup log` shows them)",
            lines.count()
        );
    }
    record
}
