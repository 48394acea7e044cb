//! The settings that a session loads, from every scope.

use std::path::PathBuf;

use crate::edit::Document;
use crate::error::Result;
use crate::host::claude::scope::{Claude, Layer, ScopeSite};
use crate::site::Site;

pub struct Session<'a> {
    pub claude: &'a Claude,
    pub site: ScopeSite,
    pub project: PathBuf,
    /// Weakest first, and without the files that Claude Code drops.
    pub loaded: Vec<(Layer, Document)>,
}

impl<'a> Session<'a> {
    pub fn of(claude: &'a Claude, site: &Site) -> Result<Session<'a>> {
        let site = ScopeSite::from(site);
        let project = site.project().unwrap_or(&claude.project).to_owned();
        let load = |layer: Layer| {
            let settings = claude.installation.spec.registrar.read(&layer.path).ok()?;
            Some((layer, settings))
        };
        let loaded = claude
            .layers(&project)?
            .into_iter()
            .filter_map(load)
            .collect();
        Ok(Session {
            claude,
            site,
            project,
            loaded,
        })
    }

    pub fn is_for_managed_hooks(&self) -> bool {
        matches!(self.site, ScopeSite::Managed)
    }
}
