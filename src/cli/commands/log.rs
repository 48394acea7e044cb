//! `log`.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use serde_json::json;

use crate::cli::args::{Common, Log};
use crate::cli::output::Output;
use crate::cli::{AllWell, targets};
use crate::i18n::t;
use crate::journal::{self, Follower, LogEntry};
use crate::sys::clock;

pub fn run(common: &Common, options: &Log, output: &mut Output) -> AllWell {
    let is = |wanted: &Option<String>, found: &str| wanted.as_ref().is_none_or(|wanted| wanted == found);
    let keep = |entry: &LogEntry| {
        (!options.blocked || entry.is_block())
            && is(&options.event, &entry.topic.to_string())
            && is(&options.rule, &entry.rule)
            && is(&options.tool, &entry.tool)
            && (is(&options.session, &entry.session) || is(&options.session, &entry.agent))
            && (common.profiles.is_empty() || common.profiles.contains(&entry.profile))
            && options.since.is_none_or(|period| clock::since(entry.time) <= period)
    };
    let stores = targets::data_stores(common)?;
    let mut entries: Vec<_> = stores.iter().flat_map(|store| journal::read(store, keep)).collect();
    let mut followers: Vec<_> = stores.iter().filter(|_| options.follow).map(Follower::at_end).collect();
    entries.sort_by_key(|entry| entry.time);
    if options.summary {
        summarise(output, &entries);
        return Ok(true);
    }
    if options.limit > 0 {
        entries.drain(..entries.len().saturating_sub(options.limit));
    }
    while options.follow && stream(output, &entries).is_ok() {
        std::thread::sleep(Duration::from_millis(200));
        entries = followers.iter_mut().flat_map(Follower::news).filter(keep).collect();
    }
    output.extend("entries", entries.iter().map(|entry| json!(entry)));
    match &entries[..] {
        _ if output.json => {}
        [] => output.line(&t!("no-entries")),
        _ => output.table(&entries.iter().map(row).collect::<Vec<_>>()),
    }
    Ok(true)
}

fn row(entry: &LogEntry) -> Vec<String> {
    let duration = entry.duration_ms.map(|milliseconds| format!("{milliseconds}ms")).unwrap_or_default();
    let outcome = format!(
        "{} {} {} {duration} {}",
        entry.outcome,
        entry.rule,
        entry.id,
        if entry.probe { "(probe)" } else { "" }
    );
    let summary = if entry.summary.is_empty() { &entry.reason } else { &entry.summary };
    let profile = crate::sys::fs::name_of(entry.profile.as_ref());
    vec![super::time(entry.time), profile.into(), entry.topic.to_string(), outcome, entry.tool.clone(), summary.clone()]
}

/// Fails once nobody reads any more.
fn stream(output: &Output, entries: &[LogEntry]) -> std::io::Result<()> {
    let line = |entry: &LogEntry| {
        if output.json { json!(entry).to_string() } else { output.safe(&crate::text::one_line(&row(entry).join(" "))) }
    };
    entries.iter().try_for_each(|entry| writeln!(std::io::stdout(), "{}", line(entry)))
}

fn summarise(output: &mut Output, entries: &[LogEntry]) {
    let mut counts = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.probe) {
        *counts.entry((entry.topic.to_string(), entry.outcome.to_string(), entry.rule.as_str())).or_insert(0_usize) +=
            1;
    }
    output.extend(
        "summary",
        counts.iter().map(
            |((event, outcome, rule), count)| json!({"event": event, "outcome": outcome, "rule": rule, "count": count}),
        ),
    );
    let rows: Vec<_> = counts
        .iter()
        .map(|((event, outcome, rule), count)| {
            vec![count.to_string(), event.to_string(), outcome.to_string(), rule.to_string()]
        })
        .collect();
    if rows.is_empty() { output.line(&t!("no-entries")) } else { output.table(&rows) }
}
