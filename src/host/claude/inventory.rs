//! What the built-in audit looks at for a project.

use std::path::Path;

use serde_json::Value;

use super::scope::Claude;
use crate::host::auditing::inventory::Inventory;
use crate::host::installation::Installation;
use crate::sys::fs;

pub fn of(claude: &Claude, project: &Path) -> Inventory {
    let Installation { spec, env, .. } = &claude.installation;
    let own = &claude.config_directory;
    let mut inventory = Inventory::default();
    inventory.check_secret_file(&own.join(".credentials.json"), env);
    inventory.check_secret_file(&project.join(".env"), env);
    for path in inventory.or_empty(project, claude.settings_files(project)) {
        inventory.check_for_keys(&path);
        let Some(settings) = inventory.attempt(&path, spec.registrar.read(&path)) else {
            continue;
        };
        if settings.get(&["permissions", "defaultMode"]) == "bypassPermissions" {
            inventory.approvals_off(&path, "permissions.defaultMode");
        }
        inventory.add_fields("plugin", settings.get(&["enabledPlugins"]));
        inventory.add_hooks(&spec.registrar.entries(&settings, env));
    }
    inventory.check_for_keys(&project.join(".mcp.json"));
    for path in [
        project.join(".mcp.json"),
        own.join(".claude.json"),
        own.with_extension("json"),
    ] {
        let file: Option<Value> = inventory.or_empty(&path, fs::read_json(&path));
        let file = file.unwrap_or_default();
        for part in [&file, &file["projects"][&*project.to_string_lossy()]] {
            inventory.add_fields("MCP server", &part["mcpServers"]);
        }
    }
    for directory in [own.join("skills"), project.join(".claude/skills")] {
        inventory.add_directories("skill", &directory, "SKILL.md");
    }
    inventory
}
