//! The wizard. It only gathers the options that `install` takes, so both do the same thing.

use super::args::{Common, FEATURES, Install};
use super::commands::install;
use super::output::Output;
use super::{AllWell, prompt, targets};
use crate::error::{Error, Result};
use crate::host::{Claude, Hermes, Host};
use crate::i18n::{self, Lang, notice, t};
use crate::policy::{HostKind, Policy, Scope};
use crate::receipt::Receipt;

pub fn run(common: &Common, output: &mut Output) -> AllWell {
    output.heading(&t!("wizard-title"));
    output.paragraph("", &t!("wizard-intro"));
    let mut healthy = true;
    for host in choose_hosts(common)? {
        // Hooks run in whatever locale the host has, so Korean is written down.
        let lang = common.lang.or(Some(i18n::current()).filter(|lang| *lang == Lang::Ko));
        let (mut common, mut options) = (Common { host: Some(host), lang, ..common.clone() }, Install::default());
        match host {
            HostKind::Hermes => ask_hermes(&mut common, &mut options, output)?,
            HostKind::Claude => ask_claude(&mut common, &mut options)?,
        }
        healthy &= install::run(&common, &options, output)?;
    }
    Ok(healthy)
}

fn choose_hosts(common: &Common) -> Result<Vec<HostKind>> {
    if let Some(named) = targets::named_host(common)? {
        return Ok(vec![named]);
    }
    let (hermes, claude, receipt) = (Hermes::locate(None)?, Claude::personal()?, Receipt::default());
    match (
        hermes.root().exists() || hermes.program(&receipt).is_some(),
        claude.root().exists() || claude.program(&receipt).is_some(),
    ) {
        (true, true) => {
            let ticked =
                at_least_one(&t!("ask-hosts"), &[("Hermes Agent".into(), true), ("Claude Code".into(), true)])?;
            Ok(ticked.into_iter().map(|index| HostKind::ALL[index]).collect())
        }
        (false, true) => Ok(vec![HostKind::Claude]),
        _ => Ok(vec![HostKind::Hermes]),
    }
}

fn at_least_one(question: &str, items: &[(String, bool)]) -> Result<Vec<usize>> {
    Some(prompt::tick(question, items, true)?).filter(|ticked| !ticked.is_empty()).ok_or_else(prompt::cancelled)
}

fn ask_hermes(common: &mut Common, options: &mut Install, output: &Output) -> Result<()> {
    let hermes = Hermes::locate(common.hermes_home.as_deref())?;
    targets::enter(&hermes)?;
    let policy = Policy::load(&hermes.store().policy())?;
    output.line(&format!("\nHermes Agent: {}", hermes.root().display()));
    output.paragraph("  ", &t!("wizard-delegating"));
    output.paragraph("  ", &t!("wizard-auditor"));
    let usual_auditor = common.auditor.clone().unwrap_or_else(|| policy.setup.auditor.clone());
    let mut suggested = [common.profiles.clone(), hermes.sites_with_hooks(&policy)].concat();
    suggested.extend(suggested.is_empty().then(|| hermes.active_profile()));
    let names: Vec<_> = hermes.profile_names().into_iter().filter(|name| *name != usual_auditor).collect();
    let items: Vec<_> = names.iter().map(|name| (name.clone(), suggested.contains(name))).collect();
    common.profiles =
        at_least_one(&t!("ask-profiles"), &items)?.into_iter().map(|index| names[index].clone()).collect();
    let auditor = prompt::word(&t!("ask-auditor"), &usual_auditor, |name| {
        match common.profiles.iter().any(|profile| profile == name) {
            true => Err(Error::usage(notice!("auditor-is-chosen", name = name))),
            false => hermes.require_profile(name, true),
        }
    })?;
    if let Some(donor) = common.profiles.iter().find(|name| !hermes.has_model(&auditor) && hermes.has_model(name)) {
        options.auditor_model_from =
            prompt::confirm(&t!("ask-model", from = donor, to = auditor), Some(true))?.then(|| donor.clone());
    }
    common.auditor = Some(auditor);
    let others = [(t!("feature-plugin"), policy.setup.plugin), (t!("feature-daily"), policy.audit.daily.is_some())];
    let ticked = ask_features(&hermes, &policy, "arguments send-back", &others, options)?;
    (options.plugin, options.no_plugin) = (ticked[0], !ticked[0]);
    if ticked[1] != others[1].1 {
        options.daily_audit = Some(if ticked[1] { "0 9 * * *" } else { "off" }.to_owned());
    }
    Ok(())
}

fn ask_claude(common: &mut Common, options: &mut Install) -> Result<()> {
    let labels = Scope::ALL.map(|scope| t!(&format!("scope-{}", scope.name())));
    common.scope = Some(
        common.scope.map_or_else(|| prompt::choose(&t!("ask-scope"), &labels).map(|index| Scope::ALL[index]), Ok)?,
    );
    let claude = targets::claude(common, common.scope)?;
    ask_features(&claude, &Policy::load(&claude.store().policy())?, "", &[], options).map(drop)
}

/// Asks about every feature but those `left_out`, and about `others`. Returns the answers to those.
fn ask_features(
    host: &dyn Host,
    policy: &Policy,
    left_out: &str,
    others: &[(String, bool)],
    options: &mut Install,
) -> Result<Vec<bool>> {
    let (guards, audit) = (&policy.guards, &policy.audit);
    let is_on = |name| match name {
        "prompts" => guards.prompts,
        "tool-output" => guards.tool_output,
        "untrusted" => guards.untrusted,
        "arguments" => guards.arguments,
        "emails" => guards.emails,
        "tool-log" => policy.log.tool_calls,
        "model-audit" => audit.model.unwrap_or(host.abilities().audits_with_model),
        "hard-gate" => audit.wait,
        _ => audit.send_back,
    };
    let features: Vec<_> =
        FEATURES.into_iter().filter(|feature| !crate::text::listed(left_out, feature.name)).collect();
    let items = features.iter().map(|feature| (t!(&format!("feature-{}", feature.name)), is_on(feature.name)));
    let ticked = prompt::tick(&t!("ask-features"), &items.chain(others.iter().cloned()).collect::<Vec<_>>(), false)?;
    for (index, feature) in
        features.iter().enumerate().filter(|(index, feature)| ticked.contains(index) != is_on(feature.name))
    {
        if ticked.contains(&index) { &mut options.enable } else { &mut options.disable }.push(*feature);
    }
    Ok((features.len()..features.len() + others.len()).map(|index| ticked.contains(&index)).collect())
}
