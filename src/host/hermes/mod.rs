//! Hermes Agent.

mod audit;
mod auditor;
mod checks;
mod choose;
mod consent;
mod conversations;
mod daily;
mod entries;
mod examined;
mod hand_made;
mod hooks;
mod inventory;
mod layout;
mod live_test;
mod profile;
mod queries;
mod redaction;
mod renames;
mod request;
mod roster;
mod routing;
mod sandbox;
mod spec;
mod tools;
mod turn;
mod variables;
mod version;
mod wanted;
mod wire;

use std::path::{Path, PathBuf};

use super::auditing::auditor::{Auditor, Conversations};
use super::auditing::inventory::Inventory;
use super::choosing::chooser::Chooser;
use super::choosing::options::HostOptions;
use super::config::survey::Survey;
use super::config::wanted::{Footprint, InstallRun, Request, Wanted, WantedEntry};
use super::installation::Installation;
use super::live_test::run::LiveTestHost;
use super::presence::Version;
use super::traits::{Adapter, Host, Target};
use crate::error::Result;
use crate::policy::Policy;
use crate::receipt::Receipt;
use crate::site::{Site, Workspace};
use crate::sys::env::Environment;
use profile::Hermes;

pub static ADAPTER: Adapter = Adapter {
    spec: &spec::SPEC,
    checks: checks::CHECKS,
    locate,
    for_hook: |env, root, _| {
        let mut hermes = Hermes::at(env, root);
        hermes.installation.is_in_hook = true;
        Box::new(hermes)
    },
};

fn locate(env: &Environment, options: &HostOptions) -> Result<Vec<Target>> {
    let hermes = Hermes::locate(env, options.hermes_home.as_deref())?;
    let sites = options.profiles.iter().cloned().map(Site).collect();
    Ok(vec![Target::new(hermes, sites)])
}

impl Host for Hermes {
    fn installation(&self) -> &Installation {
        &self.installation
    }

    fn config_path(&self, site: &Site) -> PathBuf {
        self.profile(&site.0).config_path()
    }

    fn entries(&self, site: &Site, request: &Request) -> Vec<WantedEntry> {
        let role = self.profile(&site.0).role(request.policy);
        hooks::entries(self.root(), role, request.policy)
    }

    fn sites(&self) -> Result<Vec<Site>> {
        Ok(self.profile_names()?.into_iter().map(Site).collect())
    }

    fn profiles_in_use(&self) -> Result<Vec<Site>> {
        let mut sites = self.sites()?;
        sites.retain(|site| self.is_in_use(&site.0));
        Ok(sites)
    }

    fn is_gone(&self, site: &Site) -> bool {
        self.profile(&site.0).is_gone()
    }

    fn receipt(&self, policy: &Policy) -> Result<Receipt> {
        renames::followed(self, Receipt::load(&self.installation.store)?, policy)
    }

    fn wanted(&self, request: &Request, run: InstallRun) -> Result<Wanted> {
        wanted::of(self, request, run)
    }

    fn footprint(&self, request: &Request) -> Result<Footprint> {
        wanted::footprint(self, request)
    }

    fn survey(&self, request: &Request) -> Result<Survey> {
        checks::survey(self, request)
    }

    fn program_candidates(&self, recorded: Option<PathBuf>) -> Vec<PathBuf> {
        let beside_root = ["hermes-agent/venv/bin/hermes", "../.local/bin/hermes"]
            .map(|path| self.root().join(path));
        recorded
            .into_iter()
            .chain(self.installation.env.which("hermes"))
            .chain(beside_root)
            .collect()
    }

    fn shell_homes(&self) -> Result<Vec<PathBuf>> {
        let profiles = self.profiles()?.into_iter();
        Ok(profiles.map(|it| it.directory.join("home")).collect())
    }

    fn version(&self, program: &Path) -> Version {
        version::of(self, program)
    }

    fn current_workspace(&self) -> Result<Workspace> {
        self.active_profile().map(Workspace)
    }

    fn dotenv(&self, workspace: &Workspace) -> Result<String> {
        self.profile(&workspace.0).dotenv()
    }

    fn inventory(&self, workspace: &Workspace) -> Inventory {
        inventory::of(&self.profile(&workspace.0), &self.installation.env)
    }

    fn chooser(&self) -> Option<&dyn Chooser> {
        Some(self)
    }

    fn auditor(&self) -> Option<&dyn Auditor> {
        Some(self)
    }

    fn conversations(&self) -> Option<&dyn Conversations> {
        Some(self)
    }

    fn live_test_host(&self) -> Option<&dyn LiveTestHost> {
        Some(self)
    }
}
