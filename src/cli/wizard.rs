//! The wizard. It only gathers the options that `install` takes, so both do the same thing.

use super::args::{Common, InstallOptions};
use super::commands::install;
use super::features::FEATURES;
use super::output::{AllWell, Output};
use super::{prompt, targets};
use crate::error::Result;
use crate::host::{Adapter, DAILY_SCHEDULE, Dialog, Host, registry};
use crate::i18n::{self, Lang, t};
use crate::policy::Policy;
use crate::receipt::Receipt;

pub fn run(common: &Common, output: &mut Output) -> AllWell {
    output.heading(&t!("wizard-title"));
    output.paragraph("", &t!("wizard-intro"));
    let mut healthy = true;
    for adapter in choose_hosts(common, output)? {
        let mut common = Common {
            host: Some(adapter),
            ..common.clone()
        };
        // Hooks run in whatever locale the host has, so Korean is written down.
        if i18n::current() == Lang::Ko {
            common.lang = Some(Lang::Ko);
        }
        let mut options = InstallOptions::default();
        if let Some(chooser) = targets::first_of(adapter, &common)?.chooser() {
            chooser.interview(&mut common.of_hosts, &mut options.of_hosts, output)?;
        }
        // The answers may have led to another installation.
        let host = targets::first_of(adapter, &common)?;
        ask_features(&*host, &mut options)?;
        options.live = host.stage().is_some() && host.require_program().is_ok();
        healthy &= install::run(&common, &options, output)?;
    }
    Ok(healthy)
}

fn choose_hosts(common: &Common, dialog: &dyn Dialog) -> Result<Vec<&'static Adapter>> {
    if let Some(named) = targets::named_host(common)? {
        return Ok(vec![named]);
    }
    let mut present = Vec::new();
    for adapter in registry::HOSTS {
        let host = targets::first_of(adapter, common)?;
        if host.root().exists() || host.program(&Receipt::default()).is_some() {
            present.push(adapter);
        }
    }
    match present.len() {
        0 => Ok(vec![registry::default()]),
        1 => Ok(present),
        _ => {
            let items: Vec<_> = present
                .iter()
                .map(|adapter| (adapter.spec.title.to_owned(), true))
                .collect();
            Ok(dialog
                .tick(&t!("ask-hosts"), &items)?
                .into_iter()
                .map(|index| present[index])
                .collect())
        }
    }
}

fn ask_features(host: &dyn Host, options: &mut InstallOptions) -> Result<()> {
    let spec = host.spec();
    let policy = Policy::load(&host.store().policy())?;
    let features: Vec<_> = FEATURES
        .iter()
        .filter(|feature| (feature.works_on)(spec))
        .collect();
    let mut switches: Vec<_> = features
        .iter()
        .map(|feature| (feature.name, (feature.is_on)(&policy, spec)))
        .collect();
    if spec.takes("--plugin") {
        switches.push(("plugin", policy.setup.plugin));
    }
    if spec.takes("--daily-audit") {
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
