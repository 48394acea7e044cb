//! Hook entries in `config.yaml`. Ours are known by the script that they run, never by a comment.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::edit::{Document, Refusal};
use crate::policy::Policy;
use crate::receipt::Role;
use crate::sys::{env, fs};
use crate::{assets, text};

/// The longest that Hermes lets a hook run.
const LONGEST_TIMEOUT: u64 = 300;

#[derive(Debug, PartialEq)]
pub struct Hook {
    pub event: &'static str,
    /// What the launcher calls it.
    pub name: &'static str,
    pub script: &'static str,
    pub source: &'static str,
    timeout: u64,
}

pub const GATE: Hook = Hook {
    event: "pre_tool_call",
    name: "gate",
    script: "iris-guard-pretool.sh",
    source: assets::GATE_LAUNCHER,
    timeout: 15,
};
pub const AUDIT: Hook = Hook {
    event: "subagent_stop",
    name: "audit",
    script: "iris-audit-on-subagent.sh",
    source: assets::AUDIT_LAUNCHER,
    timeout: 30,
};
pub const INJECT: Hook = Hook {
    event: "pre_llm_call",
    name: "inject",
    script: "iris-inject-pending.sh",
    source: assets::INJECT_LAUNCHER,
    timeout: 10,
};
pub const RECORD: Hook = Hook {
    event: "post_tool_call",
    name: "record",
    script: "iris-record-posttool.sh",
    source: assets::RECORD_LAUNCHER,
    timeout: 10,
};
pub const HOOKS: [&Hook; 4] = [&GATE, &AUDIT, &INJECT, &RECORD];
pub const WORKER_SCRIPT: &str = "iris-audit-worker.sh";

pub fn hooks_for(role: Role, policy: &Policy) -> Vec<&'static Hook> {
    match role {
        Role::Auditor => vec![&GATE],
        Role::Protected => HOOKS.into_iter().filter(|hook| **hook != RECORD || policy.log.tool_calls).collect(),
    }
}

impl Hook {
    pub fn path(&self, root: &Path) -> PathBuf {
        root.join("scripts").join(self.script)
    }

    pub fn command(&self, root: &Path) -> String {
        text::shell_path(&self.path(root))
    }

    pub fn entry(&self, root: &Path, role: Role, policy: &Policy) -> Value {
        let (command, matcher) =
            (self.command(root), if role == Role::Auditor { ".*".to_owned() } else { super::tools::TOOLS.gated() });
        match self.name {
            // Versions after 0.19 also block when a hook with `fail_closed` cannot be started.
            "gate" => json!({"command": command, "matcher": matcher, "timeout": self.timeout, "fail_closed": true}),
            "audit" if policy.audit.wait => json!({"command": command, "timeout": LONGEST_TIMEOUT}),
            _ => json!({"command": command, "timeout": self.timeout}),
        }
    }
}

/// An entry as Hermes reads it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub event: String,
    pub index: usize,
    pub value: Value,
    /// With `${VAR}` expanded: the string that consent is given for.
    pub command: String,
}

pub fn all(config: &Document) -> Vec<Entry> {
    let of_event = |event: String| {
        let entry = |(index, value): (usize, &Value)| Entry {
            event: event.clone(),
            index,
            value: value.clone(),
            command: expand_variables(value["command"].as_str().unwrap_or_default().trim()),
        };
        config.items(&["hooks", &event]).iter().enumerate().map(entry).collect::<Vec<_>>()
    };
    config.keys(&["hooks"]).into_iter().flat_map(of_event).collect()
}

fn expand_variables(command: &str) -> String {
    let mut pieces = command.split("${");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |expanded, piece| {
        match piece.split_once('}').and_then(|(name, rest)| Some((env::var(name)?, rest))) {
            Some((value, rest)) => expanded + &value + rest,
            None => expanded + "${" + piece,
        }
    })
}

/// Hermes splits a command into words itself; no shell sees it.
pub fn words(command: &str) -> Vec<String> {
    shlex::split(command).unwrap_or_else(|| vec![command.to_owned()])
}

/// The word that Hermes takes for the command's script.
pub fn script_of(command: &str) -> String {
    let words = words(command);
    let is_script = |word: &&String| {
        word.rsplit_once('.')
            .is_some_and(|(_, ending)| text::listed("sh bash zsh fish py pyw rb pl lua js mjs cjs ts", ending))
    };
    let is_path = |word: &&String| word.contains('/') || word.starts_with('~');
    words.iter().find(is_script).or(words.iter().find(is_path)).or(words.first()).cloned().unwrap_or_default()
}

/// Which of our hooks a command runs, from whatever directory.
pub fn hook_of(command: &str) -> Option<&'static Hook> {
    let script = script_of(command);
    HOOKS.into_iter().find(|hook| fs::name_of(Path::new(&script)) == hook.script)
}

impl Entry {
    pub fn hook(&self) -> Option<&'static Hook> {
        hook_of(&self.command)
    }

    pub fn is_ours(&self) -> bool {
        self.hook().is_some()
    }

    pub fn is(&self, hook: &Hook) -> bool {
        self.event == hook.event && self.hook() == Some(hook)
    }

    /// Whether it does what `wanted` would. Keys that we do not set are the person's.
    pub fn equals(&self, wanted: &Value) -> bool {
        ["command", "matcher", "timeout"].iter().all(|key| self.value[key] == wanted[key])
    }

    pub fn fires_for(&self, tool: &str) -> bool {
        match self.value["matcher"].as_str().map(str::trim) {
            None | Some("") => true,
            Some(matcher) => regex_lite::Regex::new(&format!("^(?:{matcher})$"))
                .map_or(matcher == tool, |pattern| pattern.is_match(tool)),
        }
    }

    pub fn line(&self, config: &Document) -> usize {
        config.line(&["hooks", &self.event, &self.index.to_string()])
    }
}

/// Leaves exactly the `wanted` entries of ours, each an event and a value.
pub fn converge(config: &mut Document, wanted: &[(&str, Value)]) -> Result<(), Refusal> {
    config.require_unique("hooks")?;
    let mut surplus: Vec<_> = all(config).into_iter().filter(Entry::is_ours).collect();
    for (event, value) in wanted {
        match surplus.iter().position(|entry| entry.event == *event && entry.equals(value)) {
            Some(present) => drop(surplus.remove(present)),
            None => config.append(&["hooks", event], value)?,
        }
    }
    surplus.iter().rev().try_for_each(|entry| config.remove(&["hooks", &entry.event, &entry.index.to_string()]))
}
