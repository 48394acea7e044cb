//! What decides whether Claude Code runs our hooks.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::scope::{Claude, MANIFEST, Placement, ScopeSite};
use crate::error::Result;
use crate::host::choosing::options::Export;
use crate::host::live_test::run::{Dependencies, settings_that_matter};
use crate::site::Site;
use crate::sys::fs;
use crate::text;

/// Not all of `CLAUDE_CODE_*`: a session sets some of those for its own children.
const VARIABLES: &[&str] = &[
    "CLAUDE_CODE_RESTRICT*",
    "CLAUDE_CODE_SHELL*",
    "CLAUDE_CODE_MANAGED_*",
];

/// Claude Code writes other keys in ordinary use, such as each permission that the person grants.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "hooks", "disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization", "env",
    "enabledPlugins", "sandbox",
];

pub fn of(claude: &Claude, site: &Site) -> Result<Dependencies> {
    let is_plugin = claude.placement == Placement::Exported(Export::Plugin);
    let files = Vec::from_iter(is_plugin.then(|| claude.installation.root.join(MANIFEST)));
    let state = read_leniently(&state_file(claude)?)?;
    let mut values = vec![state["env"].to_string()];
    for path in files_of_session(claude, site)? {
        values.extend(settings_that_matter(&path, SETTINGS)?);
    }
    if ScopeSite::from(site).project().is_some() {
        values.push(starting_directory(claude, site).display().to_string());
    }
    Ok(Dependencies {
        files,
        variables: VARIABLES,
        values,
        ..Dependencies::default()
    })
}

/// Where the person is, unless the site is that of a project somewhere else.
pub fn starting_directory(claude: &Claude, site: &Site) -> PathBuf {
    match ScopeSite::from(site).project() {
        Some(project) if !claude.project.starts_with(project) => project.to_owned(),
        _ => claude.project.clone(),
    }
}

/// The settings files that exist for a session there. One that appears makes the list differ.
pub fn files_of_session(claude: &Claude, site: &Site) -> Result<Vec<PathBuf>> {
    let directory = starting_directory(claude, site);
    let mut files = vec![claude.settings_path(site)];
    files.extend(claude.settings_files(&directory)?);
    files.push(claude.config_directory.join("remote-settings.json"));
    files.retain(|path| !fs::is_missing(path));
    files.sort();
    files.dedup();
    Ok(files)
}

/// `.claude.json`, which Claude Code rewrites at every start. Its `env` counts like a setting.
pub fn state_file(claude: &Claude) -> Result<PathBuf> {
    let env = &claude.installation.env;
    let directory = match env.var("CLAUDE_CONFIG_DIR") {
        Some(_) => &claude.config_directory,
        None => env.home()?,
    };
    Ok(directory.join(".claude.json"))
}

/// Null for a file that is missing, or that Claude Code would drop for not being JSON.
pub fn read_leniently(path: &Path) -> Result<Value> {
    let text = fs::read_lossily(path)?;
    Ok(serde_json::from_str(text::without_bom(&text)).unwrap_or_default())
}
