//! `[audit]`.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::sys::clock;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Audit {
    /// Whether a model audits too. Each host has its own default.
    pub model: Option<bool>,
    #[serde(deserialize_with = "duration")]
    pub cooldown: Duration,
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    #[serde(deserialize_with = "duration")]
    pub retry: Duration,
    pub wait: bool,
    pub send_back: bool,
    pub daily: Option<String>,
    pub lead_in: Option<String>,
    /// More that the auditor may run: each a program, and any words that must follow it.
    pub programs: Vec<String>,
}

impl Default for Audit {
    fn default() -> Audit {
        Audit {
            model: None,
            cooldown: Duration::from_secs(3_600),
            timeout: Duration::from_secs(600),
            retry: Duration::from_secs(120),
            wait: false,
            send_back: false,
            daily: None,
            lead_in: None,
            programs: Vec::new(),
        }
    }
}

pub(super) fn text_or_number<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    Ok(match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    })
}

pub(super) fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    clock::parse_duration(&text_or_number(deserializer)?).map_err(de::Error::custom)
}
