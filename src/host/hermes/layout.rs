//! What the gate knows of Hermes.

use crate::gate::Layout;

pub const LAYOUT: Layout = Layout {
    directory: ".hermes",
    home_variable: "HERMES_HOME",
    home_option: Some("--hermes-home"),
    system_directories: &["/etc/hermes"],
    protected: &[
        "iris",
        "scripts/iris-*.sh",
        "run/iris-pending",
        "config.yaml",
        "shell-hooks-allowlist.json",
        ".env",
        ".managed",
        "plugins",
        "profiles/*/config.yaml",
        "profiles/*/shell-hooks-allowlist.json",
        "profiles/*/.env",
        "profiles/*/.managed",
        "profiles/*/plugins",
        "profiles/*/skills/iris-security-audit",
    ],
    data: &[
        "sessions",
        "memories",
        "skills",
        "profiles",
        "profiles/*",
        "profiles/*/sessions",
        "profiles/*/memories",
        "profiles/*/skills",
    ],
    credential_stores: &[
        "auth.json",
        ".anthropic_oauth.json",
        "profiles/*/auth.json",
        "profiles/*/.anthropic_oauth.json",
    ],
    off_variables: &["HERMES_SAFE_MODE", "HERMES_MANAGED_DIR"],
    consent_variables: &["HERMES_ACCEPT_HOOKS"],
    program: "hermes",
    python_package: Some("hermes_cli"),
    valued_options: &[
        "-p",
        "--profile",
        "-m",
        "--model",
        "--provider",
        "-t",
        "--toolsets",
        "-s",
        "--skills",
        "-r",
        "--resume",
        "-z",
        "--oneshot",
        "-q",
        "--query",
    ],
    off_flags: &["--safe-mode"],
    weakening: &[
        &[&["uninstall"]],
        &[&["profile"], &["delete"]],
        &[&["hooks"], &["revoke", "remove", "rm"]],
        &[&["config"], &["edit", "reset"]],
        &[&["config"], &["set", "unset"], HOOK_SETTINGS],
        &[&["plugins"], &["disable", "remove", "rm", "uninstall"], &["iris*"]],
    ],
    storing_variable: &[&[&["config"], &["set", "unset"]]],
    persisting: &[&[&["cron"], &["create", "add"]]],
    ..Layout::EMPTY
};

const HOOK_SETTINGS: &[&str] =
    &["hooks", "hooks.*", "hooks_auto_accept", "hooks_auto_accept.*", "plugins", "plugins.*"];
