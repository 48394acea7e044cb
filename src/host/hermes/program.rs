//! The `hermes` program: where it is, and which version, found without starting Python.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Hermes;
use super::profile::Profile;
use crate::receipt::Receipt;
use crate::sys::{env, fs, process};

impl Hermes {
    pub fn program(&self, receipt: &Receipt) -> Option<PathBuf> {
        let recorded = receipt.host_program.clone().filter(|program| fs::is_executable(program));
        let beside_root = || {
            ["hermes-agent/venv/bin/hermes", "../.local/bin/hermes"]
                .map(|path| self.root.join(path))
                .into_iter()
                .find(|program| fs::is_executable(program))
        };
        recorded.or_else(|| env::which("hermes")).or_else(beside_root)
    }

    /// Hermes for a profile, in a clean environment. Without `-p` it would obey `active_profile`.
    pub(super) fn command(&self, program: &Path, profile: &Profile) -> Command {
        let mut command = process::clean_command(program);
        command.env("HERMES_HOME", &self.root).args(["-p", &profile.name]).current_dir(&self.root);
        command
    }

    /// From the package's metadata, in the program's own environment or in the one that Hermes's installer makes.
    pub(super) fn version(&self, program: &Path) -> Option<String> {
        let real = std::fs::canonicalize(program).ok()?;
        let environments = [real.parent()?.parent()?.to_owned(), self.root.join("hermes-agent/venv")];
        let pythons = environments.iter().flat_map(|environment| fs::list_or_nothing(&environment.join("lib")));
        let mut packages = pythons.flat_map(|python| {
            ["site-packages", "dist-packages"].map(|name| fs::list_or_nothing(&python.join(name))).concat()
        });
        packages.find_map(|package| {
            Some(fs::name_of(&package).strip_prefix("hermes_agent-")?.strip_suffix(".dist-info")?.to_owned())
        })
    }
}
