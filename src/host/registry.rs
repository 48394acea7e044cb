//! The only list of hosts.

use std::path::Path;

use super::choosing::options::HostOptions;
use super::config::survey;
use super::disk::RealDisk;
use super::installation::{AUDITOR_MARKER, Installation};
use super::spec::HostSpec;
use super::traits::Adapter;
use super::wire::event::Caller;
use super::{claude, codex, copilot, hermes, opencode};
use crate::error::{Error, Result};
use crate::finding::Check;
use crate::gate::{Links, Surroundings};
use crate::i18n::notice;
use crate::policy::{Policy, drift};
use crate::sensitive::Detector;
use crate::sys::env::Environment;

/// The first is the default.
pub static HOSTS: [&Adapter; 5] = [
    &hermes::ADAPTER,
    &claude::ADAPTER,
    &codex::ADAPTER,
    &opencode::ADAPTER,
    &copilot::ADAPTER,
];

pub fn default() -> &'static Adapter {
    HOSTS[0]
}

pub fn find(id: &str) -> Option<&'static Adapter> {
    HOSTS.into_iter().find(|host| host.spec.id == id)
}

fn others(host: &HostSpec) -> impl Iterator<Item = &'static HostSpec> {
    let specs = HOSTS.into_iter().map(|other| other.spec);
    specs.filter(|other| other.id != host.id)
}

/// A misspelt `[hosts.NAME]`, or one inside another, would apply to no host.
pub fn require_known_hosts(policy: &Policy, path: &Path) -> Result<()> {
    let mut tables = policy.hosts.iter();
    match tables.find(|(id, table)| find(id).is_none() || !table.hosts.is_empty()) {
        None => Ok(()),
        Some((id, _)) => {
            let known = HOSTS.map(|host| host.spec.id).join(", ");
            Err(notice!("policy-host-unknown", path, id, known).into())
        }
    }
}

/// The keys in which two policies differ, of those that this host reads.
pub fn differing_keys(host: &HostSpec, one: &Policy, other: &Policy) -> Vec<String> {
    let unread = Vec::from_iter(others(host).flat_map(|other| other.own_keys));
    let mut keys = drift::keys(one, other);
    keys.retain(|key| !unread.contains(&&key.as_str()));
    keys
}

/// The host that is named, or that the options imply.
pub fn meant(
    named: Option<&'static Adapter>,
    options: &HostOptions,
) -> Result<Option<&'static Adapter>> {
    let given = options.given();
    let takes_one = |host: &&Adapter| given.iter().any(|option| host.spec.takes(option));
    let Some(host) = named.or_else(|| HOSTS.into_iter().find(takes_one)) else {
        return Ok(None);
    };
    match given.iter().find(|option| !host.spec.takes(option)) {
        Some(option) => {
            let notice = notice!("option-of-other-host", option, host = host.spec.id);
            Err(Error::usage(notice))
        }
        None => Ok(Some(host)),
    }
}

pub fn checks() -> impl Iterator<Item = &'static Check> {
    let of_hosts = HOSTS.iter().flat_map(|host| host.checks);
    survey::CHECKS.iter().chain(of_hosts).copied()
}

/// Whether this process was started by an agent's tool, as far as its environment tells.
pub fn inside_agent(env: &Environment) -> bool {
    let markers = HOSTS.iter().map(|host| host.spec.session_variable);
    markers
        .chain([AUDITOR_MARKER])
        .any(|name| env.var(name).is_some())
}

/// Whether a host was started by another host's agent. Its own marker is set for its hooks too.
pub fn inside_other_agent(installation: &Installation) -> bool {
    others(installation.spec).any(|spec| installation.env.var(spec.session_variable).is_some())
}

/// Where a call is made. An agent on one host must not switch off the hooks of another.
pub fn surroundings(
    installation: &Installation,
    caller: &Caller,
    detector: Detector,
) -> Surroundings {
    let Installation {
        spec, env, root, ..
    } = installation;
    let root = root.to_string_lossy();
    let root_of = |host: &HostSpec| (host.id == spec.id).then_some(&*root);
    let hosts = HOSTS.map(|host| (host.spec.layout, root_of(host.spec)));
    let home = env.home().map(Path::to_string_lossy).unwrap_or_default();
    let mut surroundings = Surroundings::new(&home, hosts);
    surroundings.links = Links::on(RealDisk(env.clone()));
    for layout in HOSTS.map(|host| host.spec.layout) {
        if let Some(named) = env.var(layout.home_variable)
            && let Ok(directory) = env.absolute(Path::new(named))
        {
            surroundings.set_home_variable(layout, &directory.to_string_lossy());
        }
    }
    if caller.workspace.0.starts_with('/') {
        surroundings.project = Some(caller.workspace.0.clone());
    }
    if !caller.cwd.is_empty() {
        surroundings.cwd = caller.cwd.clone();
        surroundings.cwd_is_exact = spec.abilities.knows_shell_directory || caller.cwd_is_exact;
    }
    surroundings.environment = env.variables().collect();
    surroundings.files_are_remote = caller.files_are_remote;
    surroundings.shell_home = caller.shell_home.clone();
    surroundings.detector = detector;
    surroundings.read_only = caller.is_auditor || env.var(AUDITOR_MARKER).is_some();
    surroundings
}
