//! The only place that reads the environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::i18n::notice;
use crate::sys::fs;

/// A variable that is set and not empty.
#[allow(clippy::disallowed_methods)]
pub fn var(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn all() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

pub fn home() -> Result<PathBuf> {
    dirs::home_dir().filter(|home| home.is_absolute()).ok_or_else(|| notice!("no-home").into())
}

/// Expands a leading `~` that no shell has.
pub fn with_home(path: &Path) -> Result<PathBuf> {
    path.strip_prefix("~").map_or_else(|_| Ok(path.to_owned()), |rest| Ok(home()?.join(rest)))
}

/// The absolute form of a path that is going to be written into a host's config.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let path = with_home(path)?;
    let path: PathBuf = std::path::absolute(&path).unwrap_or(path).components().collect();
    if path.to_str().is_none_or(|text| text.contains("${") || text.contains(char::is_control)) {
        return Err(notice!("path-unusable", path = path.display()).into());
    }
    Ok(path)
}

/// Finds a program on `PATH`. Relative entries are skipped: the agent controls the working directory.
pub fn which(program: &str) -> Option<PathBuf> {
    let path = var("PATH").unwrap_or_default();
    let user_bin = home().map(|home| home.join(".local/bin"));
    let directories = std::env::split_paths(&path).chain(user_bin).filter(|directory| directory.is_absolute());
    directories.map(|directory| directory.join(program)).find(|candidate| fs::is_executable(candidate))
}

/// What a child needs in order to run and reach its provider, and nothing that grants it anything.
pub fn harmless() -> Vec<(OsString, OsString)> {
    const KEPT: &str = "HOME PATH LANG LC_ALL LC_CTYPE LC_MESSAGES TZ USER LOGNAME SHELL \
        SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS HERMES_DISABLE_LAZY_INSTALLS \
        HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy";
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(|name| crate::text::listed(KEPT, name))).collect()
}
