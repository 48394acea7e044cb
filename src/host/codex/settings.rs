//! What we keep in `config.toml`: the trust in our hooks, and the lock on a running shell's input.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::Value;

use super::spec::{Codex, SHELL_INPUT, SPEC, read_settings};
use super::{entries, listing, trust};
use crate::edit::{Document, Format, Refusal};
use crate::error::Result;
use crate::host::config::registrar::Registration;
use crate::host::config::wanted::{InstallRun, OwnFile, Request, SharedFile, Wanted, editing};
use crate::site::Site;
use crate::sys::fs;

/// Records of trust, each a key and a checksum.
type Records = BTreeMap<String, String>;

/// Follows the addition to `hooks.json`, whose result decides the keys.
pub fn add(codex: &Codex, request: &Request, run: InstallRun, wanted: &mut Wanted) -> Result<()> {
    let (Some(site), Some(addition)) = (request.sites.first(), wanted.additions.first()) else {
        return Ok(());
    };
    let before = fs::read_text(&codex.hooks_path())?.unwrap_or_default();
    let after =
        (addition.add)(&before).map_err(|error| error.with_snippet(addition.snippet.clone()))?;
    let settings = read_settings(&codex.settings_path())?;
    let spellings = trust::spellings(codex);

    let mut records = Records::new();
    for (checksum, entry) in checksums(codex, request, &after, &settings) {
        if !trust::is_recorded(codex, &settings, &entry, &checksum) {
            let hook = format!("{}: {}", entry.event, entry.command);
            wanted.needs_consent.push(hook);
            if !run.consent && is_trusted_in(codex, &before, &entry, &settings) {
                wanted.endangered = vec![site.clone()];
            }
        }
        for directory in &spellings {
            records.insert(trust::key(directory, &entry), checksum.clone());
        }
    }

    let mut stale = our_keys(codex, &before, &settings);
    stale.retain(|key| !records.contains_key(key));
    if !run.consent {
        records.clear();
    }
    let unlocked: Option<Value> = fs::read_json(&memo_path(codex))?;
    let locks = request.policy.setup.lock_shell_input;
    if locks {
        let before = unlocked.as_ref().unwrap_or(settings.get(&SHELL_INPUT));
        wanted.files.push(memo(codex, site, before));
    }
    let add = editing(&codex.settings_path(), Format::Toml, move |settings| {
        forget(settings, &stale)?;
        remember(settings, &records)?;
        if locks {
            settings.set(&SHELL_INPUT, &false.into())
        } else {
            unlock(settings, unlocked.as_ref())
        }
    });
    wanted.additions.push(file(codex, site)?.adding(add));
    Ok(())
}

pub fn file(codex: &Codex, site: &Site) -> Result<SharedFile> {
    let path = codex.settings_path();
    let hooks = fs::read_lossily(&codex.hooks_path())?;
    let unlocked: Option<Value> = fs::read_json(&memo_path(codex))?;
    let installation = codex.0.clone();
    let strip = editing(&path, Format::Toml, move |settings| {
        let keys = our_keys(&Codex(installation.clone()), &hooks, settings);
        forget(settings, &keys)?;
        unlock(settings, unlocked.as_ref())
    });
    Ok(SharedFile::new(path, Some(site.clone()), strip))
}

/// Our entries in a `hooks.json`. One that does not parse has none, and its own edit says why.
fn our_entries(codex: &Codex, hooks: &str) -> Vec<Registration> {
    let Ok(hooks) = Document::parse(Format::Json, hooks) else {
        return Vec::new();
    };
    let mut entries = SPEC.registrar.entries(&hooks, &codex.0.env);
    entries.retain(Registration::is_ours);
    entries
}

/// Our entries, each with the checksum that Codex wants for it.
fn checksums(
    codex: &Codex,
    request: &Request,
    hooks: &str,
    settings: &Document,
) -> Vec<(String, Registration)> {
    let ours = our_entries(codex, hooks).into_iter();
    let mut checksums = Vec::from_iter(ours.map(|entry| (trust::checksum(&entry), entry)));
    let is_recorded = |(sum, entry): &(String, _)| trust::is_recorded(codex, settings, entry, sum);
    // If Codex does not answer, the doctor that follows says so.
    if !checksums.iter().all(is_recorded)
        && let Ok(Some(listing)) = listing::ask(codex, request.presence, hooks)
    {
        for (checksum, entry) in &mut checksums {
            if let Some(listed) = listing.find(entry) {
                checksum.clone_from(&listed.current_hash);
            }
        }
    }
    checksums
}

/// Whether the hook that `entry` is to replace runs today.
fn is_trusted_in(codex: &Codex, hooks: &str, entry: &Registration, settings: &Document) -> bool {
    our_entries(codex, hooks).iter().any(|old| {
        old.hook == entry.hook
            && old.event == entry.event
            && trust::is_recorded(codex, settings, old, &trust::checksum(old))
    })
}

/// The records at the positions of our entries, and those that our entries have left elsewhere.
fn our_keys(codex: &Codex, hooks: &str, settings: &Document) -> BTreeSet<String> {
    let mut at_ours = Vec::new();
    for entry in our_entries(codex, hooks) {
        let spellings = trust::spellings(codex).into_iter();
        at_ours.extend(spellings.map(|directory| trust::key(&directory, &entry)));
    }
    let usual = SPEC.hooks.iter().map(|hook| entries::usual(&codex.0, hook));
    let checksums = Vec::from_iter(usual.map(|entry| trust::checksum(&entry)));
    let has_our_checksum = |key: &String| {
        let recorded = settings.get(&trust::field(key, trust::CHECKSUM));
        checksums.iter().any(|checksum| recorded == checksum)
    };
    let keys = settings.keys(&trust::STATE).into_iter();
    keys.filter(|key| at_ours.contains(key) || has_our_checksum(key))
        .collect()
}

fn forget(settings: &mut Document, keys: &BTreeSet<String>) -> Result<(), Refusal> {
    for key in keys {
        if !settings.get(&trust::record(key)).is_null() {
            settings.remove(&trust::record(key))?;
        }
    }
    Ok(())
}

fn remember(settings: &mut Document, records: &Records) -> Result<(), Refusal> {
    for (key, checksum) in records {
        let field = trust::field(key, trust::CHECKSUM);
        settings.set(&field, &checksum.as_str().into())?;
        if settings.get(&trust::field(key, trust::ENABLED)) == false {
            settings.remove(&trust::field(key, trust::ENABLED))?;
        }
    }
    Ok(())
}

/// While we lock the shell's input, this file holds the setting's earlier value, or `null`.
fn memo_path(codex: &Codex) -> PathBuf {
    codex.0.store.installed.join("shell-input-before.json")
}

fn memo(codex: &Codex, site: &Site, unlocked: &Value) -> OwnFile {
    OwnFile::of_site(memo_path(codex), site, format!("{unlocked}\n"))
}

pub fn stored_memo(codex: &Codex, site: &Site) -> Result<Option<OwnFile>> {
    let unlocked = fs::read_json(&memo_path(codex))?;
    Ok(unlocked.map(|unlocked| memo(codex, site, &unlocked)))
}

fn unlock(settings: &mut Document, unlocked: Option<&Value>) -> Result<(), Refusal> {
    match unlocked.filter(|_| settings.get(&SHELL_INPUT) == false) {
        None => Ok(()),
        Some(Value::Null) => settings.remove(&SHELL_INPUT),
        Some(value) => settings.set(&SHELL_INPUT, value),
    }
}
