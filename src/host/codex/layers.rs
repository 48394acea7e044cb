//! The files of settings that a Codex started here would read, and the switches in them.

use std::path::{Path, PathBuf};

use super::layout::{HOOK_FEATURES, LAYOUT};
use super::spec::{Codex, SETTINGS_FILE, read_settings};
use crate::edit::Document;
use crate::error::Result;
use crate::finding::Finding;
use crate::host::survey::DISABLED;
use crate::i18n::{Notice, notice};

const MANAGED_ONLY: [&str; 1] = ["allow_managed_hooks_only"];

/// The strongest first, which is the administrator's requirements.
pub struct Layers(pub Vec<Layer>);

pub struct Layer {
    pub path: PathBuf,
    pub settings: Document,
    pub outranks_the_persons: bool,
    /// A project's is not, until the person trusts its folder.
    pub is_in_force: bool,
}

impl Layers {
    pub fn read(codex: &Codex) -> Result<Layers> {
        let layer = |path: PathBuf, outranks_the_persons, is_in_force| -> Result<Layer> {
            Ok(Layer {
                settings: read_settings(&path)?,
                path,
                outranks_the_persons,
                is_in_force,
            })
        };
        let system = Path::new(LAYOUT.system_directories[0]);
        let own = layer(codex.settings_path(), false, true)?;
        let here = codex.0.env.directory()?;
        let trust_level = |project: &Path| {
            let key = ["projects", &project.to_string_lossy(), "trust_level"];
            own.settings.get(&key).as_str()
        };
        let is_trusted = here.ancestors().find_map(trust_level) == Some("trusted");
        let mut layers = vec![layer(system.join("requirements.toml"), true, true)?];
        for project in projects_around(here) {
            let path = project.join(LAYOUT.directory).join(SETTINGS_FILE);
            if path != own.path && path.exists() {
                layers.push(layer(path, true, is_trusted)?);
            }
        }
        layers.extend([own, layer(system.join(SETTINGS_FILE), false, true)?]);
        Ok(Layers(layers))
    }

    /// The one whose value for a switch counts.
    pub fn deciding(&self, key: &[&str]) -> Option<&Layer> {
        let mut layers = self.0.iter();
        layers.find(|layer| layer.is_in_force && layer.settings.get(key).is_boolean())
    }

    /// The settings that turn our hooks off, or would.
    pub fn switches(&self) -> Vec<Finding> {
        let required = &self.0[0];
        if required.settings.get(&MANAGED_ONLY) == true {
            return vec![DISABLED.fail(required.notice("hooks-switched-off", &MANAGED_ONLY))];
        }
        let mut findings = Vec::new();
        for layer in &self.0 {
            let mut keys = HOOK_FEATURES.iter().map(|name| ["features", name]);
            let Some(key) = keys.find(|key| layer.settings.get(key).is_boolean()) else {
                continue;
            };
            match (layer.settings.get(&key) == false, layer.is_in_force) {
                (true, true) => {
                    findings.push(DISABLED.fail(layer.notice("hooks-switched-off", &key)))
                }
                (true, false) => {
                    findings.push(DISABLED.warn(layer.notice("hooks-off-once-trusted", &key)))
                }
                (false, _) => {}
            }
            if layer.is_in_force {
                break;
            }
        }
        findings
    }
}

impl Layer {
    pub fn notice(&self, id: &str, key: &[&str]) -> Notice {
        let line = self.settings.line(key);
        notice!(
            id,
            path = self.path.display(),
            line = line,
            key = key.join(".")
        )
    }
}

/// From a directory up to the top of its repository. Outside one, it is a project by itself.
fn projects_around(directory: &Path) -> impl Iterator<Item = &Path> {
    let top = directory
        .ancestors()
        .position(|project| project.join(".git").exists());
    directory.ancestors().take(top.unwrap_or(0) + 1)
}
