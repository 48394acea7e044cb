//! The settings that a session loads, from every scope.

use std::path::PathBuf;

use super::loading::Loader;
use crate::error::Result;
use crate::host::claude::scope::{Claude, ScopeSite};
use crate::host::config::layers::Layer;
use crate::host::config::registrar::Registration;
use crate::host::installation::Installation;
use crate::site::Site;

pub struct Session<'a> {
    pub claude: &'a Claude,
    pub site: ScopeSite,
    /// The site's settings file.
    pub own_file: PathBuf,
    /// Where it is started.
    pub project: PathBuf,
    /// Weakest first, and without the files that Claude Code drops.
    pub loaded: Vec<Layer>,
}

impl<'a> Session<'a> {
    /// One that is started here or, if that does not read the site's file, in the site's project.
    pub fn of(claude: &'a Claude, loader: &Loader, site: &Site) -> Result<Session<'a>> {
        let own_file = claude.settings_path(site);
        let site = ScopeSite::from(site);
        let is_read_here = claude.settings_files(&claude.project)?.contains(&own_file);
        let project = match site.project() {
            Some(project) if !is_read_here => project.to_owned(),
            _ => claude.project.clone(),
        };
        Ok(Session {
            claude,
            site,
            own_file,
            loaded: loader.load(&project)?,
            project,
        })
    }

    pub fn entries_in(&self, layer: &Layer) -> Vec<Registration> {
        let Installation { spec, env, .. } = &self.claude.installation;
        spec.registrar.entries(&layer.settings, env)
    }

    pub fn is_for_managed_hooks(&self) -> bool {
        matches!(self.site, ScopeSite::Managed)
    }
}
