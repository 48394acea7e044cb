//! Turning a host's own options and questions into sites and settings.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::dialog::Dialog;
use super::options::{HostOptions, SetupOptions};
use crate::error::Result;
use crate::host::config::survey::GateHook;
use crate::policy::Policy;
use crate::policy::edit::Setting;
use crate::site::Site;

/// A host with options and questions of its own.
pub trait Chooser {
    /// Turns the options into sites and settings. There is a `dialog` if a person can be asked.
    fn choose(
        &self,
        options: &HostOptions,
        setup: &SetupOptions,
        policy: &Policy,
        dialog: Option<&dyn Dialog>,
    ) -> Result<Choice>;

    /// For the wizard's defaults: fills in options, and asks only what cannot be known.
    fn complete_defaults(
        &self,
        _: &mut HostOptions,
        _: &mut SetupOptions,
        _: &dyn Dialog,
    ) -> Result<()> {
        Ok(())
    }

    /// The wizard's questions for a person who wants to choose. They only fill in options.
    fn interview(
        &self,
        options: &mut HostOptions,
        setup: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()>;

    /// The scripts that somebody wrote for our hooks, and that an install to `sites` would replace.
    fn hand_made(&self, _sites: &[Site]) -> Result<HandMade> {
        Ok(HandMade::default())
    }

    /// Refuses a site that the person has named and the host does not have.
    fn require_site(&self, _site: &Site) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct HandMade {
    pub scripts: BTreeSet<PathBuf>,
    /// The gate among them, if the host runs it.
    pub gate: Option<GateHook>,
}

#[derive(Default)]
pub struct Choice {
    pub sites: Vec<Site>,
    /// Sites that lose their hooks.
    pub dropped: Vec<Site>,
    pub settings: Vec<Setting>,
    /// The project whose committed settings are being written, if any.
    pub shared_project: Option<PathBuf>,
    /// The file of instructions that conversations there read, unless that is `./AGENTS.md`.
    pub memory_file: Option<PathBuf>,
}
