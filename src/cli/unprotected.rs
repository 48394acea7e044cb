//! Naming the agents and profiles that have no gate. Work that is handed to one is not checked, but
//! the person may have chosen that, so they fail nothing.

use serde_json::json;

use super::args::Common;
use super::output::Output;
use super::targets;
use crate::host::{Host, HostSpec, Target, registry};
use crate::i18n::t;
use crate::policy::in_force::InForce;
use crate::store::Store;
use crate::text;

/// The agents and profiles on this machine that have no hooks, for the last line.
#[derive(Default)]
pub struct Bare {
    pub names: Vec<String>,
    /// It protects all of them.
    pub command: String,
}

impl Bare {
    /// What cannot be read of an examined host is among its findings.
    pub fn find(common: &Common, examined: &[&dyn Host]) -> Bare {
        // An image or an export is not for this machine's agents.
        if common.of_hosts.destdir.is_some() || common.of_hosts.export.is_some() {
            return Bare::default();
        }
        let unnamed = Common {
            env: common.env.clone(),
            ..Common::default()
        };
        let (mut names, mut specs, mut has_profiles) = (Vec::new(), Vec::new(), false);
        for adapter in targets::on_this_machine(&unnamed).unwrap_or_default() {
            let located = (adapter.locate)(&common.env, &unnamed.of_hosts).unwrap_or_default();
            let others = located.iter().map(|target| &*target.host);
            let all = examined.iter().copied().chain(others);
            let mut hosts = all.filter(|host| host.spec().id == adapter.spec.id);
            let host = adapter.spec.title;
            match hosts
                .find(|it| targets::is_installed(*it))
                .map(bare_profiles)
            {
                None => names.push(host.to_owned()),
                Some(profiles) if profiles.is_empty() => continue,
                Some(profiles) => {
                    has_profiles = true;
                    names.push(t!(
                        "host-with-profiles",
                        host,
                        profiles = profiles.join(", ")
                    ));
                }
            }
            specs.push(adapter.spec);
        }
        let command = install_command(&specs) + if has_profiles { " --all-profiles" } else { "" };
        Bare { names, command }
    }
}

fn bare_profiles(host: &dyn Host) -> Vec<String> {
    let policy = InForce::of(host.store()).policy;
    let protected = host.protected_sites(&policy).unwrap_or_default();
    let mut sites = host.profiles_in_use().unwrap_or_default();
    sites.retain(|site| {
        !protected.contains(site) && Some(site) != host.auditor_site(&policy).as_ref()
    });
    sites.into_iter().map(|site| site.0).collect()
}

pub fn name(output: &mut Output, left_out: &[Target]) {
    for spec in left_out.iter().map(|target| target.host.spec()) {
        let command = install_command(&[spec]);
        let note = t!("note-unprotected-host", host = spec.title, command);
        output.note("  - ", note);
        output.extend("unprotected_hosts", [json!(spec.id)]);
    }
}

/// An agent that is started with another `HOME` has other settings.
pub fn name_in_other_homes(output: &mut Output, targets: &[Target]) {
    // Sites that cannot be listed are among the findings.
    let homes = targets
        .iter()
        .flat_map(|target| target.host.shell_homes().unwrap_or_default());
    for home in homes {
        for spec in registry::HOSTS.map(|host| host.spec) {
            let root = home.join(spec.layout.directory);
            if root.exists() && !Store::new(spec.id, &root).receipt().exists() {
                let command = format!(
                    "HOME={} {}",
                    text::shell_path(&home),
                    install_command(&[spec])
                );
                let note = t!(
                    "note-unprotected-home",
                    host = spec.title,
                    path = root,
                    command
                );
                output.note("  - ", note);
            }
        }
    }
}

fn install_command(specs: &[&HostSpec]) -> String {
    let ids = Vec::from_iter(specs.iter().map(|spec| spec.id)).join(",");
    let mut command = format!("iris-setup install --host {ids}");
    if specs.iter().any(|spec| spec.takes("--accept-hooks")) {
        command += " --accept-hooks";
    }
    command
}
