//! The doctor's checks that are particular to Hermes.

mod auditor;
mod consent;
mod coverage;
mod daily;
mod entries;
mod events;
mod foreign;
mod gateway;
mod loading;
mod plugin;
mod switches;

use super::examined::Examined;
use super::hooks::AUDIT;
use super::profile::Hermes;
use super::roster;
use super::variables::Variables;
use crate::error::Result;
use crate::finding::{Check, Finding, Status};
use crate::host::config::survey::{ACTIVE_PROFILE, CONFIG, MANAGED, Survey};
use crate::host::config::wanted::Request;
use crate::receipt::Role;
use crate::site::Site;

pub const CHECKS: &[&Check] = &[
    &coverage::PLACEMENT,
    &coverage::UNPROTECTED,
    &ACTIVE_PROFILE,
    &loading::DELETED,
    &loading::SETTINGS_MODE,
    &consent::CONSENT,
    &foreign::FOREIGN,
    &switches::SAFE_MODE,
    &switches::AUTO_ACCEPT,
    &auditor::BACKEND,
    &auditor::SKILL,
    &auditor::RECURSION,
    &auditor::MODEL,
    &daily::DAILY,
    &gateway::GATEWAY,
    &gateway::MULTIPLEX,
    &plugin::PLUGIN,
    &plugin::PLUGIN_JOBS,
    &plugin::SURFACES,
];

const OF_EVERY_PROFILE: [fn(&Examined) -> Vec<Finding>; 9] = [
    loading::check,
    events::check,
    entries::check,
    entries::check_paths,
    foreign::check,
    consent::check,
    switches::check,
    plugin::check,
    gateway::check,
];

pub fn survey(hermes: &Hermes, request: &Request) -> Result<Survey> {
    let (chosen, policy, receipt) = (request.sites, request.policy, request.receipt);
    let auditor_site = Site(policy.setup.auditor.clone());
    let mut survey = Survey::default();
    let mut unprotected = Vec::new();
    let mut auditor = None;
    let renamed = roster::renamed_auditor(hermes, policy, receipt)?;
    if let Err(error) = Variables::of_shell(hermes).overlay(hermes) {
        survey.findings.push(MANAGED.unknown(error));
    }
    for site in hermes.profile_names()?.into_iter().map(Site) {
        if !chosen.is_empty() && !chosen.contains(&site) && site != auditor_site {
            continue;
        }
        if renamed.as_ref() == Some(&site.0) {
            continue;
        }
        let is_meant =
            receipt.sites.get(&site) == Some(&Role::Protected) || policy.setup.covers(&site.0);
        match Examined::read(hermes, request, hermes.profile(&site.0)) {
            // The profile's other checks would only repeat this failure.
            Err(error) => {
                let is_ours = receipt.sites.contains_key(&site)
                    || receipt.sites.is_empty()
                    || chosen.contains(&site);
                let status = Status::fail_if(is_ours);
                survey.add(&site, [CONFIG.finding(status, error.notice)]);
            }
            Ok(examined) if site == auditor_site => auditor = Some(examined),
            Ok(examined) if examined.has_hooks() || is_meant => examine(&examined, &mut survey),
            Ok(examined) => unprotected.push(examined.profile),
        }
    }

    let nothing_protected = survey.sites.is_empty() && !survey.findings.iter().any(Finding::failed);
    if nothing_protected
        && let Some(misplaced) = coverage::check_placement(auditor.as_ref(), &unprotected)
    {
        // The other checks would only report what follows from this.
        survey.add(&auditor_site, [misplaced]);
        return Ok(survey);
    }
    let is_grave = nothing_protected || !chosen.is_empty();
    if !nothing_protected && let Some(active) = coverage::check_active(hermes, request) {
        if !is_grave {
            unprotected.retain(|profile| Some(profile.site()) != active.site);
        }
        // A failure in that profile makes the warning redundant.
        let has_failed = |finding: &Finding| finding.failed() && finding.site == active.site;
        if !survey.findings.iter().any(has_failed) {
            survey.findings.push(active);
        }
    }
    let uncovered = coverage::check(hermes, &unprotected, is_grave);
    survey.findings.extend(uncovered);

    let mut entries = survey.sites.iter().flat_map(|view| &view.entries);
    let audits_by_hand = entries.any(|entry| entry.script.ends_with(AUDIT.script));
    let is_installed = !survey.sites.is_empty() && !receipt.sites.is_empty();
    if is_installed || audits_by_hand || chosen.contains(&auditor_site) {
        let Some(auditor) = auditor else {
            let missing = auditor::check_exists(hermes, &auditor_site.0, renamed);
            survey.add(&auditor_site, missing);
            return Ok(survey);
        };
        // A setup made by hand has no gate on the auditor.
        if auditor.is_installed() {
            examine(&auditor, &mut survey);
        }
        survey.add(&auditor_site, auditor::check(&auditor));
        survey.add(&auditor_site, daily::check(&auditor));
    }
    Ok(survey)
}

fn examine(examined: &Examined, survey: &mut Survey) {
    let findings = OF_EVERY_PROFILE.iter().flat_map(|check| check(examined));
    survey.add(&examined.registered.site, findings);
    survey.sites.push(examined.view());
}
