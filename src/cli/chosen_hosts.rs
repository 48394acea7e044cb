//! Which hosts an `install` is for.

use std::collections::BTreeSet;

use super::args::{Common, Hosts, InstallOptions};
use super::targets;
use crate::error::Result;
use crate::host::{Adapter, Host, registry};
use crate::i18n::notice;
use crate::store::Bucket;
use crate::sys::fs;

/// `names_profiles` says that a replayed policy does.
pub fn of(
    meant: Option<Hosts>,
    common: &Common,
    options: &InstallOptions,
    names_profiles: bool,
) -> Result<Vec<&'static Adapter>> {
    match meant {
        Some(Hosts::One(named)) => Ok(vec![named]),
        Some(Hosts::All | Hosts::Several) => match targets::several(common)? {
            present if present.is_empty() => Err(notice!("no-host-present").into()),
            present => Ok(present),
        },
        None if names_profiles => Ok(vec![registry::default()]),
        None => unnamed(common, options),
    }
}

fn installed(common: &Common) -> Result<Vec<Box<dyn Host>>> {
    let hosts = registry::HOSTS
        .iter()
        .map(|it| targets::first_of(it, common));
    let mut hosts = hosts.collect::<Result<Vec<_>>>()?;
    hosts.retain(|host| host.store().receipt().exists());
    Ok(hosts)
}

/// The hosts that were chosen before or, the first time, all that are present. The default one is
/// meant too if there is no other, or an option is its own.
fn unnamed(common: &Common, options: &InstallOptions) -> Result<Vec<&'static Adapter>> {
    let installed = installed(common)?;
    let is_first = installed
        .iter()
        .all(|host| targets::is_only_prepared(&**host));
    let mut ids = BTreeSet::from_iter(installed.iter().map(|host| host.spec().id));
    let (default, waiting) = (registry::default().spec.id, waiting(&installed));
    // Consent that no installed host needs is meant for the default one.
    let is_consent_spare =
        common.accept_hooks && !installed.iter().any(|it| it.spec().takes("--accept-hooks"));
    let present = targets::on_this_machine(common)?
        .into_iter()
        .map(|it| it.spec.id);
    ids.extend(
        present
            .filter(|id| is_first || waiting.contains(*id) || (is_consent_spare && *id == default)),
    );
    if ids.is_empty() || !options.of_hosts.given().is_empty() {
        ids.insert(default);
    }
    let mut hosts = Vec::from_iter(
        registry::HOSTS
            .into_iter()
            .filter(|it| ids.contains(it.spec.id)),
    );
    // A file is replayed to one, and the others follow with the settings that are theirs alone.
    if common.config.is_some() && !is_first && waiting.is_empty() {
        hosts.truncate(1);
    }
    Ok(hosts)
}

/// The hosts that were chosen with others, and whose install failed.
fn waiting(installed: &[Box<dyn Host>]) -> BTreeSet<String> {
    let paths = installed
        .iter()
        .map(|host| host.store().bucket(Bucket::WaitingHosts));
    let lists = paths.filter_map(|path| fs::read_json::<Vec<String>>(&path).ok()?);
    lists.flatten().collect()
}

/// Notes for each host that a command has dealt with whether a plain `install` is to try it again.
pub fn note_waiting(common: &Common, outcomes: &[(&str, bool)]) -> Result<()> {
    let installed = installed(common)?;
    let before = waiting(&installed);
    let mut after = before.clone();
    for (id, has_to_wait) in outcomes {
        match has_to_wait {
            true => after.insert(id.to_string()),
            false => after.remove(*id),
        };
    }
    let mut changed = installed
        .iter()
        .filter(|_| after != before && !common.dry_run);
    changed.try_for_each(|it| fs::write_json(&it.store().bucket(Bucket::WaitingHosts), &after))
}
