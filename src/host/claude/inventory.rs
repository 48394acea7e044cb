//! What the built-in audit looks at for a project.

use std::path::Path;

use serde_json::Value;

use super::scope::read_settings;
use super::{Claude, entries};
use crate::host::Inventory;
use crate::text;

pub fn of(claude: &Claude, project: &Path) -> Inventory {
    let mut inventory = Inventory::default();
    inventory.check_secret_file(&claude.config_directory.join(".credentials.json"));
    inventory.check_secret_file(&project.join(".env"));
    for (path, _) in claude.settings_in_force(project) {
        inventory.check_for_keys(&path);
        let Ok(settings) = read_settings(&path) else { continue };
        if settings.get(&["permissions", "defaultMode"]) == "bypassPermissions" {
            inventory.approvals_off(&path, "permissions.defaultMode");
        }
        inventory.add_fields("plugin", settings.get(&["enabledPlugins"]));
        for entry in entries::all(&settings).iter().filter(|entry| !entry.is_ours()) {
            let name =
                format!("hook {} {}", entry.event, crate::sensitive::Detector::default().excerpt(entry.command(), 80));
            inventory.components.insert(name, text::sha256(entry.value.to_string()));
        }
    }
    let json =
        |path: &Path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap_or_default()).unwrap_or_default();
    inventory.check_for_keys(&project.join(".mcp.json"));
    for path in [
        project.join(".mcp.json"),
        claude.config_directory.join(".claude.json"),
        claude.config_directory.with_extension("json"),
    ] {
        let file = json(&path);
        inventory.add_fields("MCP server", &file["mcpServers"]);
        inventory.add_fields("MCP server", &file["projects"][project.to_string_lossy().as_ref()]["mcpServers"]);
    }
    for directory in [claude.config_directory.join("skills"), project.join(".claude/skills")] {
        inventory.add_directories("skill", &directory, "SKILL.md");
    }
    inventory
}
