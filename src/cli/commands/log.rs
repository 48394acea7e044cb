//! `log`.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use strum::VariantArray;

use crate::cli::args::{Common, LogOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::targets;
use crate::error::Result;
use crate::i18n::{notice, t};
use crate::journal::{self, Follower, LogEntry};
use crate::policy::RuleId;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;

pub fn run(common: &Common, options: &LogOptions, output: &mut Output) -> AllWell {
    let rules = RuleId::VARIANTS.iter().map(|rule| rule.name());
    if let Some(rule) = &options.rule
        && rules.clone().all(|known| known != rule)
    {
        let known = rules.collect::<Vec<_>>().join(", ");
        output.warn(&notice!("rule-unknown", rule = rule, known = known));
    }
    let is =
        |wanted: &Option<String>, found: &str| wanted.as_ref().is_none_or(|wanted| wanted == found);
    let stores = targets::data_stores(common)?;
    let is_meant = targets::is_meant(common, &stores[0]);
    let keep = |entry: &LogEntry| {
        is_meant(entry)
            && (!options.blocked || entry.is_block())
            && options.event.is_none_or(|topic| topic == entry.topic)
            && is(&options.rule, &entry.rule)
            && is(&options.tool, &entry.tool)
            && (is(&options.session, &entry.session) || is(&options.session, &entry.agent))
            && common.covers(&entry.workspace)
    };
    let since = options.since.map_or(Timestamp::MIN, clock::before);
    let limit = match options.limit {
        limit if limit > 0 && !options.summary => limit,
        _ => usize::MAX,
    };
    let mut entries = Vec::new();
    for store in &stores {
        let mut recent = journal::read_back(store).since(since);
        if let Some(value) = options.session.as_ref().or(options.rule.as_ref()) {
            recent = recent.with_value(value);
        }
        let kept = recent.filter(|entry| entry.as_ref().map_or(true, keep));
        entries.extend(kept.take(limit).collect::<Result<Vec<_>>>()?);
    }
    entries.reverse();
    entries.sort_by_key(|entry| entry.time);
    // What is there is shown even if hooks can add nothing more.
    let is_usable = stores.iter().try_for_each(journal::require_usable);
    if entries.is_empty() && is_usable.is_err() {
        return is_usable.map(|()| true);
    }
    if options.summary {
        summarise(output, &entries);
        return is_usable.map(|()| true);
    }
    if options.limit > 0 {
        entries.drain(..entries.len().saturating_sub(options.limit));
    }
    if options.follow {
        is_usable?;
        return follow(output, &stores, entries, keep).map(|()| true);
    }
    output.extend("entries", entries.iter().map(|entry| json!(entry)));
    match &entries[..] {
        _ if output.json => {}
        [] => output.line(&t!("no-entries")),
        _ => output.table(entries.iter().map(row)),
    }
    is_usable.map(|()| true)
}

fn row(entry: &LogEntry) -> Vec<String> {
    let LogEntry {
        outcome,
        rule,
        id,
        tool,
        hook,
        ..
    } = entry;
    let duration = entry
        .duration_ms
        .map(|milliseconds| format!("{milliseconds}ms"))
        .unwrap_or_default();
    let probe = if entry.probe { "(probe)" } else { "" };
    let summary = if entry.summary.is_empty() {
        &entry.reason
    } else {
        &entry.summary
    };
    vec![
        clock::shown(entry.time),
        fs::name_of(entry.workspace.0.as_ref()).into(),
        entry.topic.to_string(),
        format!("{outcome} {rule} {id} {duration} {probe}"),
        format!("{tool} {hook}"),
        summary.clone(),
    ]
}

/// Prints `entries` and then each new one, until nobody reads any more.
fn follow(
    output: &Output,
    stores: &[Store],
    mut entries: Vec<LogEntry>,
    keep: impl Fn(&LogEntry) -> bool,
) -> Result<()> {
    let mut followers = stores
        .iter()
        .map(Follower::at_end)
        .collect::<Result<Vec<_>>>()?;
    loop {
        for entry in entries.drain(..).filter(&keep) {
            let line = if output.json {
                json!(entry).to_string()
            } else {
                output.safe(&text::one_line(&row(&entry).join(" ")))
            };
            if writeln!(std::io::stdout(), "{line}").is_err() {
                return Ok(());
            }
        }
        std::thread::sleep(Duration::from_millis(200));
        for follower in &mut followers {
            entries.extend(follower.news()?);
        }
    }
}

fn summarise(output: &mut Output, entries: &[LogEntry]) {
    let mut counts = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.probe) {
        *counts
            .entry([
                entry.topic.to_string(),
                entry.outcome.to_string(),
                entry.rule.clone(),
            ])
            .or_insert(0_usize) += 1;
    }
    output.extend("summary", []);
    for ([event, outcome, rule], count) in &counts {
        let fields = json!({"event": event, "outcome": outcome, "rule": rule, "count": count});
        output.extend("summary", [fields]);
    }
    if counts.is_empty() {
        output.line(&t!("no-entries"));
    }
    output.table(
        counts
            .into_iter()
            .map(|([event, outcome, rule], count)| vec![count.to_string(), event, outcome, rule]),
    );
}
