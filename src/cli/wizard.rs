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
use crate::text;

pub fn run(common: &Common, output: &mut Output) -> AllWell {
    output.heading(&t!("wizard-title"));
    output.paragraph("", &t!("wizard-intro"));
    let mut adapters = hosts_found(common)?;
    let wants_defaults = offer_defaults(common, &adapters, output)?;
    if !wants_defaults && adapters.len() > 1 && !common.is_for_several_hosts() {
        let items = Vec::from_iter(adapters.iter().map(|it| (it.spec.title.to_owned(), true)));
        let ticked = output.tick(&t!("ask-hosts"), &items)?;
        adapters = ticked.into_iter().map(|index| adapters[index]).collect();
    }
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
            let (of_hosts, setup) = (&mut common.of_hosts, &mut options.of_hosts);
            match wants_defaults {
                true => chooser.complete_defaults(of_hosts, setup, output)?,
                false => chooser.interview(of_hosts, setup, output)?,
            }
        }
        // The answers may have led to another installation.
        hosts.push(targets::first_of(adapter, &common)?);
    }
    if !wants_defaults {
        ask_features(&hosts, &mut options)?;
    }
    install::run_on(Some(adapters), &common, &options, output)
}

fn hosts_found(common: &Common) -> Result<Vec<&'static Adapter>> {
    if let Some(named) = targets::named_host(common)? {
        return Ok(vec![named]);
    }
    let present = targets::several(common)?;
    Ok(if present.is_empty() {
        vec![registry::default()]
    } else {
        present
    })
}

/// Says what was found and what is on, and asks whether that will do.
fn offer_defaults(common: &Common, adapters: &[&Adapter], output: &Output) -> Result<bool> {
    let (mut names, mut is_first) = (Vec::new(), true);
    for adapter in adapters {
        let found = targets::first_of(adapter, common)?;
        is_first &= !found.store().receipt().exists();
        let auditor = found.auditor_site(&Goal::default().policy(&*found)?);
        let sites = found.profiles_in_use()?.into_iter();
        let sites = sites
            .filter(|site| Some(site) != auditor.as_ref())
            .map(|site| site.0);
        let (host, named) = (adapter.spec.title, &common.of_hosts.profiles);
        let profiles = Vec::from_iter(sites.filter(|it| named.is_empty() || named.contains(it)));
        names.push(match profiles.join(", ") {
            profiles if profiles.is_empty() => host.to_owned(),
            profiles => t!("host-with-profiles", host, profiles),
        });
    }
    if is_first {
        let on = ["on-gate", "on-ask", "on-undo", "on-masks", "on-audit"]
            .map(|it| t!(&format!("wizard-{it}")));
        output.announce(&t!("wizard-on"), &on);
    }
    output.raw("");
    let usual = t!(if is_first {
        "wizard-defaults"
    } else {
        "wizard-keep"
    });
    let question = t!("wizard-ask", names = text::clip(&names.join(", "), 200));
    Ok(output.choose(&question, &[usual, t!("wizard-choose")])? == 0)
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
