//! What the built-in audit looks at in a profile.

use serde_json::Value;

use super::entries;
use super::profile::{Profile, is_on};
use crate::edit::dotenv;
use crate::host::Inventory;
use crate::i18n::t;
use crate::text;

pub fn of(profile: &Profile) -> Inventory {
    let mut inventory = Inventory::default();
    let (config_path, dotenv_path, variables) = (profile.config_path(), profile.dotenv_path(), profile.dotenv());
    inventory.check_secret_file(&dotenv_path);
    inventory.check_secret_file(&profile.directory.join("auth.json"));
    inventory.check_for_keys(&config_path);
    let mut listeners = Vec::new();
    for (name, value) in dotenv::entries(&variables) {
        if name == "HERMES_YOLO_MODE" && is_on(&value.into()) {
            inventory.approvals_off(&dotenv_path, name);
        } else if name.ends_with("_HOST") && is_every_interface(value) {
            listeners.push((&dotenv_path, name.to_owned()));
        }
    }
    if let Ok(config) = profile.config() {
        let mode = config.get(&["approvals", "mode"]);
        if *mode == false || mode.as_str().is_some_and(|mode| text::listed("off no false", mode)) {
            inventory.approvals_off(&config_path, "approvals.mode");
        }
        listeners.extend(open_hosts("", config.get(&[])).into_iter().map(|setting| (&config_path, setting)));
        inventory.add_fields("MCP server", config.get(&["mcp_servers"]));
        for entry in entries::all(&config).iter().filter(|entry| !entry.is_ours()) {
            let script = entries::script_of(&entry.command);
            let checksum =
                text::sha256([entry.command.as_bytes(), &std::fs::read(&script).unwrap_or_default()].concat());
            inventory.components.insert(format!("hook {} {script}", entry.event), checksum);
        }
    }
    for (path, setting) in listeners {
        inventory.flag(
            "all-interfaces",
            path,
            &setting,
            t!("concern-all-interfaces", setting = setting, path = path.display()),
        );
    }
    inventory.add_directories("skill", &profile.directory.join("skills"), "SKILL.md");
    inventory.add_directories("plugin", &profile.directory.join("plugins"), "plugin.yaml");
    inventory.add_directories("hook", &profile.directory.join("hooks"), "HOOK.yaml");
    let bundled = std::fs::read_to_string(profile.directory.join("skills/.bundled_manifest")).unwrap_or_default();
    inventory.bundled =
        bundled.lines().map(|line| format!("skill {}", line.split(':').next().unwrap_or(line))).collect();
    inventory
}

fn is_every_interface(host: &str) -> bool {
    matches!(host, "0.0.0.0" | "::" | "[::]")
}

/// The dotted paths of the settings that name every interface.
fn open_hosts(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| open_hosts(&format!("{path}.{name}"), field)).collect()
        }
        Value::String(host) if is_every_interface(host) => vec![path.trim_start_matches('.').to_owned()],
        _ => Vec::new(),
    }
}
