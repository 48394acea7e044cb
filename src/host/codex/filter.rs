//! Our filter in Codex. It sets variables for each command, by which bash and zsh read our lines.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::layers;
use super::spec::Codex;
use crate::edit::Document;
use crate::error::Result;
use crate::host::config::imposed::Imposed;
use crate::host::config::layers::Layer;
use crate::host::config::wanted::OwnFile;
use crate::host::shell_filter::{self, Reach};
use crate::site::Site;
use crate::sys::user;
use crate::text;

/// Below `iris/`. The name is the one that zsh needs.
const STARTUP_FILE: &str = "shell/.zshenv";
const POLICY: &str = "shell_environment_policy";
/// Its sandbox has a `/dev/shm` of its own, and writes only here and in the workspace.
pub const SANDBOX_DIRECTORY: &str = "/tmp";

fn startup_path(codex: &Codex) -> PathBuf {
    codex.0.store.installed.join(STARTUP_FILE)
}

pub fn variables(codex: &Codex) -> Result<[Imposed; 3]> {
    let (store, path) = (&codex.0.store, startup_path(codex));
    let [file, directory] = [&path, path.parent().unwrap_or(&path)].map(Path::to_string_lossy);
    Ok([
        Imposed::new(store, "bash-env", &[POLICY, "set", "BASH_ENV"], file)?,
        Imposed::new(store, "zdotdir", &[POLICY, "set", "ZDOTDIR"], directory)?,
        // In the sandbox, a first bash takes its input for a remote login's and skips `BASH_ENV`.
        Imposed::new(store, "shlvl", &[POLICY, "set", "SHLVL"], "1")?,
    ])
}

/// It first gives the variables the person's own values, so the shell starts as it would have.
pub fn startup_file(codex: &Codex, site: &Site, settings: &Document) -> Result<OwnFile> {
    let mut lines =
        "# Installed by iris-setup: masks secrets in the output of Codex's commands.\n".to_owned();
    for variable in &variables(codex)?[..2] {
        let name = variable.key[2];
        lines += &match variable.own_value(settings) {
            Value::String(own) if *own != variable.value => {
                format!("export {name}={}\n", text::shell_word(own))
            }
            _ => format!("unset {name}\n"),
        };
    }
    lines += &shell_filter::startup(&codex.0, "\"${CODEX_SESSION_ID-}\"", false);
    Ok(OwnFile::of_site(startup_path(codex), site, lines))
}

/// The first of our variables that a command would not get, with these layers of settings.
pub fn missing_variable(
    codex: &Codex,
    layers: &[Layer],
) -> Result<Option<&'static [&'static str]>> {
    let setting = |key: &[&str]| {
        let in_force = layers.iter().filter(|layer| layer.is_in_force);
        let mut values = in_force.map(|layer| layer.settings.get(key));
        values.find(|value| !value.is_null())
    };
    let only = setting(&[POLICY, "include_only"]).and_then(Value::as_array);
    let is_included = |name: &str| {
        let fits =
            |pattern: &Value| text::fits(&pattern.as_str().unwrap_or("").to_uppercase(), name);
        only.is_none_or(|patterns| patterns.is_empty() || patterns.iter().any(fits))
    };
    let is_missing = |it: &Imposed| setting(it.key) != Some(&it.value) || !is_included(it.key[2]);
    Ok(variables(codex)?
        .into_iter()
        .find(is_missing)
        .map(|it| it.key))
}

pub fn reach(codex: &Codex) -> Result<Reach> {
    if !startup_path(codex).is_file() || missing_variable(codex, &layers::read(codex)?)?.is_some() {
        return Ok(Reach::Nowhere);
    }
    Ok(reach_of_shells(codex))
}

/// For a login shell that it does not know, such as fish, Codex takes bash or zsh.
pub fn reach_of_shells(codex: &Codex) -> Reach {
    if !user::login_shell().is_some_and(|shell| shell.ends_with("sh")) {
        Reach::Everywhere
    } else if codex.0.env.which("bash").is_some() {
        Reach::NamedShells
    } else {
        Reach::Nowhere
    }
}
