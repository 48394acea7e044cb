//! What the gate knows of Codex.

use crate::gate::{Args, Layout, OffSetting};

pub const LAYOUT: Layout = Layout {
    directory: ".codex",
    home_variable: "CODEX_HOME",
    stays_at_home: true,
    system_directories: &["/etc/codex"],
    // One stray key makes Codex drop hooks.json, so no change to it is harmless.
    protected: &[
        "iris",
        "hooks.json",
        "config.toml",
        "*.config.toml",
        "rules",
    ],
    settings_files: &["config.toml"],
    guarded_keys: &[
        "hooks",
        "features.unified_exec_tty",
        "shell_environment_policy",
        "approval_policy",
        "sandbox_mode",
    ],
    off_settings: &[
        OffSetting::of_administrator(&["allow_managed_hooks_only"]),
        OffSetting::new(&["features", HOOK_FEATURES[0]], false),
        OffSetting::new(&["features", HOOK_FEATURES[1]], false),
    ],
    data: &["sessions", "memories", "skills", "plugins"],
    credential_stores: &["auth.json", ".credentials.json"],
    credentials: &[("CODEX_API_KEY", "OPENAI")],
    program: "codex",
    valued_options: &[
        "-c",
        "--config",
        "--enable",
        "--disable",
        "-m",
        "--model",
        "-p",
        "--profile",
        "-s",
        "--sandbox",
        "-C",
        "--cd",
    ],
    off_flags: &["--ignore-user-config"],
    weakening: &[
        "^features disable hooks|codex_hooks",
        "^features enable unified_exec_tty",
    ],
    also_weakens: overrides_settings,
    ..Layout::EMPTY
};

/// The feature's name, and the one that it had before.
const HOOK_FEATURES: [&str; 2] = ["hooks", "codex_hooks"];
const SHELL_INPUT: &str = "unified_exec_tty";

/// Whether the command line turns hooks off, replaces their trust, or lets input past them.
fn overrides_settings(args: &Args) -> bool {
    let weakens = |assignment: &str| {
        let mut text = assignment.to_owned();
        text.retain(|c| !c.is_whitespace() && !"\"'".contains(c));
        let sets = |feature: &str, value: &str| text.contains(&format!("{feature}={value}"));
        text.starts_with("hooks.")
            || text.starts_with("hooks=")
            || (text.starts_with("features")
                && (sets("hooks", "false") || sets(SHELL_INPUT, "true")))
    };
    let mut assignments = args.values_of("-c").chain(args.values_of("--config"));
    let mut disabled = args.values_of("--disable");
    assignments.any(weakens)
        || disabled.any(|name| HOOK_FEATURES.contains(&name))
        || args.values_of("--enable").any(|name| name == SHELL_INPUT)
}
