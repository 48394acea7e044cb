//! Sending all of Hermes's requests to the scripted model, whatever the config and `.env` say.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::edit::{Document, Format, Refusal, dotenv};
use crate::error::Result;
use crate::host::live_test::run::LiveTest;
use crate::i18n::notice;
use crate::sys::fs;

/// The sections that name another model, or a service that a turn would call.
const SERVICES: &[&str] = &[
    "model",
    "provider",
    "base_url",
    "providers",
    "custom_providers",
    "fallback_model",
    "fallback_providers",
    "smart_model_routing",
    "auxiliary",
    "compression",
    "delegation",
    "moa",
    "context",
    "memory",
    "honcho",
    "mcp_servers",
    "secrets",
    "terminal",
];
const SERVICE_ENDINGS: &[&str] = &["_KEY", "_TOKEN", "_URL", "_PROVIDER", "_MODEL", "_PROXY"];
/// Whether this is set decides if `.op.env` is read.
const KEPT: &str = "OP_SERVICE_ACCOUNT_TOKEN";
/// In a `.env`, they would lead Hermes out of the sandbox.
const ROOT_VARIABLES: [&str; 2] = ["HERMES_HOME", "HERMES_MANAGED_DIR"];

/// Edits the copy of a directory's config. Every other byte stays, with any mistake in it.
pub fn swap_model(real: &Path, sandbox: &Path, live_test: &LiveTest) -> Result<()> {
    let path = real.join("config.yaml");
    let text = fs::read_text(&path)?.unwrap_or_default();
    let model = json!({
        "provider": "custom",
        "base_url": live_test.api_url(),
        "default": "scripted",
        "api_key": "none",
        "context_length": 128_000,
    });
    let swapped = with_model(&text, &model).map_err(|refusal| refusal.about(&path))?;
    fs::write_private(&sandbox.join("config.yaml"), swapped)
}

fn with_model(text: &str, model: &Value) -> Result<String, Refusal> {
    let mut config = Document::parse(Format::Yaml, text)?;
    for key in config.keys(&[]) {
        if SERVICES.contains(&key.as_str()) {
            config.require_unique(&key)?;
            config.remove(&[&key])?;
        }
    }
    config.set(&["model"], model)?;
    Ok(config.text())
}

/// The names that a `.env` sets.
pub fn variables_in(path: &Path) -> Result<Vec<String>> {
    let text = dotenv::read(path)?;
    let names = Vec::from_iter(dotenv::entries(&text).map(|(name, _)| name.to_owned()));
    match names
        .iter()
        .find(|it| ROOT_VARIABLES.contains(&it.as_str()))
    {
        Some(name) => Err(notice!("live-outranked", path, name).into()),
        None => Ok(names),
    }
}

/// The values that must win, given the names that the person sets anywhere. Empty means unset.
pub fn overrides(live_test: &LiveTest, mut in_use: Vec<String>) -> BTreeMap<String, String> {
    in_use.retain(|name| {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_service = SERVICE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        is_plain && is_service && name != KEPT
    });
    let own = [
        ("CUSTOM_BASE_URL", &*live_test.api_url()),
        // A remote backend costs money, and the scanner would be downloaded.
        ("TERMINAL_ENV", "local"),
        ("TIRITH_ENABLED", "false"),
        ("HERMES_DISABLE_LAZY_INSTALLS", "1"),
    ];
    live_test.overrides(in_use, &own)
}

/// Adds lines to the copy of a `.env`, in its own encoding. The last line for a name counts.
pub fn override_dotenv(path: &Path, overrides: &BTreeMap<String, String>) -> Result<()> {
    let mut bytes = fs::read(path)?.unwrap_or_default();
    let mut lines: String = overrides
        .iter()
        .map(|(name, value)| format!("\n{name}={value}"))
        .collect();
    // Hermes rewrites a file whose last line is open, and then reads it differently.
    if bytes.ends_with(b"\n") {
        lines.push('\n');
    }
    match bytes[..] {
        [0xff, 0xfe, ..] => bytes.extend(lines.encode_utf16().flat_map(u16::to_le_bytes)),
        [0xfe, 0xff, ..] => bytes.extend(lines.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(lines.bytes()),
    }
    fs::write_private(path, bytes)
}
