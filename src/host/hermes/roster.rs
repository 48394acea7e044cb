//! Which profiles an install is for, given what is named now and what was chosen before.

use std::collections::BTreeSet;

use super::auditor;
use super::consent::Allowlist;
use super::hooks::{self, GATE};
use super::profile::{Hermes, Profile};
use crate::error::Result;
use crate::host::choosing::options::HostOptions;
use crate::policy::edit::Setting;
use crate::policy::{Policy, Setup, in_force};
use crate::receipt::{Receipt, Role};
use crate::site::Site;

pub struct Roster {
    pub profiles: BTreeSet<String>,
    /// The answers as they will be stored.
    pub setup: Setup,
}

impl Roster {
    pub fn of(
        hermes: &Hermes,
        options: &HostOptions,
        policy: &Policy,
        receipt: &Receipt,
    ) -> Result<Roster> {
        let mut setup = with_earlier_choice(hermes, &policy.setup);
        let renamed = renamed_auditor(hermes, policy, receipt)?;
        setup.auditor = options.auditor.clone().or(renamed).unwrap_or(setup.auditor);
        let existing = hermes.profile_names()?;
        for (Site(name), role) in &receipt.sites {
            if *role == Role::Auditor && existing.contains(name) {
                setup.former_auditors.push(name.clone());
            }
        }
        let is_named = |name: &String| options.profiles.contains(name);
        setup
            .former_auditors
            .retain(|name| *name != setup.auditor && !is_named(name));
        setup
            .except_profiles
            .retain(|name| !options.all_profiles && !is_named(name));
        let is_named_otherwise = !(options.profiles.is_empty() && setup.profiles.is_empty())
            || hermes.points_at_a_profile();
        let is_first = receipt.sites.is_empty() && !is_named_otherwise;
        setup.all_profiles |= options.all_profiles || is_first;

        let profiles = if !options.all_profiles && !options.profiles.is_empty() {
            options.profiles.iter().cloned().collect()
        } else if setup.all_profiles {
            existing.into_iter().filter(|it| setup.covers(it)).collect()
        } else {
            chosen_before(hermes, &setup.auditor, policy, receipt)?
        };
        Ok(Roster { profiles, setup })
    }

    /// What has to change in `iris.toml`.
    pub fn settings(&self, stored: &Setup) -> Vec<Setting> {
        let setup = &self.setup;
        let list = |names: &[String]| (!names.is_empty()).then(|| names.iter().collect());
        let mut settings: Vec<Setting> = Vec::new();
        if setup.auditor != stored.auditor {
            settings.push(("setup.auditor", Some(setup.auditor.as_str().into())));
        }
        if setup.all_profiles != stored.all_profiles {
            settings.push(("setup.all_profiles", Some(setup.all_profiles.into())));
        }
        if setup.except_profiles != stored.except_profiles {
            settings.push(("setup.except_profiles", list(&setup.except_profiles)));
        }
        if setup.former_auditors != stored.former_auditors {
            settings.push(("setup.former_auditors", list(&setup.former_auditors)));
        }
        settings
    }
}

/// A replayed file that says nothing of profiles leaves them as they were chosen.
fn with_earlier_choice(hermes: &Hermes, given: &Setup) -> Setup {
    match in_force::load(&hermes.installation.store) {
        Ok(installed) if given.profiles.is_empty() && !given.all_profiles => Setup {
            all_profiles: installed.setup.all_profiles,
            except_profiles: installed.setup.except_profiles,
            former_auditors: installed.setup.former_auditors,
            ..given.clone()
        },
        _ => given.clone(),
    }
}

/// The profiles in the receipt, under their new names if they have been renamed. With none, the
/// active one and those that were set up by hand.
fn chosen_before(
    hermes: &Hermes,
    auditor: &str,
    policy: &Policy,
    receipt: &Receipt,
) -> Result<BTreeSet<String>> {
    let mut chosen = BTreeSet::new();
    let mut by_hand = BTreeSet::new();
    for name in hermes.profile_names()? {
        let profile = hermes.profile(&name);
        match receipt.sites.get(&profile.site()) {
            Some(Role::Protected) => chosen.insert(name),
            Some(Role::Auditor) => continue,
            None if name == auditor || !hermes.has_our_entries(&profile) => continue,
            None if receipt.sites.is_empty() => by_hand.insert(name),
            // A clone has the entries too, but not the consent.
            None if has_consent(hermes, &profile, policy) => chosen.insert(name),
            None => continue,
        };
    }
    if chosen.is_empty() {
        chosen = by_hand;
        chosen.insert(hermes.active_profile()?);
    }
    Ok(chosen)
}

/// Whether a profile has approved all the hooks of a protected one.
pub fn has_consent(hermes: &Hermes, profile: &Profile, policy: &Policy) -> bool {
    Allowlist::of(profile).is_ok_and(|allowlist| {
        let mut launchers = hooks::launchers_for(Role::Protected, policy).iter();
        launchers.all(|launcher| {
            allowlist.approves(launcher.hook.event, &launcher.command(hermes.root()))
        })
    })
}

/// Consent that was given for all profiles holds for those made later, until one withdraws it.
pub fn inherits_consent(
    hermes: &Hermes,
    profile: &Profile,
    policy: &Policy,
    receipt: &Receipt,
) -> bool {
    if receipt.sites.contains_key(&profile.site()) || !policy.setup.covers(&profile.name) {
        return false;
    }
    let installed = in_force::load(&hermes.installation.store);
    let mut earlier = receipt
        .protected()
        .map(|site| hermes.profile(&site.0))
        .filter(|profile| profile.directory.is_dir())
        .peekable();
    installed.is_ok_and(|installed| installed.setup.all_profiles)
        && earlier.peek().is_some()
        && earlier.all(|profile| has_consent(hermes, &profile, policy))
}

/// The auditor's new name, if it is gone and another profile has just what it had.
pub fn renamed_auditor(
    hermes: &Hermes,
    policy: &Policy,
    receipt: &Receipt,
) -> Result<Option<String>> {
    let auditor = hermes.profile(&policy.setup.auditor);
    if receipt.sites.get(&auditor.site()) != Some(&Role::Auditor) || !auditor.is_gone() {
        return Ok(None);
    }
    for profile in hermes.profiles()? {
        let has_only_the_gate = hermes.registered(&profile).is_ok_and(|found| {
            let hooks = found.entries.iter().filter_map(|it| it.hook.as_deref());
            hooks.eq([GATE.hook.name])
        });
        let is_new = !receipt.sites.contains_key(&profile.site());
        if has_only_the_gate && is_new && auditor::has_skill(&profile)? {
            return Ok(Some(profile.name));
        }
    }
    Ok(None)
}
