//! Hook entries in a settings file. Ours are known by program and subcommand, and only that leaf is ever removed.

use std::path::Path;

use serde_json::{Value, json};

use super::{Claude, validate};
use crate::edit::{Document, Refusal};
use crate::policy::Policy;
use crate::sys::fs;
use crate::text;

pub const GATE: &str = "PreToolUse";
pub const GATES: [&str; 2] = [GATE, "PreSkillShellCommand"];
const OTHERS: [&str; 6] =
    ["PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "SubagentStop", "SessionStart", "Stop"];
/// The first version with both `args` and `onFailure`.
pub const EXEC_FORM_SINCE: [u32; 3] = [2, 1, 295];

pub fn events() -> impl Iterator<Item = &'static str> {
    GATES.into_iter().chain(OTHERS)
}

pub fn is_older(version: Option<&str>, than: [u32; 3]) -> bool {
    version.is_some_and(|version| text::version_numbers(version)[..] < than[..])
}

/// The matcher group that we register for each event, for a host of this version.
pub fn groups(claude: &Claude, policy: &Policy, version: Option<&str>) -> Vec<(&'static str, Value)> {
    let old = is_older(version, EXEC_FORM_SINCE);
    let group = |event: &'static str| {
        let (binary, arguments, is_gate) =
            (claude.registered_binary(), claude.hook_arguments(event), GATES.contains(&event));
        let timeout = if event == "SubagentStop" && policy.audit.wait { 300 } else { 30 };
        let mut hook = json!({"type": "command", "command": binary, "args": arguments, "timeout": timeout});
        if old {
            // Through a shell, where exit 2 makes a missing or crashed gate block.
            let program =
                if binary.starts_with("${") { format!("\"{binary}\"") } else { text::shell_word(&binary).into_owned() };
            let command = format!("{program} {}{}", arguments.join(" "), if is_gate { " || exit 2" } else { "" });
            hook = json!({"type": "command", "command": command, "timeout": timeout});
        } else if is_gate {
            hook["onFailure"] = "block".into();
        }
        (
            event,
            if event == GATE {
                json!({"matcher": format!("^({})$", super::tools::TOOLS.gated()), "hooks": [hook]})
            } else {
                json!({"hooks": [hook]})
            },
        )
    };
    // An old host may reject a whole file for an event that it does not know.
    events()
        .filter(|event| !old || !matches!(*event, "PreSkillShellCommand" | "PostToolUseFailure"))
        .map(group)
        .collect()
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub event: String,
    group: usize,
    index: usize,
    pub matcher: Value,
    pub value: Value,
}

pub fn all(settings: &Document) -> Vec<Entry> {
    let mut entries = Vec::new();
    for event in settings.keys(&["hooks"]) {
        for (group, fields) in settings.items(&["hooks", &event]).iter().enumerate() {
            let entry = |(index, value): (usize, &Value)| Entry {
                event: event.clone(),
                group,
                index,
                matcher: fields["matcher"].clone(),
                value: value.clone(),
            };
            entries.extend(fields["hooks"].as_array().into_iter().flatten().enumerate().map(entry));
        }
    }
    entries
}

impl Entry {
    pub fn command(&self) -> &str {
        self.value["command"].as_str().unwrap_or_default()
    }

    /// The program and its arguments, in either form.
    pub fn words(&self) -> Vec<String> {
        match self.value["args"].as_array() {
            Some(arguments) => [self.command()]
                .into_iter()
                .chain(arguments.iter().filter_map(Value::as_str))
                .map(str::to_owned)
                .collect(),
            None => shlex::split(self.command()).unwrap_or_default(),
        }
    }

    /// The event that one of our hooks is written for.
    pub fn hook(&self) -> Option<String> {
        match &self.words()[..] {
            [program, hook, host, event, ..]
                if fs::name_of(Path::new(program)) == "iris-setup" && hook == "hook" && host == "claude" =>
            {
                Some(event.clone())
            }
            _ => None,
        }
    }

    pub fn is_ours(&self) -> bool {
        self.hook().is_some()
    }

    pub fn equals(&self, group: &Value) -> bool {
        self.matcher == group["matcher"] && self.value == group["hooks"][0]
    }

    /// Plain names match exactly; anything else is a regular expression, and a broken one matches nothing.
    pub fn fires_for(&self, tool: &str) -> bool {
        match self.matcher.as_str() {
            None | Some("" | "*") => true,
            Some(names) if self.has_plain_matcher() => names.split(['|', ',']).any(|name| name.trim() == tool),
            Some(pattern) => regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(tool)),
        }
    }

    pub fn has_plain_matcher(&self) -> bool {
        self.matcher
            .as_str()
            .is_some_and(|names| names.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)))
    }

    pub fn line(&self, settings: &Document) -> usize {
        settings.line(&["hooks", &self.event, &self.group.to_string(), "hooks", &self.index.to_string()])
    }

    /// Removes this leaf, and its group only if nothing else is in it.
    fn remove(&self, settings: &mut Document) -> Result<(), Refusal> {
        let path = ["hooks", &self.event, &self.group.to_string(), "hooks", &self.index.to_string()];
        settings.remove(if settings.items(&path[..4]).len() == 1 { &path[..3] } else { &path })
    }
}

/// Leaves exactly the `wanted` entries of ours.
pub fn converge(settings: &mut Document, wanted: &[(&str, Value)]) -> Result<(), Refusal> {
    let mut surplus: Vec<_> = all(settings).into_iter().filter(Entry::is_ours).collect();
    for (event, group) in wanted {
        match surplus.iter().position(|entry| entry.event == *event && entry.equals(group)) {
            Some(present) => drop(surplus.remove(present)),
            None => settings.append(&["hooks", event], group)?,
        }
    }
    surplus.iter().rev().try_for_each(|entry| entry.remove(settings))?;
    if wanted.is_empty() { Ok(()) } else { validate::check(settings) }
}
