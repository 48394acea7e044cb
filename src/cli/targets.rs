//! Which installations, and which sites in them, a command line means.

use super::args::Common;
use crate::error::{AtPath, Error, Result};
use crate::host::{Claude, Hermes, Host};
use crate::i18n::{Lang, notice};
use crate::policy::{HostKind, Policy, Scope};
use crate::store::Store;
use crate::sys::user;

pub struct Target {
    pub host: Box<dyn Host>,
    /// Empty for all.
    pub sites: Vec<String>,
}

/// The host that the options name or imply.
pub fn named_host(common: &Common) -> Result<Option<HostKind>> {
    let hermes_option = [
        ("--hermes-home", common.hermes_home.is_some()),
        ("--profile", !common.profiles.is_empty()),
        ("--all-profiles", common.all_profiles),
        ("--auditor", common.auditor.is_some()),
    ];
    let claude_option = [("--scope", common.scope.is_some()), ("--destdir", common.destdir.is_some())];
    let given = |options: &[(&'static str, bool)]| options.iter().find(|(_, given)| *given).map(|(name, _)| *name);
    let implied = given(&hermes_option).map(|_| HostKind::Hermes).or(given(&claude_option).map(|_| HostKind::Claude));
    let host = common.host.or(implied);
    let stray = if host == Some(HostKind::Hermes) { given(&claude_option) } else { given(&hermes_option) };
    match (stray, host) {
        (Some(option), Some(host)) => {
            Err(Error::usage(notice!("option-of-other-host", option = option, host = host.name())))
        }
        _ if common.destdir.is_some() && common.scope.is_some_and(|scope| scope != Scope::Managed) => {
            Err(Error::usage(notice!("destdir-scope")))
        }
        _ => Ok(host),
    }
}

pub fn claude(common: &Common, scope: Option<Scope>) -> Result<Claude> {
    if scope == Some(Scope::Managed) || common.destdir.is_some() {
        Claude::managed(common.destdir.as_deref())
    } else {
        Claude::personal()
    }
}

/// From here on, root acts as the user whose home this is.
pub fn enter(host: &dyn Host) -> Result<()> {
    if !host.store().is_for_all_users() && user::root_must_not_run(host.root()) {
        crate::sys::process::own_binary()?;
        user::become_owner_of(host.root()).at(host.root())?;
    }
    Ok(())
}

fn candidates(common: &Common) -> Result<Vec<Target>> {
    let (named, mut targets) = (named_host(common)?, Vec::new());
    if named != Some(HostKind::Claude) {
        targets.push(Target {
            host: Box::new(Hermes::locate(common.hermes_home.as_deref())?),
            sites: common.profiles.clone(),
        });
    }
    if named != Some(HostKind::Hermes) {
        let host = claude(common, common.scope)?;
        targets
            .push(Target { sites: Vec::from_iter(common.scope.map(|scope| host.site(scope))), host: Box::new(host) });
        if common.scope.is_none() && common.destdir.is_none() {
            targets.extend(
                Some(Claude::managed(None)?)
                    .filter(|host| host.store().installed.exists())
                    .map(|host| Target { host: Box::new(host), sites: Vec::new() }),
            );
        }
    }
    Ok(targets)
}

/// What is present: the installations, or else what is left of them, or else the hosts. Never nothing.
fn narrow(mut targets: Vec<Target>) -> Vec<Target> {
    let signs: [fn(&dyn Host) -> bool; 3] = [
        |host| host.store().receipt().exists() || !host.sites_with_hooks(&Policy::default()).is_empty(),
        |host| host.store().installed.exists(),
        |host| host.root().exists(),
    ];
    match signs.into_iter().find(|sign| targets.len() > 1 && targets.iter().any(|target| sign(&*target.host))) {
        Some(sign) => targets.retain(|target| sign(&*target.host)),
        None => targets.truncate(1),
    }
    targets
}

pub fn present(common: &Common) -> Result<Vec<Target>> {
    let targets = narrow(candidates(common)?);
    targets.iter().try_for_each(|target| enter(&*target.host))?;
    if !common.profiles.is_empty() {
        let hermes = Hermes::locate(common.hermes_home.as_deref())?;
        let recorded = crate::receipt::Receipt::load(hermes.store()).unwrap_or_default().sites;
        common
            .profiles
            .iter()
            .filter(|name| !recorded.contains_key(*name))
            .try_for_each(|name| hermes.require_profile(name, false))?;
    }
    Ok(targets)
}

/// The logs and reports of what is present, each once.
pub fn data_stores(common: &Common) -> Result<Vec<Store>> {
    let mut stores: Vec<_> = present(common)?.iter().map(|target| target.host.store().clone()).collect();
    stores.dedup_by(|a, b| a.data == b.data);
    Ok(stores)
}

/// The language in the `iris.toml` that the command is about.
pub fn configured_language(common: &Common) -> Option<Lang> {
    let installed = candidates(common).unwrap_or_default().into_iter().map(|target| target.host.store().policy());
    common
        .config
        .clone()
        .into_iter()
        .chain(installed)
        .filter(|path| path.is_file())
        .find_map(|path| Policy::load(&path).ok()?.lang)
}
