//! What the built-in audit looks at for a project.

use std::path::Path;

use super::layout::LAYOUT;
use super::spec::{Codex, HOOKS_FILE, SETTINGS_FILE, SPEC, read_settings};
use crate::host::auditing::inventory::Inventory;

pub fn of(codex: &Codex, project: &Path) -> Inventory {
    let mut inventory = Inventory::of_secrets(&codex.0, project);
    for directory in [codex.0.root.clone(), project.join(LAYOUT.directory)] {
        let path = directory.join(SETTINGS_FILE);
        inventory.check_for_keys(&path);
        if let Some(settings) = inventory.attempt(&path, read_settings(&path)) {
            if settings.get(&["approval_policy"]) == "never"
                && settings.get(&["sandbox_mode"]) == "danger-full-access"
            {
                inventory.approvals_off(&path, "approval_policy");
            }
            inventory.add_fields("MCP server", settings.get(&["mcp_servers"]));
            inventory.add_fields("plugin", settings.get(&["plugins"]));
            inventory.add_hooks(&SPEC.registrar.entries(&settings, &codex.0.env));
        }
        let path = directory.join(HOOKS_FILE);
        if let Some(hooks) = inventory.attempt(&path, SPEC.registrar.read(&path)) {
            inventory.add_hooks(&SPEC.registrar.entries(&hooks, &codex.0.env));
        }
        inventory.add_directories("skill", &directory.join("skills"), "SKILL.md");
    }
    inventory.add_directories("skill", &project.join(".agents/skills"), "SKILL.md");
    inventory
}
