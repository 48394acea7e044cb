//! `log`.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use strum::VariantArray;

use crate::audit::summary::Summary;
use crate::cli::args::{Common, LogOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::{targets, timeline};
use crate::error::{Error, Result};
use crate::i18n::{notice, t};
use crate::journal::{self, Follower, LogEntry};
use crate::policy::RuleId;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;

const USUAL_LIMIT: usize = 30;

pub fn run(common: &Common, options: &LogOptions, output: &mut Output) -> AllWell {
    let rules = RuleId::VARIANTS.iter().map(|rule| rule.name());
    if let Some(rule) = &options.rule
        && rules.clone().all(|known| known != rule)
    {
        let known = rules.collect::<Vec<_>>().join(", ");
        return Err(Error::usage(notice!("rule-unknown", rule, known)));
    }
    let is =
        |wanted: &Option<String>, found: &str| wanted.as_ref().is_none_or(|wanted| wanted == found);
    let stores = targets::data_stores(common)?;
    let is_meant = targets::is_meant(common, &stores[0]);
    let project = options
        .project
        .as_ref()
        .map(|it| common.env.absolute(it))
        .transpose()?;
    let limit = options
        .limit
        .unwrap_or(if options.timeline { 0 } else { USUAL_LIMIT });
    let keep = |entry: &LogEntry| {
        is_meant(entry)
            && (!entry.probe || options.probes || common.json)
            && (!options.blocked || entry.is_block())
            && options.event.is_none_or(|topic| topic == entry.topic)
            && is(&options.rule, &entry.rule)
            && is(&options.tool, &entry.tool)
            && [&*entry.session, &entry.agent, entry.conversation()]
                .iter()
                .any(|it| is(&options.session, it))
            && options.until.is_none_or(|until| entry.time < until)
            && project.as_ref().is_none_or(|project| is_in(entry, project))
            && (!options.timeline || timeline::has(entry))
            && common.covers(&entry.workspace)
    };
    // What is there is shown even if hooks can add nothing more.
    let is_usable = stores.iter().try_for_each(journal::require_usable);
    if options.summary {
        let summary = Summary::of(&stores, options.since, output.json, keep)?;
        if !summary.is_empty() || is_usable.is_ok() {
            show_summary(output, &summary);
        }
        return is_usable.map(|()| true);
    }
    let mut entries = latest(&stores, options, limit, keep)?;
    if entries.is_empty() && is_usable.is_err() {
        return is_usable.map(|()| true);
    }
    let is_cut = limit > 0 && entries.len() > limit;
    if is_cut {
        entries.drain(..entries.len() - limit);
    }
    if options.follow {
        is_usable?;
        return follow(output, &stores, entries, keep).map(|()| true);
    }
    output.extend("entries", entries.iter().map(|entry| json!(entry)));
    match &entries[..] {
        _ if output.json => {}
        [] => output.line(&t!("no-entries")),
        _ if options.timeline => timeline::show(output, &entries),
        _ => output.table(entries.iter().map(|entry| row(entry, &stores))),
    }
    output.field("truncated", is_cut.into());
    if is_cut {
        output.aside(&t!("log-cut", limit));
    }
    if let Some(since) = options.since
        && let Some(time) = stores
            .iter()
            .filter_map(journal::dropped_before)
            .max()
            .filter(|it| *it > since)
    {
        output.aside(&t!("log-starts-later", time = clock::shown(time)));
    }
    is_usable.map(|()| true)
}

/// A project that is gone has a log too, so its path is tried as written and with links resolved.
fn is_in(entry: &LogEntry, project: &Path) -> bool {
    let is_inside = |place: &String| {
        Path::new(place).starts_with(project)
            || Path::new(place).starts_with(fs::real_path(project))
    };
    is_inside(&entry.workspace.0) || is_inside(&entry.directory)
}

fn show_summary(output: &mut Output, summary: &Summary) {
    output.extend("summary", summary.totals());
    output.field("since", json!(summary.since));
    output.extend("profiles", summary.digests());
    if output.json {
        return;
    }
    output.line(&t!("summary-since", time = clock::shown(summary.since)));
    if summary.sections().next().is_none() {
        output.line(&t!("no-entries"));
    }
    for (name, lines) in summary.sections() {
        output.raw("");
        match name {
            "" => output.heading(&t!("summary-unknown")),
            name => output.heading(name),
        }
        lines.iter().for_each(|line| output.paragraph("  ", line));
    }
}

/// Oldest first. Each log is read back only as far as the options need, and one entry more, which
/// tells that there are others.
fn latest(
    stores: &[Store],
    options: &LogOptions,
    limit: usize,
    keep: impl Fn(&LogEntry) -> bool,
) -> Result<Vec<LogEntry>> {
    let since = options.since.unwrap_or(Timestamp::MIN);
    let limit = match limit {
        0 => usize::MAX,
        limit => limit.saturating_add(1),
    };
    let topic = options.event.map(|topic| topic.to_string());
    let value = [&options.session, &options.rule, &options.tool, &topic];
    let mut entries = Vec::new();
    for store in stores {
        let mut recent = journal::read_back(store).since(since);
        if let Some(value) = value.iter().find_map(|value| value.as_ref()) {
            recent = recent.with_value(value);
        } else if options.blocked {
            recent = recent.with_value("rule");
        }
        let kept = recent.filter(|entry| entry.as_ref().map_or(true, &keep));
        for entry in kept.take(limit) {
            entries.push(entry?);
        }
    }
    entries.reverse();
    entries.sort_by_key(|entry| entry.time);
    Ok(entries)
}

fn row(entry: &LogEntry, stores: &[Store]) -> Vec<String> {
    let LogEntry {
        outcome, rule, id, ..
    } = entry;
    let duration = entry.duration_ms.map(|ms| format!("{ms}ms"));
    let duration = duration.unwrap_or_default();
    let probe = match (entry.probe, entry.by_hand) {
        (true, _) => "(probe)".to_owned(),
        (_, true) => t!("log-by-hand"),
        _ => String::new(),
    };
    let summary = if entry.summary.is_empty() {
        &entry.reason
    } else {
        &entry.summary
    };
    let mut place = fs::name_of(entry.workspace.0.as_ref()).to_owned();
    if stores.len() > 1 {
        place = format!("{} {place}", entry.host);
    }
    vec![
        clock::shown(entry.time),
        place,
        entry.topic.to_string(),
        format!("{outcome} {rule} {id} {duration} {probe}"),
        format!("{} {}", entry.tool, entry.hook),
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
    let followers = stores.iter().map(Follower::at_end);
    let mut followers = followers.collect::<Result<Vec<_>>>()?;
    loop {
        for entry in entries.drain(..).filter(&keep) {
            let line = if output.json {
                json!(entry).to_string()
            } else {
                output.safe(&text::one_line(&row(&entry, stores).join(" ")))
            };
            if !output.note_write(writeln!(std::io::stdout(), "{line}")) {
                return Ok(());
            }
        }
        std::thread::sleep(Duration::from_millis(200));
        for follower in &mut followers {
            entries.extend(follower.news()?);
        }
    }
}
