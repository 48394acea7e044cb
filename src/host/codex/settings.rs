//! What we keep in `config.toml`: the trust in our hooks, the lock on a running shell's input, and
//! the variables that start our filter.

use std::collections::{BTreeMap, BTreeSet};

use super::spec::{Codex, SHELL_INPUT, SPEC, read_settings};
use super::{entries, filter, listing, trust};
use crate::edit::{Document, Format, Refusal};
use crate::error::Result;
use crate::host::config::imposed::Imposed;
use crate::host::config::registrar::Registration;
use crate::host::config::wanted::{
    InstallRun, OwnFile, Request, SharedFile, Unapproved, Wanted, editing,
};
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
    let mut stale = our_keys(codex, &before, &settings);
    for (checksum, entry) in checksums(codex, request, &after, &settings) {
        // Consent is to a command. It holds when only the entry's other fields change.
        let trusted = trusted_command(codex, &before, &entry, &settings);
        let has_consent = trusted.as_ref() == Some(&entry.command);
        if !has_consent && !trust::is_recorded(codex, &settings, &entry, &checksum) {
            let hook = codex.0.spec.hook(&entry.event);
            wanted
                .needs_consent
                .extend(hook.map(|hook| Unapproved::to(hook, &entry.command)));
            if !run.consent && trusted.is_some() {
                wanted.endangered = vec![site.clone()];
            }
        }
        for directory in &spellings {
            let key = trust::key(directory, &entry);
            stale.remove(&key);
            if run.consent || has_consent {
                records.insert(key, checksum.clone());
            }
        }
    }

    let mut imposed = imposed(codex, request.policy.setup.lock_shell_input)?;
    // The variables have our code run, as a hook does.
    if !run.consent && !wanted.needs_consent.is_empty() {
        imposed.retain(Imposed::is_ours);
    }
    let memos = imposed
        .iter()
        .filter_map(|it| it.wanted_memo(site, &settings));
    wanted.files.extend(memos);
    wanted
        .files
        .push(filter::startup_file(codex, site, &settings)?);
    let add = editing(&codex.settings_path(), Format::Toml, move |settings| {
        forget(settings, &stale)?;
        remember(settings, &records)?;
        imposed.iter().try_for_each(|it| it.converge(settings))
    });
    wanted.additions.push(file(codex, site)?.adding(add));
    Ok(())
}

pub fn file(codex: &Codex, site: &Site) -> Result<SharedFile> {
    let path = codex.settings_path();
    let hooks = fs::read_lossily(&codex.hooks_path())?;
    let imposed = imposed(codex, false)?;
    let installation = codex.0.clone();
    let strip = editing(&path, Format::Toml, move |settings| {
        let keys = our_keys(&Codex(installation.clone()), &hooks, settings);
        forget(settings, &keys)?;
        imposed.iter().try_for_each(|it| it.take_back(settings))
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

/// The command of the hook that `entry` is to replace, if that runs today.
fn trusted_command(
    codex: &Codex,
    hooks: &str,
    entry: &Registration,
    settings: &Document,
) -> Option<String> {
    let old = our_entries(codex, hooks).into_iter().find(|old| {
        old.hook == entry.hook
            && old.event == entry.event
            && trust::is_recorded(codex, settings, old, &trust::checksum(old))
    });
    old.map(|old| old.command)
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

fn imposed(codex: &Codex, locks_input: bool) -> Result<Vec<Imposed>> {
    let lock = Imposed::new(&codex.0.store, "shell-input", &SHELL_INPUT, false)?;
    let variables = filter::variables(codex)?;
    Ok(Vec::from_iter(
        [lock.only_if(locks_input)].into_iter().chain(variables),
    ))
}

/// The files that go with those settings, as far as they are there.
pub fn stored_files(codex: &Codex, site: &Site) -> Result<Vec<OwnFile>> {
    let imposed = imposed(codex, false)?;
    let mut files = Vec::from_iter(imposed.iter().filter_map(|it| it.stored_memo(site)));
    // Settings that do not parse are reported by their own check.
    if let Ok(settings) = read_settings(&codex.settings_path()) {
        files.push(filter::startup_file(codex, site, &settings)?);
    }
    Ok(files)
}
