//! The mistakes for which Claude Code drops a whole settings file, with our hooks in it.

use serde_json::Value;

use crate::edit::{Document, Refusal};

type Test = fn(&Value) -> bool;

const TYPES: [(&[&str], Test); 5] = [
    (
        &[
            "hooks",
            "permissions",
            "env",
            "enabledPlugins",
            "statusLine",
            "sandbox",
        ],
        Value::is_object,
    ),
    (&["model", "apiKeyHelper", "outputStyle"], Value::is_string),
    (
        &[
            "disableAllHooks",
            "allowManagedHooksOnly",
            "includeCoAuthoredBy",
            "enableAllProjectMcpServers",
            "alwaysThinkingEnabled",
        ],
        Value::is_boolean,
    ),
    (&["cleanupPeriodDays"], Value::is_number),
    (
        &["enabledMcpjsonServers", "disabledMcpjsonServers"],
        Value::is_array,
    ),
];
/// Under other events a bad entry is only skipped.
const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// A key that is `null` is there, and of the wrong type.
fn has(settings: &Document, path: &[&str]) -> bool {
    path.split_last()
        .is_some_and(|(key, parent)| settings.get(parent).get(key).is_some())
}

pub fn check(settings: &Document) -> Result<(), Refusal> {
    settings.require_unique("hooks")?;
    let required = |path: &[&str], test: Test| {
        if test(settings.get(path)) {
            return Ok(());
        }
        // A key that is missing is reported at its parent.
        let written = path.len() - usize::from(!has(settings, path));
        Err(Refusal::Shape {
            key: path.join("."),
            line: settings.line(&path[..written]),
        })
    };
    let optional = |path: &[&str], test: Test| match has(settings, path) {
        true => required(path, test),
        false => Ok(()),
    };
    for (keys, test) in TYPES {
        keys.iter().try_for_each(|key| optional(&[key], test))?;
    }
    for list in ["allow", "deny", "ask"] {
        optional(&["permissions", list], Value::is_array)?;
    }
    for event in STRICT_EVENTS {
        optional(&["hooks", event], Value::is_array)?;
        for group in (0..settings.items(&["hooks", event]).len()).map(|group| group.to_string()) {
            let list = ["hooks", event, &group, "hooks"];
            optional(&["hooks", event, &group, "matcher"], Value::is_string)?;
            required(&list, Value::is_array)?;
            for (index, hook) in settings.items(&list).iter().enumerate() {
                let index = index.to_string();
                let field = |name| ["hooks", event, &group, "hooks", &index, name];
                required(&field("type"), Value::is_string)?;
                if hook["type"] == "command" {
                    required(&field("command"), Value::is_string)?;
                }
                optional(&field("command"), Value::is_string)?;
                optional(&field("timeout"), Value::is_number)?;
                optional(&field("args"), Value::is_array)?;
            }
        }
    }
    Ok(())
}
