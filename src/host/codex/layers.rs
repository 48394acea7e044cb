//! The files of settings that a Codex started here would read.

use std::path::{Path, PathBuf};

use super::layout::LAYOUT;
use super::spec::{Codex, SETTINGS_FILE, read_settings};
use crate::error::Result;
use crate::host::config::layers::{Layer, Owner, repository_of};
use crate::sys::fs;

fn layer(path: PathBuf, owner: Owner) -> Result<Layer> {
    read_settings(&path).map(|settings| Layer::new(path, settings, owner))
}

/// The files that `codex --profile NAME` lays over the user's.
pub fn profiles(codex: &Codex) -> Result<Vec<Layer>> {
    let paths = fs::list_ending(&codex.0.root, ".config.toml")?.into_iter();
    paths.map(|path| layer(path, Owner::User)).collect()
}

/// The strongest first.
pub fn read(codex: &Codex) -> Result<Vec<Layer>> {
    let system = Path::new(LAYOUT.system_directories[0]);
    let own = layer(codex.settings_path(), Owner::User)?;
    let here = codex.0.env.directory()?;
    let trust_level = |project: &Path| {
        let key = ["projects", &project.to_string_lossy(), "trust_level"];
        own.settings.get(&key).as_str()
    };
    let is_trusted = here.ancestors().find_map(trust_level) == Some("trusted");
    let requirements = system.join("requirements.toml");
    let mut layers = vec![layer(requirements, Owner::Administrator)?];
    let top = repository_of(here).unwrap_or(here);
    for project in here.ancestors().take_while(|it| it.starts_with(top)) {
        let path = project.join(LAYOUT.directory).join(SETTINGS_FILE);
        if path != own.path && path.exists() {
            layers.push(layer(path, Owner::Project)?.if_trusted(is_trusted));
        }
    }
    // The system's file only gives defaults for the user's.
    layers.extend([own, layer(system.join(SETTINGS_FILE), Owner::User)?]);
    Ok(layers)
}
