//! The `hermes` commands that change nothing, which the auditor may run.

use crate::gate::Args;

/// Hermes takes the start of an option's name for it, so the harmless ones are listed.
#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "-p", "--profile", "-h", "--help", "-V", "--version", "--json", "--all", "--deep", "--source",
    "--enabled-only", "--platform", "--summary", "--fail-on", "--skip-venv", "--skip-plugins",
    "--skip-mcp", "-n", "--lines", "--level", "--session", "--since", "--component", "--limit",
];

pub fn only_looks(args: &Args) -> bool {
    let is_query = match args.operands[..] {
        // Alone it starts a chat.
        [] => args.has_option(&["-h", "--help", "-V", "--version"]),
        ["tools"] => args.has_option(&["--summary"]),
        ["version" | "status" | "doctor" | "logs", ..]
        | ["config"]
        | ["config", "show" | "get" | "path" | "env-path" | "check", ..]
        | ["skills", "list" | "audit" | "list-modified" | "diff", ..]
        | ["skills", "tap", "list"]
        | ["security", "audit", ..]
        | ["secrets", _, "status"]
        | ["profile", "list" | "show" | "info", ..]
        | ["cron", "list" | "status" | "runs" | "history", ..]
        | ["gateway" | "auth", "list" | "status", ..]
        | ["memory" | "curator", "status"]
        | ["sessions", "list" | "stats", ..] => true,
        [group, "list" | "ls", ..] => matches!(
            group,
            "plugins" | "mcp" | "hooks" | "tools" | "pairing" | "webhook" | "fallback"
        ),
        _ => false,
    };
    is_query && args.has_only(OPTIONS)
}
