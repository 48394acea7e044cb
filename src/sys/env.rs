//! What a process inherits, as one value that a test can replace.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::fs;
use crate::error::Result;
use crate::i18n::{Lang, notice};
use crate::text;

/// What a child needs in order to run and reach its provider, and nothing that grants it anything.
const HARMLESS: &[&str] = &[
    "HOME",
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LC_MESSAGES",
    "TZ",
    "USER",
    "LOGNAME",
    "SHELL",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

#[derive(Clone, Default)]
pub struct Environment {
    variables: Arc<[(OsString, OsString)]>,
    home: Option<PathBuf>,
    directory: Option<PathBuf>,
}

impl Environment {
    #[allow(clippy::disallowed_methods)]
    pub fn of_process() -> Environment {
        Environment {
            variables: std::env::vars_os().collect(),
            home: dirs::home_dir().filter(|home| home.is_absolute()),
            directory: std::env::current_dir().ok(),
        }
    }

    #[cfg(test)]
    pub fn in_home(home: &Path) -> Environment {
        Environment {
            variables: Arc::default(),
            home: Some(home.to_owned()),
            directory: Some(home.to_owned()),
        }
    }

    /// A variable that is set and not empty.
    pub fn var(&self, name: &str) -> Option<&str> {
        let (_, value) = self.variables.iter().find(|(known, _)| known == name)?;
        value.to_str().filter(|value| !value.is_empty())
    }

    pub fn variables(&self) -> impl Iterator<Item = (String, String)> {
        self.variables
            .iter()
            .filter_map(|(name, value)| Some((name.to_str()?.into(), value.to_str()?.into())))
    }

    /// The variables whose names fit one of `patterns`.
    pub fn picked(&self, patterns: &[&str]) -> impl Iterator<Item = (&OsString, &OsString)> {
        let is_picked = |name: &str| patterns.iter().any(|pattern| text::fits(pattern, name));
        let variables = self.variables.iter().map(|(name, value)| (name, value));
        variables.filter(move |(name, _)| name.to_str().is_some_and(is_picked))
    }

    pub fn language(&self) -> Lang {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(|name| self.var(name));
        match locale.and_then(|locale| locale.split(['_', '-', '.']).next()) {
            Some("ko") => Lang::Ko,
            _ => Lang::En,
        }
    }

    pub fn home(&self) -> Result<&Path> {
        Ok(self.home.as_deref().ok_or_else(|| notice!("no-home"))?)
    }

    pub fn directory(&self) -> Result<&Path> {
        Ok(self
            .directory
            .as_deref()
            .ok_or_else(|| notice!("no-directory"))?)
    }

    /// Expands a leading `~` that no shell has.
    pub fn with_home(&self, path: &Path) -> Result<PathBuf> {
        match path.strip_prefix("~") {
            Ok(rest) => Ok(self.home()?.join(rest)),
            Err(_) => Ok(path.to_owned()),
        }
    }

    /// The absolute form of a path that is going to be written into a host's config.
    pub fn absolute(&self, path: &Path) -> Result<PathBuf> {
        let mut path = self.with_home(path)?;
        if path.is_relative() {
            path = self.directory()?.join(path);
        }
        if path
            .to_str()
            .is_none_or(|text| text.contains("${") || text.contains(char::is_control))
        {
            return Err(notice!("path-unusable", path).into());
        }
        Ok(path.components().collect())
    }

    /// Finds a program on `PATH`. Relative entries are skipped: an agent chooses where they lead.
    pub fn which(&self, program: &str) -> Option<PathBuf> {
        let user_bin = self.home.as_ref().map(|home| home.join(".local/bin"));
        std::env::split_paths(self.var("PATH").unwrap_or_default())
            .chain(user_bin)
            .map(|directory| directory.join(program))
            .find(|candidate| candidate.is_absolute() && fs::is_executable(candidate))
    }

    /// A command that inherits no key and no permission.
    pub fn clean_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.picked(HARMLESS))
            .env("TMPDIR", fs::scratch_directory());
        command
    }
}

/// The user's name as the login gave it, or else their number. A hook has no time for a lookup,
/// which may ask a server.
#[allow(clippy::disallowed_methods)]
pub fn user_and_machine() -> (String, String) {
    let user = std::env::var("USER").unwrap_or_else(|_| nix::unistd::geteuid().to_string());
    let machine = nix::unistd::gethostname().unwrap_or_default();
    (user, machine.to_string_lossy().into_owned())
}
