//! The keys that have got out, and so have to be replaced.

use std::collections::HashSet;
use std::path::Path;

use jiff::Timestamp;

use crate::catalogue::services;
use crate::edit::dotenv;
use crate::error::Result;
use crate::host::{Concern, Host};
use crate::i18n::{notice, t};
use crate::journal::{self, LeakedKey, LogEntry, Outcome};
use crate::policy::RuleId;
use crate::severity::Severity;
use crate::sys::clock;

/// The latest first, each once. `is_meant` picks among the entries of the log.
pub fn to_rotate(
    host: &dyn Host,
    since: Timestamp,
    is_meant: impl Fn(&LogEntry) -> bool,
) -> Result<Vec<Concern>> {
    let mut entries = Vec::new();
    for outcome in [Outcome::Leaked, Outcome::Observe] {
        let recent = journal::read_back(host.store()).since(since);
        for entry in recent.with_value(&outcome.to_string()) {
            entries.extend(
                Some(entry?).filter(|it| it.outcome == outcome && !it.is_trial() && is_meant(it)),
            );
        }
    }
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
    let mut concerns = Vec::new();
    for entry in &entries {
        let (keys, to) = keys_and_receiver(host, entry);
        let current = keys.iter().filter(|key| !is_replaced(key));
        concerns.extend(current.map(|key| concern(key, &to, entry)));
    }
    let mut listed = HashSet::new();
    concerns.retain(|concern| listed.insert(concern.key.clone()));
    Ok(concerns)
}

/// In observe mode a call that sends a secret out has run.
fn keys_and_receiver(host: &dyn Host, entry: &LogEntry) -> (Vec<LeakedKey>, String) {
    if entry.outcome == Outcome::Leaked {
        return (
            entry.keys.clone(),
            t!("rotate-to-model", host = host.spec().title),
        );
    }
    let sent = entry
        .subject
        .as_ref()
        .filter(|_| entry.rule == RuleId::Exfil.name());
    let Some(sent) = sent else {
        return Default::default();
    };
    let key = LeakedKey {
        label: sent.secret.clone(),
        ..LeakedKey::default()
    };
    (vec![key], [&*sent.host, &sent.tool].concat())
}

/// Whether its variable has another value by now.
fn is_replaced(key: &LeakedKey) -> bool {
    let text = dotenv::read(Path::new(&key.file)).unwrap_or_default();
    let has_it = dotenv::entries(&text).any(|(_, value)| LeakedKey::sign_of(value) == key.sign);
    !has_it && dotenv::get(&text, &key.name).is_some()
}

fn concern(key: &LeakedKey, to: &str, entry: &LogEntry) -> Concern {
    let names = [&key.service, &key.name, &key.label];
    let mut issuers = names.into_iter().flat_map(|name| services::named_in(name));
    let page = issuers
        .find(|it| !it.revoke.is_empty())
        .map_or("", |it| it.revoke);
    let known = |text: &str| if text.is_empty() { "no" } else { "yes" };
    let (file, when) = (&key.file, clock::shown(entry.time));
    let (has_file, has_page) = (known(file), known(page));
    Concern {
        id: "rotate",
        severity: Severity::High,
        key: format!("rotate {} {}", key.title(), key.sign),
        notice: notice!(
            "concern-rotate",
            key = key.title(),
            has_file,
            file,
            to,
            when,
            has_page,
            page
        ),
    }
}
