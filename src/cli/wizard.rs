//! The wizard. It only gathers the options that `install` takes, so both do the same thing.

use super::args::{Common, InstallOptions};
use super::commands::install;
use super::features::FEATURES;
use super::output::{AllWell, Output};
use super::{prompt, targets};
use crate::error::Result;
use crate::host::{Adapter, DAILY_SCHEDULE, Dialog, Host, registry};
use crate::i18n::{self, Lang, t};
use crate::install::Goal;

pub fn run(common: &Common, output: &mut Output) -> AllWell {
    output.heading(&t!("wizard-title"));
    output.paragraph("", &t!("wizard-intro"));
    let adapters = choose_hosts(common, output)?;
    let mut common = common.clone();
    // Hooks run in whatever locale the host has, so Korean is written down.
    if i18n::current() == Lang::Ko {
        common.lang = Some(Lang::Ko);
    }
    let mut options = InstallOptions {
        proves_what_it_can: true,
        ..InstallOptions::default()
    };
    let mut hosts = Vec::new();
    for adapter in &adapters {
        if let Some(chooser) = targets::first_of(adapter, &common)?.chooser() {
            chooser.interview(&mut common.of_hosts, &mut options.of_hosts, output)?;
        }
        // The answers may have led to another installation.
        hosts.push(targets::first_of(adapter, &common)?);
    }
    ask_features(&hosts, &mut options)?;
    install::run_on(Some(adapters), &common, &options, output)
}

fn choose_hosts(common: &Common, dialog: &dyn Dialog) -> Result<Vec<&'static Adapter>> {
    if let Some(named) = targets::named_host(common)? {
        return Ok(vec![named]);
    }
    let present = targets::on_this_machine(common)?;
    match present.len() {
        0 => Ok(vec![registry::default()]),
        1 => Ok(present),
        _ if common.is_for_all_hosts() => Ok(present),
        _ => {
            let items = Vec::from_iter(present.iter().map(|it| (it.spec.title.to_owned(), true)));
            let ticked = dialog.tick(&t!("ask-hosts"), &items)?;
            Ok(ticked.into_iter().map(|index| present[index]).collect())
        }
    }
}

/// Each switch starts as it is on the first host that has it, and is set for all.
fn ask_features(hosts: &[Box<dyn Host>], options: &mut InstallOptions) -> Result<()> {
    let mut policies = Vec::new();
    for host in hosts {
        policies.push((host.spec(), Goal::default().policy(&**host)?));
    }
    let mut features = Vec::new();
    let mut switches = Vec::new();
    for feature in &FEATURES {
        if let Some((spec, policy)) = policies.iter().find(|(spec, _)| (feature.works_on)(spec)) {
            features.push(feature);
            switches.push((feature.name, (feature.is_on)(policy, spec)));
        }
    }
    let taking = |option| policies.iter().find(|(spec, _)| spec.takes(option));
    if let Some((_, policy)) = taking("--plugin") {
        switches.push(("plugin", policy.setup.plugin));
    }
    if let Some((_, policy)) = taking("--daily-audit") {
        switches.push(("daily", policy.audit.daily.is_some()));
    }
    let items: Vec<_> = switches
        .iter()
        .map(|(name, is_on)| (t!(&format!("feature-{name}")), *is_on))
        .collect();
    let ticked = prompt::tick(&t!("ask-features"), &items, false)?;
    for (index, (name, was_on)) in switches.into_iter().enumerate() {
        let is_on = ticked.contains(&index);
        match name {
            "plugin" => {
                options.of_hosts.plugin = is_on;
                options.of_hosts.no_plugin = !is_on;
            }
            _ if is_on == was_on => {}
            "daily" => {
                options.of_hosts.daily_audit =
                    Some(if is_on { DAILY_SCHEDULE } else { "off" }.into())
            }
            _ if is_on => options.enable.push(features[index]),
            _ => options.disable.push(features[index]),
        }
    }
    Ok(())
}
