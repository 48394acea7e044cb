//! Hermes's version, from its files, because starting Python is slow.

use std::path::Path;

use serde_json::Value;

use super::profile::Hermes;
use crate::host::presence::Version;
use crate::sys::fs;

/// What the package of a git install calls itself.
const PLACEHOLDER: &str = "0.0.0";

pub fn of(hermes: &Hermes, program: &Path) -> Version {
    let program = fs::real_path(program);
    let checkout = hermes.root().join("hermes-agent");
    let env = &hermes.installation.env;
    let usual = env.with_home(Path::new("~/.hermes/hermes-agent"));
    let version = (program.ancestors().nth(2).and_then(of_package))
        .or_else(|| program.ancestors().find_map(of_stamp))
        .or_else(|| of_stamp(&checkout))
        .or_else(|| of_package(&checkout.join("venv")))
        .or_else(|| of_stamp(&usual.ok()?));
    Version {
        number: version,
        crash: None,
    }
}

fn of_package(environment: &Path) -> Option<String> {
    let pythons = fs::list(&environment.join("lib")).ok()?.into_iter();
    let directories =
        pythons.flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name)));
    let mut packages = directories
        .flat_map(|directory| fs::list(&directory))
        .flatten();
    packages.find_map(|package| {
        let name = fs::name_of(&package).strip_prefix("hermes_agent-")?;
        let version = name.strip_suffix(".dist-info")?;
        (version != PLACEHOLDER).then(|| version.to_owned())
    })
}

fn of_stamp(checkout: &Path) -> Option<String> {
    let stamp: Value = fs::read_json(&checkout.join("install-stamp.json")).ok()??;
    let keys = ["baseVersion", "displayVersion", "version"];
    let mut versions = keys.into_iter().filter_map(|key| stamp[key].as_str());
    versions
        .find(|version| *version != PLACEHOLDER)
        .map(str::to_owned)
}
