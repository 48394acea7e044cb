//! Codex CLI.

mod checks;
mod entries;
mod filter;
mod inventory;
mod layers;
mod layout;
mod listing;
mod live_test;
mod settings;
mod shell_choice;
mod spec;
mod trust;
mod wire;

use std::path::{Path, PathBuf};

use super::auditing::inventory::Inventory;
use super::config::survey::Survey;
use super::config::wanted::{Footprint, InstallRun, Request, Wanted, WantedEntry};
use super::installation::Installation;
use super::live_test::run::LiveTestHost;
use super::shell_filter::Reach;
use super::spec::HookSpec;
use super::traits::{self, Adapter, Host, Target};
use super::wire::event::Caller;
use crate::error::Result;
use crate::site::{Site, Workspace};
use spec::{Codex, SPEC};

pub static ADAPTER: Adapter = Adapter {
    spec: &SPEC,
    checks: checks::CHECKS,
    locate: |env, _| Ok(Target::only(Codex(Installation::personal(&SPEC, env)?))),
    for_hook: |env, root, _| Box::new(Codex(Installation::of_hook(&SPEC, env, root))),
};

impl Host for Codex {
    fn installation(&self) -> &Installation {
        &self.0
    }

    fn config_path(&self, _: &Site) -> PathBuf {
        self.hooks_path()
    }

    fn entries(&self, _: &Site, _: &Request) -> Vec<WantedEntry> {
        let group = |hook: &&'static HookSpec| (*hook, entries::group(&self.0, hook));
        SPEC.hooks.iter().map(group).collect()
    }

    fn wanted(&self, request: &Request, run: InstallRun) -> Result<Wanted> {
        let mut wanted = traits::wanted_entries(self, request);
        settings::add(self, request, run, &mut wanted)?;
        Ok(wanted)
    }

    fn footprint(&self, request: &Request) -> Result<Footprint> {
        let mut footprint = Footprint::default();
        for site in request.sites {
            footprint.shared.push(traits::config_file(self, site));
            footprint.shared.push(settings::file(self, site)?);
            footprint.files.extend(settings::stored_files(self, site)?);
        }
        Ok(footprint)
    }

    fn survey(&self, request: &Request) -> Result<Survey> {
        traits::survey_each(self, request, |registered, survey| {
            let wanted = self.entries(&registered.site, request);
            checks::examine(self, request, &registered, &wanted, survey);
        })
    }

    fn attach_filter(&self, _: &Caller) -> Result<Option<Reach>> {
        filter::reach(self).map(Some)
    }

    fn sandbox_directory(&self) -> Option<PathBuf> {
        Some(filter::SANDBOX_DIRECTORY.into())
    }

    fn inventory(&self, workspace: &Workspace) -> Inventory {
        inventory::of(self, Path::new(&workspace.0))
    }

    fn live_test_host(&self) -> Option<&dyn LiveTestHost> {
        Some(self)
    }
}
