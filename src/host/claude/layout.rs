//! What the gate knows of Claude Code.

use crate::gate::Layout;

pub const LAYOUT: Layout = Layout {
    directory: ".claude",
    home_variable: "CLAUDE_CONFIG_DIR",
    system_directories: &["/etc/claude-code", "/Library/Application Support/ClaudeCode"],
    protected: &["iris", "settings.json", "settings.local.json", "hooks/hooks.json"],
    data: &["projects", "skills", "plugins"],
    secret_names: &[".claude.json", ".credentials.json"],
    off_variables: &["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
    program: "claude",
    valued_options: &["-s", "--scope"],
    off_flags: &["--bare", "--safe-mode"],
    weakening: &[
        &[&["config"], &["set", "remove", "rm"], &["hooks*"]],
        &[&["plugin"], &["disable", "uninstall", "remove"], &["iris*"]],
    ],
    also_weakens: overrides_settings,
    ..Layout::EMPTY
};

/// Whether the user's settings are left out, or overridden by some that disable all hooks.
fn overrides_settings(args: &[String]) -> bool {
    let has = |word: &str| args.iter().any(|arg| arg.split('=').next() == Some(word));
    let names_user = args.iter().any(|arg| arg.split([',', '=']).any(|source| source == "user"));
    let disables = args.iter().any(|arg| arg.contains("disableAllHooks") && !arg.contains("false"));
    let sets = (has("--settings") || has("config")) && !has("get") && !has("false");
    (has("--setting-sources") && !names_user) || (disables && sets)
}
