//! What the built-in audit looks at in a profile.

use std::path::Path;

use serde_json::Value;

use super::auditor::SKILL;
use super::entries::script_of;
use super::profile::{PLUGIN, Profile};
use super::spec::SPEC;
use crate::edit::{Document, dotenv};
use crate::host::auditing::inventory::{ALL_INTERFACES, Inventory};
use crate::host::config::registrar::is_on;
use crate::i18n::notice;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::text;

pub fn of(profile: &Profile, env: &Environment) -> Inventory {
    let mut inventory = Inventory {
        ours: &[("plugin", PLUGIN), ("skill", SKILL)],
        ..Inventory::default()
    };
    let config_path = &profile.config_path();
    let dotenv_path = &profile.dotenv_path();
    inventory.check_secret_file(dotenv_path, env);
    inventory.check_secret_file(&profile.directory.join("auth.json"), env);
    inventory.check_for_keys(config_path);
    let variables = inventory.or_empty(dotenv_path, profile.dotenv());
    if dotenv::get(&variables, "HERMES_YOLO_MODE").is_some_and(|(_, value)| is_on(&value.into())) {
        inventory.approvals_off(dotenv_path, "HERMES_YOLO_MODE");
    }
    if let Some(config) = inventory.attempt(config_path, profile.config()) {
        add_config(&mut inventory, config_path, &config, env);
    }
    for (name, value) in dotenv::entries(&variables).filter(|(name, _)| name.ends_with("_HOST")) {
        flag_listeners(&mut inventory, dotenv_path, name, &value.into());
    }
    inventory.add_directories("skill", &profile.directory.join("skills"), "SKILL.md");
    inventory.add_directories("plugin", &profile.directory.join("plugins"), "plugin.yaml");
    inventory.add_directories("hook", &profile.directory.join("hooks"), "HOOK.yaml");
    let bundled = inventory.text_of(&profile.directory.join("skills/.bundled_manifest"));
    inventory.bundled = bundled
        .lines()
        .map(|line| line.split_once(':').unwrap_or((line, "")))
        .map(|(name, checksum)| (format!("skill {name}"), checksum.to_owned()))
        .collect();
    inventory
}

fn add_config(inventory: &mut Inventory, path: &Path, config: &Document, env: &Environment) {
    let mode = config.get(&["approvals", "mode"]);
    if *mode == false || matches!(mode.as_str(), Some("off" | "no" | "false")) {
        inventory.approvals_off(path, "approvals.mode");
    }
    flag_listeners(inventory, path, "", config.get(&[]));
    inventory.add_fields("MCP server", config.get(&["mcp_servers"]));
    let entries = SPEC.registrar.entries(config, env);
    for entry in entries.iter().filter(|entry| !entry.is_ours()) {
        let script = script_of(&entry.command);
        let file = Path::new(&script);
        let mut bytes = entry.command.clone().into_bytes();
        // The word that Hermes takes for a script need not be one.
        if file.is_file() {
            bytes.extend(inventory.or_empty(file, fs::read(file)).unwrap_or_default());
        }
        let name = format!("{} {script}", entry.event);
        inventory.add(
            "hook",
            &name,
            text::sha256(bytes),
            vec![entry.command.clone()],
        );
    }
}

/// Flags each value at or below a setting that names every interface.
fn flag_listeners(inventory: &mut Inventory, path: &Path, setting: &str, value: &Value) {
    for (name, field) in value.as_object().into_iter().flatten() {
        let inner = format!("{setting}.{name}");
        flag_listeners(inventory, path, inner.trim_start_matches('.'), field);
    }
    if matches!(value.as_str(), Some("0.0.0.0" | "::" | "[::]")) {
        let notice = notice!("concern-all-interfaces", setting, path);
        inventory.flag(ALL_INTERFACES, path, setting, notice);
    }
}
