//! What decides whether Hermes runs our hooks.

use super::consent;
use super::profile::Hermes;
use super::variables::Variables;
use crate::assets;
use crate::error::Result;
use crate::host::live_test::run::Dependencies;
use crate::site::Site;

/// Hermes talks to a hook in the locale's encoding.
const VARIABLES: &[&str] = &[
    "HERMES_IGNORE_USER_CONFIG",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "PYTHONUTF8",
];

pub fn of(hermes: &Hermes, site: &Site) -> Result<Dependencies> {
    let profile = hermes.profile(&site.0);
    let managed = Variables::as_far_as_readable(hermes, &profile).managed_directory();
    let mut files = vec![
        profile.config_path(),
        profile.dotenv_path(),
        profile.directory.join(".op.env"),
        consent::path(&profile),
        managed.join("config.yaml"),
        managed.join(".env"),
        hermes.root().join("hermes-agent/.env"),
    ];
    files.extend(
        assets::PLUGIN
            .iter()
            .map(|(name, _)| profile.plugin_directory().join(name)),
    );
    // Of the directory, only a name that cannot be put in a payload matters.
    let directory = hermes.installation.env.directory()?;
    let values = match directory.to_str() {
        Some(_) => Vec::new(),
        None => vec![directory.display().to_string()],
    };
    Ok(Dependencies {
        files,
        variables: VARIABLES,
        values,
    })
}
