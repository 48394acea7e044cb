//! Which installations, and which sites in them, a command line means.

use super::args::{Common, Hosts};
use crate::error::Result;
use crate::host::{Adapter, Host, Target, registry};
use crate::i18n::{Lang, notice};
use crate::journal::LogEntry;
use crate::policy::{Policy, Setup};
use crate::receipt::Receipt;
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// The one host that the options name or imply.
pub fn named_host(common: &Common) -> Result<Option<&'static Adapter>> {
    match common.host() {
        Some(Hosts::All | Hosts::Several) => Ok(None),
        Some(Hosts::One(named)) => registry::meant(Some(named), &common.of_hosts),
        None => registry::meant(None, &common.of_hosts),
    }
}

/// What the options name or imply, or else what a policy's `setup.host` does.
pub fn hosts_meant(common: &Common, stored: &Setup) -> Result<Option<Hosts>> {
    let named = named_host(common)?.map(Hosts::One).or(common.host());
    let (None, Some(id)) = (named, &stored.host) else {
        return Ok(named);
    };
    let unknown = || notice!("host-unknown", id, known = Hosts::names().join(", "));
    Ok(Some(Hosts::called(id).ok_or_else(unknown)?))
}

/// The hosts that the person has: by their program, or by a directory that is not just our remains.
pub fn on_this_machine(common: &Common) -> Result<Vec<&'static Adapter>> {
    let mut found = Vec::new();
    for adapter in registry::HOSTS {
        let host = first_of(adapter, common)?;
        let store = host.store();
        let is_remains = !store.receipt().exists()
            && fs::list(host.root()).is_ok_and(|inside| inside == [store.installed.clone()]);
        if (host.root().exists() && !is_remains) || host.program(&Receipt::default()).is_some() {
            found.push(adapter);
        }
    }
    Ok(found)
}

/// Whether the hooks only wait for a host that has never been on this machine.
pub fn is_only_prepared(host: &dyn Host) -> bool {
    let store = host.store();
    let receipt = || Receipt::load(store).unwrap_or_default();
    store.made_directories().exists()
        && !store.bucket(Bucket::Fired).exists()
        && host.program(&receipt()).is_none()
}

/// The hosts that several `--host` options name, or else those on this machine.
pub fn several(common: &Common) -> Result<Vec<&'static Adapter>> {
    match common.host() {
        Some(Hosts::Several) => Ok(common.named_hosts()),
        _ => on_this_machine(common),
    }
}

/// Those of [`several`] that are not among `targets`.
pub fn left_out(common: &Common, targets: &[Target]) -> Result<Vec<Target>> {
    let mut others = several(common)?;
    others.retain(|other| targets.iter().all(|it| it.host.spec().id != other.spec.id));
    others.iter().map(|it| first_target(it, common)).collect()
}

/// The installation that `install` would write.
pub fn first_of(adapter: &Adapter, common: &Common) -> Result<Box<dyn Host>> {
    Ok(first_target(adapter, common)?.host)
}

fn first_target(adapter: &Adapter, common: &Common) -> Result<Target> {
    Ok((adapter.locate)(&common.env, &common.of_hosts)?.remove(0))
}

fn candidates(common: &Common) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    let adapters = match named_host(common)? {
        Some(named) => vec![named],
        None if matches!(common.host(), Some(Hosts::Several)) => common.named_hosts(),
        None => registry::HOSTS.to_vec(),
    };
    for adapter in adapters {
        targets.extend((adapter.locate)(&common.env, &common.of_hosts)?);
    }
    Ok(targets)
}

/// A host whose config cannot be read counts, so that the command says what is wrong with it.
pub fn is_installed(host: &dyn Host) -> bool {
    host.store().receipt().exists()
        || !host
            .protected_sites(&Policy::default())
            .is_ok_and(|sites| sites.is_empty())
}

/// The installations, or else what is left of them, or else the hosts. Never nothing.
fn narrow(mut targets: Vec<Target>) -> Vec<Target> {
    let signs: [fn(&dyn Host) -> bool; 4] = [
        is_installed,
        |host| host.store().installed.exists(),
        |host| host.root().exists(),
        |host| host.program(&Receipt::default()).is_some(),
    ];
    if targets.len() > 1
        && let Some(sign) = signs
            .into_iter()
            .find(|sign| targets.iter().any(|target| sign(&*target.host)))
    {
        targets.retain(|target| sign(&*target.host));
    } else {
        targets.truncate(1);
    }
    targets
}

pub fn present(common: &Common) -> Result<Vec<Target>> {
    let targets = narrow(candidates(common)?);
    for Target { host, sites } in &targets {
        host.installation().enter()?;
        let Some(chooser) = host.chooser() else {
            continue;
        };
        for site in sites {
            // A site that has been deleted can still be named, to be rid of it.
            let is_recorded = || {
                Receipt::load(host.store()).is_ok_and(|receipt| receipt.sites.contains_key(site))
            };
            chooser
                .require_site(site)
                .or_else(|error| if is_recorded() { Ok(()) } else { Err(error) })?;
        }
    }
    Ok(targets)
}

/// What an earlier uninstall has left of other hosts than those of `targets`.
pub fn remains(common: &Common, targets: &[Target]) -> Result<Vec<Target>> {
    let mut others = candidates(common)?;
    others.retain(|Target { host, .. }| {
        let is_known = targets.iter().any(|it| it.host.store() == host.store());
        !is_known && host.store().installed.exists() && !host.store().is_for_all_users()
    });
    Ok(others)
}

/// What is present, for a command that reads records. Where there have never been any, an empty
/// answer would say that all is quiet.
pub fn with_records(common: &Common) -> Result<Vec<Target>> {
    let targets = present(common)?;
    let has_records =
        |Target { host, .. }: &Target| is_installed(&**host) || !fs::is_missing(&host.store().data);
    if !targets.iter().any(has_records) {
        let command = targets[0].host.installation().command_line("install");
        return Err(notice!("no-records", command).into());
    }
    Ok(targets)
}

/// The logs and reports of what is present, each once.
pub fn data_stores(common: &Common) -> Result<Vec<Store>> {
    let targets = with_records(common)?;
    let mut stores = Vec::from_iter(targets.iter().map(|target| target.host.store().clone()));
    stores.dedup_by(|one, other| one.data == other.data);
    Ok(stores)
}

/// Whether an entry in a store's log is meant. An export writes into the user's, among others.
pub fn is_meant(common: &Common, store: &Store) -> impl Fn(&LogEntry) -> bool + use<> {
    let is_export = common.of_hosts.export.is_some();
    let export = is_export.then(|| fs::real_path(&store.installed).into_os_string());
    move |entry| export.as_ref().is_none_or(|it| *it == *entry.installation)
}

/// The language in the `iris.toml` that the command is about. The command reports any mistake.
pub fn configured_language(common: &Common) -> Option<Lang> {
    let targets = candidates(common).unwrap_or_default();
    let mut files = Vec::from_iter(common.config.clone());
    files.extend(targets.iter().map(|target| target.host.store().policy()));
    let mut readable = files.iter().filter(|path| fs::can_be_read_twice(path));
    readable.find_map(|path| Policy::load("", path).ok()?.lang)
}
