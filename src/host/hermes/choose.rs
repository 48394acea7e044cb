//! Choosing the profiles and the auditor.

use super::hand_made;
use super::profile::Hermes;
use super::roster::{self, Roster};
use super::spec::SPEC;
use crate::error::{Error, Result};
use crate::host::choosing::chooser::{Choice, Chooser, HandMade};
use crate::host::choosing::dialog::Dialog;
use crate::host::choosing::options::{HostOptions, SetupOptions};
use crate::i18n::{notice, t};
use crate::policy::edit::Setting;
use crate::policy::{Policy, in_force};
use crate::receipt::Receipt;
use crate::site::Site;

impl Hermes {
    fn require_auditor(&self, name: &str, delegating: &[String]) -> Result<()> {
        self.require_profile(name, true)?;
        if delegating.iter().any(|profile| profile == name) {
            return Err(Error::usage(notice!("auditor-is-chosen", name)));
        }
        Ok(())
    }

    /// Whose model settings the auditor gets, if anyone's.
    fn ask_for_donor(
        &self,
        auditor: &str,
        profiles: &[String],
        dialog: &dyn Dialog,
    ) -> Result<Option<String>> {
        let mut donors = profiles.to_vec();
        donors.retain(|name| self.profile(name).has_model());
        match &donors[..] {
            [] => Ok(None),
            [only] => {
                let is_agreed = dialog.confirm(&t!("ask-model", from = only, to = auditor))?;
                Ok(is_agreed.then(|| only.clone()))
            }
            _ => {
                let items = [donors.clone(), vec![t!("donor-none")]].concat();
                let chosen = dialog.choose(&t!("ask-donor", to = auditor), &items)?;
                Ok(donors.get(chosen).cloned())
            }
        }
    }

    fn other_profiles(&self, auditor: &str) -> Result<Vec<String>> {
        let mut names = self.profile_names()?;
        names.retain(|name| name != auditor);
        Ok(names)
    }
}

fn settings(options: &HostOptions, setup: &SetupOptions) -> Vec<Setting> {
    let mut settings: Vec<Setting> = Vec::new();
    if let Some(name) = &options.auditor {
        settings.push(("setup.auditor", Some(name.into())));
    }
    if let Some(name) = &setup.auditor_model_from {
        settings.push(("setup.model_from", Some(name.into())));
    }
    if setup.plugin || setup.no_plugin {
        settings.push(("setup.plugin", Some(setup.plugin.into())));
    }
    if let Some(schedule) = &setup.daily_audit {
        settings.push(("audit.daily", (schedule != "off").then(|| schedule.into())));
    }
    settings
}

impl Chooser for Hermes {
    fn choose(
        &self,
        options: &HostOptions,
        setup: &SetupOptions,
        policy: &Policy,
        dialog: Option<&dyn Dialog>,
    ) -> Result<Choice> {
        let receipt = Receipt::load(&self.installation.store)?;
        let mut roster = Roster::of(self, options, policy, &receipt)?;
        let names = Vec::from_iter(roster.profiles.iter().cloned());
        let mut dropped: Vec<Site> = Vec::new();
        if setup.is_whole_choice {
            dropped.extend(receipt.protected().cloned());
            dropped.retain(|site| !names.contains(&site.0));
            roster.setup.all_profiles = true;
            roster.setup.except_profiles.clear();
            let mut others = self.other_profiles(&roster.setup.auditor)?;
            others.retain(|name| roster.setup.covers(name));
            roster.setup.all_profiles = others.iter().all(|name| names.contains(name));
        }
        let auditor = &roster.setup.auditor;
        for name in &names {
            self.require_profile(name, setup.create_profile)?;
        }
        if let Some(donor) = &setup.auditor_model_from {
            self.require_profile(donor, false)?;
        }
        self.require_auditor(auditor, &names)?;

        let mut moves_auditor = setup.local_auditor;
        if let Some(dialog) = dialog
            && !policy.setup.local_auditor
            && !moves_auditor
            && let Some(backend) = self.profile(auditor).foreign_backend()?
        {
            moves_auditor =
                dialog.confirm(&t!("ask-local-auditor", auditor, backend = backend.name))?;
        }
        let mut settings = settings(options, setup);
        settings.extend(roster.settings(&policy.setup));
        if moves_auditor {
            settings.push(("setup.local_auditor", Some(true.into())));
        }
        Ok(Choice {
            sites: names.into_iter().map(Site).collect(),
            dropped,
            settings,
            ..Choice::default()
        })
    }

    fn complete_defaults(
        &self,
        options: &mut HostOptions,
        setup: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()> {
        self.installation.enter()?;
        options.all_profiles |= options.profiles.is_empty();
        let store = &self.installation.store;
        let roster = Roster::of(
            self,
            options,
            &in_force::load(store)?,
            &Receipt::load(store)?,
        )?;
        let (auditor, profiles) = (&roster.setup.auditor, Vec::from_iter(roster.profiles));
        if !self.profile(auditor).has_model()
            && profiles.iter().any(|it| self.profile(it).has_model())
        {
            dialog.announce(SPEC.title, &[t!("wizard-auditor")]);
            setup.auditor_model_from = self.ask_for_donor(auditor, &profiles, dialog)?;
        }
        Ok(())
    }

    fn interview(
        &self,
        options: &mut HostOptions,
        setup: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()> {
        self.installation.enter()?;
        let policy = in_force::load(&self.installation.store)?;
        let heading = format!("{}: {}", SPEC.title, self.root().display());
        dialog.announce(&heading, &[t!("wizard-delegating"), t!("wizard-auditor")]);

        let receipt = Receipt::load(&self.installation.store)?;
        let renamed = roster::renamed_auditor(self, &policy, &receipt)?;
        let usual_auditor = options.auditor.take().or(renamed);
        let usual_auditor = usual_auditor.unwrap_or_else(|| policy.setup.auditor.clone());
        let names = self.other_profiles(&usual_auditor)?;
        let is_first_time = receipt.sites.is_empty() && options.profiles.is_empty();
        let is_suggested = |name: &String| {
            let profile = self.profile(name);
            is_first_time
                || options.all_profiles
                || options.profiles.contains(name)
                || policy.setup.covers(name)
                || receipt.sites.contains_key(&profile.site())
                || self.has_our_entries(&profile)
        };
        let items = Vec::from_iter(names.iter().map(|name| (name.clone(), is_suggested(name))));
        let ticked = dialog.tick(&t!("ask-profiles"), &items)?;
        options.profiles = ticked.iter().map(|index| names[*index].clone()).collect();

        let validate = |name: &str| self.require_auditor(name, &options.profiles);
        let auditor = dialog.word(&t!("ask-auditor"), &usual_auditor, &validate)?;
        if !self.profile(&auditor).has_model() {
            setup.auditor_model_from = self.ask_for_donor(&auditor, &options.profiles, dialog)?;
        }
        options.all_profiles = false;
        setup.is_whole_choice = true;
        options.auditor = Some(auditor);
        Ok(())
    }

    fn hand_made(&self, sites: &[Site]) -> Result<HandMade> {
        hand_made::find(self, sites)
    }

    fn require_site(&self, site: &Site) -> Result<()> {
        self.require_profile(&site.0, false)
    }
}
