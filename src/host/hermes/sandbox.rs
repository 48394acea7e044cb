//! A Hermes root for one live test. Hermes writes conversations, logs and consent into its root,
//! and rewrites a `.env` that it finds untidy, so it is not given the real one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::layout::MANAGED_VARIABLE;
use super::profile::{DEFAULT, Hermes, Profile};
use super::routing;
use super::variables::Variables;
use crate::error::Result;
use crate::host::live_test::run::LiveTest;
use crate::host::live_test::sandbox;
use crate::i18n::notice;
use crate::sys::fs;

/// Ours, the plugins, and what a git install starts from.
const CODE: &[&str] = &[
    "iris",
    "scripts",
    "plugins",
    "hermes-agent",
    "installs",
    "tools",
    "bin",
    "node",
];
const SETTINGS: &[&str] = &[
    "config.yaml",
    ".env",
    ".op.env",
    ".managed",
    "shell-hooks-allowlist.json",
];

pub struct Sandbox {
    pub root: PathBuf,
    managed: PathBuf,
    overrides: BTreeMap<String, String>,
}

impl Sandbox {
    pub fn build(hermes: &Hermes, real: &Profile, live_test: &LiveTest) -> Result<Sandbox> {
        let env = &hermes.installation.env;
        let root = live_test.directory.join("hermes");
        let managed = live_test.directory.join("managed");
        let profile = Hermes::at(env, root.clone()).profile(&real.name);
        require_own_root(hermes, real, &root)?;

        mirror_home(hermes.root(), &root)?;
        if real.name != DEFAULT {
            mirror_home(&real.directory, &profile.directory)?;
            sandbox::link(hermes.root(), &root, &["profiles/.deleted"])?;
        }
        let real_managed = Variables::as_far_as_readable(hermes, real).managed_directory();
        sandbox::copy_files(&real_managed, &managed, |name| SETTINGS.contains(&name))?;

        let mut in_use: Vec<_> = env.variables().map(|(name, _)| name).collect();
        for path in [
            real.dotenv_path(),
            real.directory.join(".op.env"),
            real_managed.join(".env"),
            hermes.root().join("hermes-agent/.env"),
        ] {
            in_use.extend(routing::variables_in(&path)?);
        }
        let overrides = routing::overrides(live_test, in_use);
        for (real, sandbox) in [
            (&real.directory, &profile.directory),
            (&real_managed, &managed),
        ] {
            routing::swap_model(real, sandbox, live_test)?;
            routing::override_dotenv(&sandbox.join(".env"), &overrides)?;
        }
        Ok(Sandbox {
            root,
            managed,
            overrides,
        })
    }

    /// Makes a command of Hermes's use this root.
    pub fn direct(&self, command: &mut Command) {
        command
            .envs(&self.overrides)
            .env("HERMES_HOME", &self.root)
            .env(MANAGED_VARIABLE, &self.managed)
            .env("PYTHONDONTWRITEBYTECODE", "1");
    }
}

/// Refuses a set-up in which Hermes would go back to the real root.
fn require_own_root(hermes: &Hermes, real: &Profile, root: &Path) -> Result<()> {
    let usual = fs::real_path(&hermes.installation.env.home()?.join(".hermes"));
    let parent = fs::real_path(root.parent().unwrap_or(root));
    if parent.starts_with(&usual) {
        return Err(notice!("live-scratch-in-root", path = usual).into());
    }
    let marker = real.directory.join(".container-mode");
    if marker.exists() {
        return Err(notice!("live-container", path = marker).into());
    }
    Ok(())
}

fn mirror_home(real: &Path, sandbox: &Path) -> Result<()> {
    // A Hermes that a package manager owns does not make its own directories.
    let is_data = |name: &str| real.join(name).is_dir() && !CODE.contains(&name);
    sandbox::copy_files(real, sandbox, |name| {
        SETTINGS.contains(&name) || is_data(name)
    })?;
    sandbox::link(real, sandbox, CODE)
}
