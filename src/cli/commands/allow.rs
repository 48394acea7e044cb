//! `allow`.

use std::path::Path;

use serde_json::json;
use strum::VariantArray;

use crate::cli::args::{AllowOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{change, prompt, targets};
use crate::error::Result;
use crate::host::{Target, registry};
use crate::i18n::{notice, t};
use crate::install;
use crate::journal::exceptions::{self, Exception};
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::in_force::InForce;
use crate::policy::{AllowRule, RuleId, administrator};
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
    let mut lasting: Vec<(&Target, AllowRule)> = Vec::new();
    for target in &present {
        for entry in InForce::of(target.host.store()).policy.gate.allow {
            if lasting.iter().all(|(_, known)| *known != entry) {
                lasting.push((target, entry));
            }
        }
    }
    let Some(id) = &options.revoke else {
        list(output, &granted, &lasting, &blocks);
        return Ok(true);
    };
    prompt::require_yes(common)?;
    if id == "all" {
        lasting.retain(|(target, _)| !administrator::decides(target.host.store()));
    } else {
        let ids = lasting
            .iter()
            .map(|(_, it)| it.id())
            .chain(granted.iter().map(|(_, it)| it.id.clone()));
        let id = pick(ids.collect(), id, String::as_str, "allow")?;
        granted.retain(|(_, it)| it.id == id);
        lasting.retain(|(_, it)| it.id() == id);
    }
    revoke(common, output, &granted, &lasting)
}

/// A line of the log for what is done in a terminal.
fn by_user(outcome: Outcome) -> LogEntry {
    LogEntry::new(Topic::Exception, outcome, &Default::default(), "")
}

fn revoke(
    common: &Common,
    output: &mut Output,
    granted: &[(&Store, Exception)],
    lasting: &[(&Target, AllowRule)],
) -> AllWell {
    let count = granted.len() + lasting.len();
    if common.dry_run {
        output.changed = count > 0;
        output.line(&t!("would-revoke", count));
        return Ok(true);
    }
    for of_host in lasting.chunk_by(|one, other| std::ptr::eq(one.0, other.0)) {
        let (host, entries) = (
            &*of_host[0].0.host,
            Vec::from_iter(of_host.iter().map(|it| it.1.clone())),
        );
        change::make(common, output, host, &|| {
            install::revocation(host.store(), &entries)
        })?;
        for entry in &entries {
            journal::append(
                host.store(),
                &exceptions::record_of_lasting(entry, by_user(Outcome::Revoked)),
            );
        }
    }
    for (store, exception) in granted {
        exceptions::revoke(store, exception)?;
        journal::append(store, &exception.record(by_user(Outcome::Revoked)));
    }
    output.changed = count > 0;
    output.line(&t!("revoked", count));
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

fn list(
    output: &mut Output,
    granted: &[(&Store, Exception)],
    lasting: &[(&Target, AllowRule)],
    blocks: &[(Store, LogEntry)],
) {
    output.extend("exceptions", granted.iter().map(|(_, it)| json!(it)));
    let fields =
        |it: &AllowRule| json!({"id": it.id(), "rule": it.rule.name(), "subject": it.subject});
    output.extend("lasting", lasting.iter().map(|(_, it)| fields(it)));
    output.heading(&t!(if granted.is_empty() && lasting.is_empty() {
        "no-exceptions"
    } else {
        "exceptions"
    }));
    let row = |it: &Exception| vec![it.id.clone(), it.terms(), it.summary.clone()];
    let for_good = |it: &AllowRule| {
        vec![
            it.id(),
            t!("terms-always"),
            format!("{} ({})", it.rule.name(), it.summary()),
        ]
    };
    let rows = granted.iter().map(|(_, exception)| row(exception));
    output.table(rows.chain(lasting.iter().map(|(_, entry)| for_good(entry))));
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
        journal::append(store, &exception.record(by_user(Outcome::Granted)));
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
        let rule = RuleId::VARIANTS
            .iter()
            .find(|rule| rule.name() == block.rule);
        let entry = rule.map(|&rule| AllowRule {
            rule,
            subject: subject.clone(),
        });
        if let Some(entry) = entry {
            journal::append(
                store,
                &exceptions::record_of_lasting(&entry, by_user(Outcome::Granted)),
            );
            output.line(&t!(
                "allowed-always",
                path = store.policy(),
                id = entry.id()
            ));
        }
    }
    Ok(true)
}
