//! Codex runs a hook only while `config.toml` holds the entry's checksum under its position.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::layout::LAYOUT;
use super::spec::{Codex, HOOKS_FILE};
use crate::edit::Document;
use crate::host::config::groups::DEFAULT_TIMEOUT;
use crate::host::config::registrar::Registration;
use crate::sys::fs;
use crate::text;

pub const STATE: [&str; 2] = ["hooks", "state"];
pub const CHECKSUM: &str = "trusted_hash";
pub const ENABLED: &str = "enabled";

pub fn record(key: &str) -> [&str; 3] {
    [STATE[0], STATE[1], key]
}

pub fn field<'a>(key: &'a str, name: &'a str) -> [&'a str; 4] {
    [STATE[0], STATE[1], key, name]
}

/// Codex's directory as its keys spell it, here and when started the other way: links are resolved
/// only if the variable names it.
pub fn spellings(codex: &Codex) -> Vec<PathBuf> {
    let root = &codex.0.root;
    let mut spellings = vec![root.clone(), fs::real_path(root)];
    if codex.0.env.var(LAYOUT.home_variable).is_some() {
        spellings.reverse();
    }
    spellings.dedup();
    spellings
}

pub fn key(directory: &Path, entry: &Registration) -> String {
    let file = directory.join(HOOKS_FILE);
    let (group, index) = (&entry.position[2], &entry.position[4]);
    let event = snake_case(&entry.event);
    format!("{}:{event}:{group}:{index}", file.display())
}

/// As Codex 0.177 works it out. Where Codex can be asked, its word counts instead.
pub fn checksum(entry: &Registration) -> String {
    let mut hook = json!({"async": false, "timeout": DEFAULT_TIMEOUT});
    for name in [
        "type",
        "command",
        "timeout",
        "async",
        "onFailure",
        "statusMessage",
    ] {
        if let Some(value) = entry.value.get(name) {
            hook[name] = value.clone();
        }
    }
    let mut identity = json!({"event_name": snake_case(&entry.event), "hooks": [hook]});
    if !entry.matcher.is_null() {
        identity["matcher"] = entry.matcher.clone();
    }
    identity.sort_all_objects();
    format!("sha256:{}", text::sha256(identity.to_string()))
}

pub fn is_recorded(codex: &Codex, settings: &Document, entry: &Registration, sum: &str) -> bool {
    let key = key(&spellings(codex)[0], entry);
    settings.get(&field(&key, CHECKSUM)) == sum && settings.get(&field(&key, ENABLED)) != false
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
