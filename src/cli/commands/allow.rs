//! `allow`.

use std::path::Path;

use serde_json::json;

use crate::cli::args::{AllowOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{change, prompt, targets};
use crate::error::Result;
use crate::host::{Target, registry};
use crate::i18n::{notice, t};
use crate::install;
use crate::journal::exceptions::{self, Exception};
use crate::journal::{self, LogEntry};
use crate::policy::administrator;
use crate::policy::in_force::InForce;
use crate::store::Store;
use crate::sys::{clock, fs};

const BLOCKS_LISTED: usize = 5;

pub fn run(common: &Common, options: &AllowOptions, output: &mut Output) -> AllWell {
    let present = targets::present(common)?;
    let mut stores = Vec::from_iter(present.iter().map(|target| target.host.store().clone()));
    let blocks = blocks(common)?;
    if let Some(id) = &options.id {
        let (store, block) = pick(blocks, id, |(_, entry)| &entry.id, "log --blocked")?;
        return grant(common, output, &store, block, options);
    }
    for (store, _) in &blocks {
        if !stores.contains(store) {
            stores.push(store.clone());
        }
    }
    let mut granted = Vec::new();
    for store in &stores {
        for exception in exceptions::list(store)? {
            // Hosts that share their exceptions each list them.
            if granted.iter().all(|(_, known)| *known != exception) {
                granted.push((store, exception));
            }
        }
    }
    let Some(id) = &options.revoke else {
        list(output, &granted, &blocks);
        return Ok(true);
    };
    prompt::require_yes(common)?;
    if id != "all" {
        granted = vec![pick(granted, id, |(_, it)| &it.id, "allow")?];
    }
    output.changed = !granted.is_empty();
    if common.dry_run {
        output.line(&t!("would-revoke", count = granted.len()));
        return Ok(true);
    }
    for (store, exception) in &granted {
        exceptions::revoke(store, exception)?;
    }
    output.line(&t!("revoked", count = granted.len()));
    Ok(true)
}

/// The blocks that can be allowed, oldest first, each with the installation that made it.
fn blocks(common: &Common) -> Result<Vec<(Store, LogEntry)>> {
    let mut blocks = Vec::new();
    for store in targets::data_stores(common)? {
        let is_meant = targets::is_meant(common, &store);
        for entry in journal::read(&store, |entry| is_meant(entry) && entry.can_be_allowed())? {
            let mut maker = store.clone();
            if !entry.installation.is_empty()
                && fs::real_path(&store.installed) != Path::new(&entry.installation)
            {
                maker.installed = entry.installation.clone().into();
                // The installation that blocked it is gone, so an exception would do nothing.
                if !maker.receipt().exists() {
                    continue;
                }
            }
            blocks.push((maker, entry));
        }
    }
    blocks.sort_by_key(|(_, entry)| entry.time);
    Ok(blocks)
}

fn list(output: &mut Output, granted: &[(&Store, Exception)], blocks: &[(Store, LogEntry)]) {
    output.extend("exceptions", granted.iter().map(|(_, it)| json!(it)));
    output.heading(&t!(if granted.is_empty() {
        "no-exceptions"
    } else {
        "exceptions"
    }));
    let row = |it: &Exception| vec![it.id.clone(), it.terms(), it.summary.clone()];
    output.table(granted.iter().map(|(_, exception)| row(exception)));
    if !blocks.is_empty() {
        output.heading(&t!("latest-blocks"));
        let latest = blocks[blocks.len().saturating_sub(BLOCKS_LISTED)..].iter();
        output.table(latest.map(|(_, entry)| {
            vec![
                entry.id.clone(),
                clock::ago(entry.time),
                entry.rule.clone(),
                entry.summary.clone(),
            ]
        }));
    }
}

fn grant(
    common: &Common,
    output: &mut Output,
    store: &Store,
    block: LogEntry,
    options: &AllowOptions,
) -> AllWell {
    // The gate blocks this command too; this catches a copy of it under another name.
    if registry::inside_agent(&common.env) {
        return Err(notice!("allow-inside-agent").into());
    }
    if administrator::decides(store) {
        let gate = InForce::of(store).policy.gate;
        let request = administrator::request(store, &gate, &block.rule, block.subject.as_ref());
        return Err(request.into());
    }
    prompt::require_yes(common)?;
    output.line(&format!(
        "{}\n  {}: {}",
        block.summary, block.rule, block.reason
    ));
    if options.always {
        return write_into_policy(common, output, store, &block);
    }
    let exception = Exception::for_block(&block, options.period);
    if prompt::is_possible(common)
        && !prompt::confirm(&t!("ask-allow", terms = exception.terms()), Some(false))?
    {
        return Err(prompt::cancelled());
    }
    if !common.dry_run {
        exceptions::grant(store, &exception)?;
        output.line(&t!("allowed", terms = exception.terms()));
    }
    output.changed = true;
    output.extend("exceptions", [json!(exception)]);
    Ok(true)
}

fn write_into_policy(
    common: &Common,
    output: &mut Output,
    store: &Store,
    block: &LogEntry,
) -> AllWell {
    let Some(subject) = &block.subject else {
        return Err(notice!("allow-inexact", id = block.id).into());
    };
    let targets = targets::present(common)?;
    let maker = fs::real_path(&store.installed);
    let is_maker = |target: &&Target| fs::real_path(&target.host.store().installed) == maker;
    let Some(target) = targets.iter().find(is_maker) else {
        return Err(notice!("allow-elsewhere", path = store.installed).into());
    };
    let store = target.host.store();
    change::make(common, output, &*target.host, &|| {
        install::allowance(store, &block.rule, subject)
    })?;
    if !common.dry_run {
        output.line(&t!("allowed-always", path = store.policy()));
    }
    Ok(true)
}
