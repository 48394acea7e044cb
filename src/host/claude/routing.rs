//! Sending all of Claude Code's requests to the scripted model, whatever the settings say.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::dependencies::read_leniently;
use crate::error::Result;
use crate::host::installation::LIVE_TEST_MARKER;
use crate::host::live_test::run::LiveTest;
use crate::i18n::notice;
use crate::text;

/// Switched off even where we see no sign of them.
const OTHER_ROUTES: [&str; 5] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "ANTHROPIC_UNIX_SOCKET",
    "ANTHROPIC_AUTH_TOKEN",
];
/// They hold a login, or more headers, which no hook of the person's should spend.
const CREDENTIALS: [&str; 3] = [
    "ANTHROPIC_*",
    "CLAUDE_CODE_OAUTH_*",
    "AWS_BEARER_TOKEN_BEDROCK",
];

/// Whether a variable can send a request elsewhere, or the session's files.
fn is_route(name: &str) -> bool {
    let name = name.to_uppercase();
    let is_hosts = name.starts_with("ANTHROPIC_") || name.starts_with("CLAUDE_");
    let is_address = ["_URL", "_SOCKET", "_CONFIG_DIR"]
        .iter()
        .any(|ending| name.ends_with(ending));
    (is_hosts && is_address)
        || name.starts_with("CLAUDE_CODE_USE_")
        || name.ends_with("_PROXY")
        || name == LIVE_TEST_MARKER
}

/// The names that a settings file gives a value.
pub fn variables_in(settings: &Value) -> Vec<String> {
    let variables = settings["env"].as_object().into_iter().flatten();
    variables.map(|(name, _)| name.clone()).collect()
}

/// The values that must win, given the names that the person sets anywhere. Empty means unset.
pub fn overrides(
    live_test: &LiveTest,
    config_directory: &Path,
    mut in_use: Vec<String>,
) -> BTreeMap<String, String> {
    in_use.extend(OTHER_ROUTES.map(String::from));
    in_use.retain(|name| is_route(name) || CREDENTIALS.iter().any(|it| text::fits(it, name)));
    let own = [
        ("ANTHROPIC_BASE_URL", live_test.model_url),
        ("ANTHROPIC_API_KEY", "none"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_ENABLE_TELEMETRY", "0"),
        ("CLAUDE_CODE_MAX_RETRIES", "1"),
        ("CLAUDE_CONFIG_DIR", &config_directory.to_string_lossy()),
    ];
    live_test.overrides(in_use, &own)
}

/// Refuses a file that outranks our overrides and could choose the route.
pub fn require_no_route(path: &Path) -> Result<()> {
    let settings = read_leniently(path)?;
    let mut routes = variables_in(&settings);
    routes.retain(|name| is_route(name));
    // It computes more managed settings when the host starts.
    if !settings["policyHelper"].is_null() {
        routes.push("policyHelper".into());
    }
    match routes.first() {
        Some(name) => Err(notice!("live-outranked", path, name).into()),
        None => Ok(()),
    }
}
