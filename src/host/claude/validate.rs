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
    let require = |path: &[&str], test: Test, optional: bool| match settings.get(path) {
        value if test(value) || (optional && !has(settings, path)) => Ok(()),
        _ => {
            let written = if has(settings, path) {
                path
            } else {
                &path[..path.len() - 1]
            };
            Err(Refusal::Shape {
                key: path.join("."),
                line: settings.line(written),
            })
        }
    };
    for (keys, test) in TYPES {
        keys.iter()
            .try_for_each(|key| require(&[key], test, true))?;
    }
    ["allow", "deny", "ask"]
        .iter()
        .try_for_each(|list| require(&["permissions", list], Value::is_array, true))?;
    for event in STRICT_EVENTS {
        require(&["hooks", event], Value::is_array, true)?;
        for group in (0..settings.items(&["hooks", event]).len()).map(|group| group.to_string()) {
            require(&["hooks", event, &group, "matcher"], Value::is_string, true)?;
            require(&["hooks", event, &group, "hooks"], Value::is_array, false)?;
            for (index, hook) in settings
                .items(&["hooks", event, &group, "hooks"])
                .iter()
                .enumerate()
            {
                let field = |name, test, optional| {
                    require(
                        &["hooks", event, &group, "hooks", &index.to_string(), name],
                        test,
                        optional,
                    )
                };
                field("type", Value::is_string, false)?;
                field("command", Value::is_string, hook["type"] != "command")?;
                field("timeout", Value::is_number, true)?;
                field("args", Value::is_array, true)?;
            }
        }
    }
    Ok(())
}
