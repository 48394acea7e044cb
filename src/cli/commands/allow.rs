//! `allow`.

use std::time::Duration;

use serde_json::json;

use crate::cli::args::{Allow, Common};
use crate::cli::output::Output;
use crate::cli::{AllWell, prompt, targets};
use crate::error::{AtPath, Error};
use crate::host;
use crate::i18n::{notice, t};
use crate::journal::exceptions::{self, Exception};
use crate::journal::{self, LogEntry};
use crate::store::Store;
use crate::sys::clock;

const ONCE_WITHIN: Duration = Duration::from_secs(3_600);
const BLOCKS_LISTED: usize = 5;

pub fn run(common: &Common, options: &Allow, output: &mut Output) -> AllWell {
    let targets = targets::present(common)?;
    let stores: Vec<_> = targets.iter().map(|target| target.host.store()).collect();
    let blocks_in = |store| {
        journal::read(store, |entry| entry.is_block() && !entry.probe && !entry.id.is_empty())
            .into_iter()
            .map(move |entry| (store, entry))
    };
    let mut blocks: Vec<_> = stores.iter().copied().flat_map(blocks_in).collect();
    blocks.sort_by_key(|(_, entry)| entry.time);
    let granted: Vec<_> = stores
        .iter()
        .flat_map(|store| exceptions::list(store).into_iter().map(|exception| (*store, exception)))
        .collect();
    match (&options.id, &options.revoke) {
        (Some(id), _) => {
            let (store, block) = super::pick(blocks, id, |(_, entry)| &entry.id, "iris-setup log --blocked")?;
            grant(common, output, store, block, options.period)
        }
        (None, Some(id)) => {
            prompt::require_mandate(common)?;
            let revoked = if id == "all" {
                granted
            } else {
                vec![super::pick(granted, id, |(_, exception)| &exception.id, "iris-setup allow")?]
            };
            for (store, exception) in revoked.iter().filter(|_| !common.dry_run) {
                exceptions::revoke(store, exception).at(&store.exceptions())?;
            }
            output.changed = !revoked.is_empty();
            output.line(&t!("revoked", count = revoked.len()));
            Ok(true)
        }
        (None, None) => {
            output.extend("exceptions", granted.iter().map(|(_, exception)| json!(exception)));
            output.heading(&t!(if granted.is_empty() { "no-exceptions" } else { "exceptions" }));
            output.table(
                &granted
                    .iter()
                    .map(|(_, exception)| vec![exception.id.clone(), terms(exception), exception.summary.clone()])
                    .collect::<Vec<_>>(),
            );
            if !blocks.is_empty() {
                output.heading(&t!("latest-blocks"));
                let row = |(_, entry): &(_, LogEntry)| {
                    vec![entry.id.clone(), clock::ago(entry.time), entry.rule.clone(), entry.summary.clone()]
                };
                output.table(&blocks[blocks.len().saturating_sub(BLOCKS_LISTED)..].iter().map(row).collect::<Vec<_>>());
            }
            Ok(true)
        }
    }
}

fn terms(exception: &Exception) -> String {
    t!(if exception.once { "terms-once" } else { "terms-until" }, time = super::time(exception.expires))
}

fn grant(common: &Common, output: &mut Output, store: &Store, block: LogEntry, period: Option<Duration>) -> AllWell {
    // The gate blocks this command too; this catches a copy of it under another name.
    if host::inside_agent() {
        return Err(Error::from(notice!("allow-inside-agent")));
    }
    prompt::require_mandate(common)?;
    output.line(&format!("{}\n  {}: {}", block.summary, block.rule, block.reason));
    let expires = clock::now() + period.unwrap_or(ONCE_WITHIN);
    let exception = Exception {
        id: block.id,
        fingerprint: block.fingerprint,
        rule: block.rule,
        summary: block.summary,
        once: period.is_none(),
        expires,
    };
    if prompt::is_possible(common) && !prompt::confirm(&t!("ask-allow", terms = terms(&exception)), Some(false))? {
        return Err(prompt::cancelled());
    }
    if !common.dry_run {
        exceptions::grant(store, &exception).at(&store.exceptions())?;
        output.line(&t!("allowed", terms = terms(&exception)));
    }
    output.changed = true;
    output.extend("exceptions", [json!(exception)]);
    Ok(true)
}
