//! Asking Codex itself which hooks it would run. It writes wherever it starts, so it is given a
//! sandbox for its directory.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::spec::{Codex, HOOKS_FILE, SETTINGS_FILE, read_settings};
use super::trust;
use crate::edit::{Document, Refusal};
use crate::error::{AtPath, Result};
use crate::host::config::registrar::Registration;
use crate::host::presence::Presence;
use crate::i18n::notice;
use crate::sys::{fs, process};
use crate::text;

const PATIENCE: Duration = Duration::from_secs(20);
/// Without these it would try the network.
pub const OFFLINE: [&str; 4] = [
    "-c",
    "features.plugins=false",
    "-c",
    "analytics.enabled=false",
];
/// Settings that start other programs, or lead out of the sandbox.
const LEFT_OUT: [&str; 5] = ["mcp_servers", "notify", "otel", "sqlite_home", "log_dir"];

#[derive(Deserialize)]
pub struct Listing {
    hooks: Vec<Listed>,
    #[serde(default)]
    warnings: Vec<String>,
    #[serde(default)]
    errors: Vec<Value>,
    #[serde(skip)]
    sandbox: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    key: String,
    enabled: bool,
    trust_status: String,
    pub current_hash: String,
}

impl Listing {
    pub fn find(&self, entry: &Registration) -> Option<&Listed> {
        let key = trust::key(&self.sandbox, entry);
        self.hooks.iter().find(|listed| listed.key == key)
    }

    /// Codex's own words, about the files in `real`.
    pub fn complaints(&self, real: &Path) -> Vec<String> {
        let errors = self.errors.iter().filter_map(|it| it["message"].as_str());
        let all = self.warnings.iter().map(String::as_str).chain(errors);
        let [sandbox, real] = [&self.sandbox, real].map(Path::to_string_lossy);
        all.map(|words| text::one_line(&words.replace(&*sandbox, &real)))
            .collect()
    }
}

impl Listed {
    pub fn would_run(&self) -> bool {
        self.enabled && self.trust_status == "trusted"
    }
}

/// Fills `sandbox`, which must be spelt without links, with these hooks and the person's settings.
pub fn mirror(codex: &Codex, hooks: &[u8], sandbox: &Path) -> Result<()> {
    let path = codex.settings_path();
    let mut settings = read_settings(&path)?;
    let real = &trust::spellings(codex)[0];
    move_settings(&mut settings, real, sandbox).map_err(|refusal| refusal.about(&path))?;
    fs::write_private(&sandbox.join(HOOKS_FILE), hooks)?;
    fs::write_private(&sandbox.join(SETTINGS_FILE), settings.text())
}

fn move_settings(settings: &mut Document, real: &Path, sandbox: &Path) -> Result<(), Refusal> {
    for key in LEFT_OUT {
        if !settings.get(&[key]).is_null() {
            settings.remove(&[key])?;
        }
    }
    anchor_paths(settings, &[], real)?;
    for key in settings.keys(&trust::STATE) {
        let Some(rest) = key.strip_prefix(&format!("{}/", real.display())) else {
            continue;
        };
        let moved = format!("{}/{rest}", sandbox.display());
        for name in [trust::CHECKSUM, trust::ENABLED] {
            let value = settings.get(&trust::field(&key, name)).clone();
            settings.set(&trust::field(&moved, name), &value)?;
        }
    }
    Ok(())
}

/// A setting may name a file relative to Codex's directory, where the sandbox has none.
fn anchor_paths(settings: &mut Document, table: &[&str], real: &Path) -> Result<(), Refusal> {
    for key in settings.keys(table) {
        let path = [table, &[key.as_str()]].concat();
        match settings.get(&path).as_str().map(|name| real.join(name)) {
            Some(file) if file.is_file() => settings.set(&path, &file.to_string_lossy().into())?,
            _ => anchor_paths(settings, &path, real)?,
        }
    }
    Ok(())
}

/// What Codex makes of these hooks in the present directory. `None` if there is no Codex to ask.
pub fn ask(codex: &Codex, presence: &Presence, hooks: &str) -> Result<Option<Listing>> {
    let (Some(program), Some(_)) = (&presence.program, presence.version.known()) else {
        return Ok(None);
    };
    let scratch = fs::scratch("iris-codex-")?;
    let sandbox = fs::real_path(scratch.path());
    mirror(codex, hooks.as_bytes(), &sandbox)?;
    let mut command = codex.0.command_apart(program, &sandbox);
    command
        .current_dir(&sandbox)
        .args(OFFLINE)
        .arg("app-server");
    let client = json!({"name": "iris-setup", "version": env!("CARGO_PKG_VERSION")});
    let directory = codex.0.env.directory()?.to_string_lossy();
    let requests = [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": client}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [directory]}}),
    ];
    let requests = requests.map(|request| format!("{request}\n")).concat();
    let is_answer = |line: &str| parsed(line)["id"] == 2;
    let answer = process::ask_server(command, requests.as_bytes(), is_answer, PATIENCE);
    let answer = parsed(&answer.at(program)?.unwrap_or_default());
    match Listing::deserialize(&answer["result"]["data"][0]) {
        Ok(listing) => Ok(Some(Listing { sandbox, ..listing })),
        Err(_) => Err(notice!("trust-unasked").into()),
    }
}

fn parsed(line: &str) -> Value {
    serde_json::from_str(line).unwrap_or_default()
}
