//! Files embedded in the binary: `canonical/` is used byte for byte, `templates/` has holes.

pub const DEFAULT_POLICY: &str = include_str!("../canonical/iris.toml");
pub const PROBES: &str = include_str!("../canonical/probes.jsonl");
pub const SKILL: &str = include_str!("../canonical/skill/SKILL.md");

macro_rules! plugin_files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../canonical/plugin/", $name)))),*]
    };
}

/// Names and texts. What loads the others comes after them, for an install that is stopped.
pub const PLUGIN: &[(&str, &str)] = plugin_files!(
    "attachments.py",
    "binary.py",
    "conversations.py",
    "entries.py",
    "internals.py",
    "notices.py",
    "outbox.py",
    "person.py",
    "questions.py",
    "redaction.py",
    "requests.py",
    "tools.py",
    "__init__.py",
    "plugin.yaml"
);

pub const GATE_LAUNCHER: &str = include_str!("../canonical/iris-guard-pretool.sh");
pub const AUDIT_LAUNCHER: &str = include_str!("../canonical/iris-audit-on-subagent.sh");
pub const INJECT_LAUNCHER: &str = include_str!("../canonical/iris-inject-pending.sh");
pub const RECORD_LAUNCHER: &str = include_str!("../canonical/iris-record-posttool.sh");
pub const WORKER_LAUNCHER: &str = include_str!("../canonical/iris-audit-worker.sh");

pub const FILTER_STARTUP: &str = include_str!("../templates/filter.sh");
pub const SETUP_PROMPT: &str = include_str!("../templates/setup-prompt.md");
pub const AUDIT_PROMPT: &str = include_str!("../templates/audit-prompt.md");

/// Fills each `{{name}}` in one pass, so that a value is never itself taken for a hole.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        filled.extend(
            values
                .iter()
                .filter(|(known, _)| *known == name)
                .map(|(_, value)| *value)
                .chain([rest]),
        );
    }
    filled
}
