//! Choosing the profiles and the auditor.

use super::profile::Hermes;
use crate::error::{Error, Result};
use crate::host::capabilities::{Choice, Chooser};
use crate::host::dialog::Dialog;
use crate::host::options::{HostOptions, SetupOptions};
use crate::i18n::{notice, t};
use crate::policy::Policy;
use crate::policy::edit::Setting;
use crate::site::Site;

impl Hermes {
    fn require_auditor(&self, name: &str, delegating: &[String]) -> Result<()> {
        self.require_profile(name, true)?;
        if delegating.iter().any(|profile| profile == name) {
            return Err(Error::usage(notice!("auditor-is-chosen", name = name)));
        }
        Ok(())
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
        let auditor = options.auditor.as_ref().unwrap_or(&policy.setup.auditor);
        let mut names = if options.all_profiles {
            self.other_profiles(auditor)?
        } else if options.profiles.is_empty() {
            vec![self.active_profile()?]
        } else {
            options.profiles.clone()
        };
        names.sort();
        names.dedup();
        names
            .iter()
            .try_for_each(|name| self.require_profile(name, setup.create_profile))?;
        setup
            .auditor_model_from
            .iter()
            .try_for_each(|name| self.require_profile(name, false))?;
        self.require_auditor(auditor, &names)?;

        let mut moves_auditor = setup.local_auditor;
        if let Some(dialog) = dialog
            && !policy.setup.local_auditor
            && !moves_auditor
            && let Some(backend) = self.profile(auditor).foreign_backend()?
        {
            moves_auditor = dialog.confirm(&t!(
                "ask-local-auditor",
                auditor = auditor,
                backend = backend.name
            ))?;
        }
        let mut settings = settings(options, setup);
        if moves_auditor {
            settings.push(("setup.local_auditor", Some(true.into())));
        }
        Ok(Choice {
            sites: names.into_iter().map(Site).collect(),
            settings,
            memory_file: None,
        })
    }

    fn interview(
        &self,
        options: &mut HostOptions,
        setup: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()> {
        self.installation.enter()?;
        let policy = Policy::load(&self.installation.store.policy())?;
        let heading = format!(
            "{}: {}",
            self.installation.spec.title,
            self.root().display()
        );
        dialog.announce(&heading, &[t!("wizard-delegating"), t!("wizard-auditor")]);

        let usual_auditor = options.auditor.take().unwrap_or(policy.setup.auditor);
        let names = self.other_profiles(&usual_auditor)?;
        let has_hooks = |name: &&String| {
            self.registered(&self.profile(name))
                .is_ok_and(|found| found.has_ours())
        };
        let mut suggested: Vec<_> = names
            .iter()
            .filter(has_hooks)
            .chain(&options.profiles)
            .cloned()
            .collect();
        if suggested.is_empty() {
            suggested.push(self.active_profile()?);
        }
        let items: Vec<_> = names
            .iter()
            .map(|name| (name.clone(), suggested.contains(name)))
            .collect();
        let ticked = dialog.tick(&t!("ask-profiles"), &items)?;
        options.profiles = ticked
            .into_iter()
            .map(|index| names[index].clone())
            .collect();

        let validate = |name: &str| self.require_auditor(name, &options.profiles);
        let auditor = dialog.word(&t!("ask-auditor"), &usual_auditor, &validate)?;
        if !self.profile(&auditor).has_model()
            && let Some(donor) = options
                .profiles
                .iter()
                .find(|name| self.profile(name).has_model())
            && dialog.confirm(&t!("ask-model", from = donor, to = auditor))?
        {
            setup.auditor_model_from = Some(donor.clone());
        }
        options.auditor = Some(auditor);
        Ok(())
    }

    fn require_site(&self, site: &Site) -> Result<()> {
        self.require_profile(&site.0, false)
    }
}
