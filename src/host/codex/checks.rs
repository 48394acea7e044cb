//! The doctor's checks that are particular to Codex.

use super::layout::LAYOUT;
use super::listing;
use super::spec::{Codex, GATE, SHELL_INPUT, read_settings};
use super::trust;
use super::{filter, layers};
use crate::finding::{Check, Finding, Repair};
use crate::host::config::layers::{Layer, Owner, thrown_switches};
use crate::host::config::registered::Registered;
use crate::host::config::registrar::Registration;
use crate::host::config::survey::{CONFIG, DISABLED, FILTER, Survey};
use crate::host::config::wanted::{Request, WantedEntry};
use crate::host::shell_filter::Reach;
use crate::i18n::notice;

const TRUST: Check = Check::new("hook-trust", Repair::WithConsent);
const UNSEEN_INPUT: Check = Check::new("shell-input", Repair::Safe);
pub const CHECKS: &[&Check] = &[&TRUST, &UNSEEN_INPUT];

pub fn examine(
    codex: &Codex,
    request: &Request,
    registered: &Registered,
    wanted: &[WantedEntry],
    survey: &mut Survey,
) {
    let site = &registered.site;
    let mut view = registered.view();
    let settings = match read_settings(&codex.settings_path()) {
        Ok(settings) => settings,
        Err(error) => return survey.add(site, [CONFIG.fail(error.notice)]),
    };
    let layers = layers::read(codex);
    let mut switches = match &layers {
        Ok(layers) => thrown_switches(&LAYOUT, layers),
        Err(error) => vec![DISABLED.unknown(error.notice.clone().into())],
    };
    let listing = listing::ask(codex, request.presence, &registered.config.text());
    let hooks = wanted.iter().map(|(hook, _)| hook);
    let ours = Vec::from_iter(hooks.filter_map(|hook| registered.entry_of(hook)));
    // A switch that is found explains why Codex lists nothing.
    let reported = listing.as_ref().ok().and_then(Option::as_ref);
    let reported = reported.filter(|_| !switches.iter().any(Finding::failed));
    if let Some(listing) = reported
        && ours.iter().any(|entry| listing.find(entry).is_none())
    {
        let finding = CONFIG.fail(notice!("codex-not-loaded", path = registered.path));
        let complaints = listing.complaints(&codex.0.root);
        return survey.add(site, [finding.with_evidence(complaints)]);
    }

    let would_run = |entry: &Registration| match reported.and_then(|listing| listing.find(entry)) {
        Some(listed) => listed.would_run(),
        None => trust::is_recorded(codex, &settings, entry, &trust::checksum(entry)),
    };
    let skipped = ours.iter().filter(|entry| !would_run(entry));
    let untrusted = Vec::from_iter(skipped.map(|entry| &*entry.event));
    if untrusted.contains(&GATE.event) {
        view.gate = None;
    }

    survey.add(site, [CONFIG.ok()]);
    survey.add(site, registered.check(wanted));
    switches.extend(switches_of_profiles(codex));
    survey.add(site, DISABLED.ok_unless(switches));
    let trust = match listing {
        _ if !untrusted.is_empty() => TRUST.fail(notice!(
            "trust-missing",
            events = untrusted.join(", "),
            path = codex.settings_path(),
            command = registered.fix
        )),
        Err(error) => TRUST.unknown(error),
        Ok(_) => TRUST.ok(),
    };
    survey.add(site, [trust]);
    if let Ok(layers) = layers {
        survey.add(site, [unseen_input(codex, request, &layers)]);
        let filter = match filter::missing_variable(codex, &layers) {
            Ok(None) if codex.0.is_in_hook => FILTER.ok(),
            Ok(None) => match filter::reach_of_shells(codex) {
                Reach::Everywhere => FILTER.ok(),
                Reach::NamedShells => FILTER.warn(notice!("codex-plain-shell")).manual(),
                Reach::Nowhere => FILTER.fail(notice!("codex-no-bash")).manual(),
            },
            Ok(Some(key)) => {
                let (key, command) = (key.join("."), &registered.fix);
                FILTER.fail(notice!(
                    "filter-missing",
                    host = codex.0.spec.title,
                    key,
                    command
                ))
            }
            Err(error) => FILTER.unknown(error),
        };
        survey.add(site, [filter]);
    }
    survey.sites.push(view);
}

/// A profile holds only when it is named, so what it switches off is a warning.
fn switches_of_profiles(codex: &Codex) -> Vec<Finding> {
    let profiles = match layers::profiles(codex) {
        Ok(profiles) => profiles,
        Err(error) => return vec![DISABLED.unknown(error)],
    };
    let switches = LAYOUT
        .off_settings
        .iter()
        .filter(|it| !it.is_administrators);
    let switches = switches.map(|it| (it.key, it.value));
    let mut findings = Vec::new();
    for (key, value) in switches.chain([(&SHELL_INPUT[..], true)]) {
        let throwing = profiles.iter().filter(|it| it.settings.get(key) == value);
        findings.extend(throwing.map(|it| DISABLED.warn(it.notice("codex-profile-weakens", key))));
    }
    findings
}

fn unseen_input(codex: &Codex, request: &Request, layers: &[Layer]) -> Finding {
    let decides =
        |layer: &&Layer| layer.is_in_force && layer.settings.get(&SHELL_INPUT).is_boolean();
    match layers.iter().find(decides) {
        Some(layer) if layer.settings.get(&SHELL_INPUT) == false => return UNSEEN_INPUT.ok(),
        Some(layer) if layer.owner != Owner::User => {
            let notice = layer.notice("shell-input-reopened", &SHELL_INPUT);
            return UNSEEN_INPUT.warn(notice).manual();
        }
        _ => {}
    }
    let command = codex.0.command_line("install --enable lock-shell-input");
    let finding = UNSEEN_INPUT.warn(notice!("shell-input-open", command));
    // A repair does not undo the person's choice to leave it open.
    if request.policy.setup.lock_shell_input {
        finding
    } else {
        finding.manual()
    }
}
