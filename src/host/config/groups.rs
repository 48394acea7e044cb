//! Configs in which an event has groups, each with a matcher and a list of hooks.

use serde_json::Value;

use super::registrar::Registration;
use crate::edit::{Document, Refusal};

/// `read` says what a hook starts.
pub fn entries(config: &Document, read: impl Fn(&Value) -> Registration) -> Vec<Registration> {
    let mut entries = Vec::new();
    for event in config.keys(&["hooks"]) {
        for (group, fields) in config.items(&["hooks", &event]).iter().enumerate() {
            for (index, value) in fields["hooks"].as_array().into_iter().flatten().enumerate() {
                let position = [
                    "hooks",
                    &event,
                    &group.to_string(),
                    "hooks",
                    &index.to_string(),
                ];
                entries.push(Registration {
                    event: event.clone(),
                    position: position.map(String::from).into(),
                    matcher: fields["matcher"].clone(),
                    value: value.clone(),
                    ..read(value)
                });
            }
        }
    }
    entries
}

pub fn is_as_wanted(entry: &Registration, group: &Value) -> bool {
    entry.matcher == group["matcher"] && entry.value == group["hooks"][0]
}

/// Removes the entry, and its group only if nothing else is in it.
pub fn remove(config: &mut Document, entry: &Registration) -> Result<(), Refusal> {
    let keys = entry.keys();
    let is_alone = config.items(&keys[..4]).len() == 1;
    config.remove(if is_alone { &keys[..3] } else { &keys })
}
