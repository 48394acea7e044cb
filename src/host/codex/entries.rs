//! Hook entries in `hooks.json`. Codex keys its trust by an entry's position, so nobody else's
//! entry may ever move.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::edit::{Document, Refusal};
use crate::host::config::groups;
use crate::host::config::registrar::{Registrar, Registration};
use crate::host::installation::Installation;
use crate::host::spec::HookSpec;
use crate::i18n::t;
use crate::sys::env::Environment;
use crate::text;

pub const ID: &str = "codex";

const TOP_KEYS: [&str; 2] = ["hooks", "description"];

pub struct HooksFile;

/// It depends on no setting, because each change to it needs consent again.
pub fn group(installation: &Installation, hook: &HookSpec) -> Value {
    let program = text::shell_path(&installation.store.binary());
    let arguments = installation.hook_arguments(hook.name).join(" ");
    groups::group(hook, &format!("exec {program} {arguments}"), 30)
}

/// Our entry for a hook, wherever it may stand.
pub fn usual(installation: &Installation, hook: &HookSpec) -> Registration {
    Registration {
        event: hook.event.into(),
        value: group(installation, hook)["hooks"][0].take(),
        ..Registration::default()
    }
}

fn registration(value: &Value) -> Registration {
    let command = value["command"].as_str().unwrap_or_default();
    let words = shlex::split(command.strip_prefix("exec ").unwrap_or(command)).unwrap_or_default();
    let script = words.first().map(PathBuf::from).unwrap_or_default();
    groups::shell_hook(ID, value, script, &words)
}

impl Registrar for HooksFile {
    fn entries(&self, config: &Document, _: &Environment) -> Vec<Registration> {
        groups::entries(config, registration)
    }

    fn is_as_wanted(&self, entry: &Registration, group: &Value) -> bool {
        groups::is_as_wanted(entry, group)
    }

    fn fires_for(&self, entry: &Registration, tool: &str) -> bool {
        match entry.matcher.as_str().unwrap_or_default() {
            "" | "*" => true,
            matcher => regex_lite::Regex::new(matcher).is_ok_and(|pattern| pattern.is_match(tool)),
        }
    }

    fn fail_closed_setting(&self) -> Option<(&'static str, Value)> {
        Some(("onFailure", "block".into()))
    }

    fn weakening_keys(&self) -> &'static [&'static str] {
        &["async"]
    }

    fn validate(&self, config: &Document) -> Result<(), Refusal> {
        config.require_unique("hooks")?;
        if config.text().starts_with(text::BOM) {
            let cause = t!("codex-byte-order-mark");
            return Err(Refusal::Invalid { line: 1, cause });
        }
        let refuse = |path: &[&str]| Refusal::Rejected {
            key: path.join("."),
            line: config.line(path),
        };
        let keys = config.keys(&[]);
        if let Some(key) = keys.iter().find(|key| !TOP_KEYS.contains(&key.as_str())) {
            return Err(refuse(&[key]));
        }
        let is_malformed = |entry: &&Registration| {
            let hook = &entry.value;
            (hook["type"] == "command" && !hook["command"].is_string())
                || !(hook["timeout"].is_null() || hook["timeout"].is_u64())
        };
        let entries = groups::entries(config, registration);
        match entries.iter().find(is_malformed) {
            Some(entry) => Err(refuse(&entry.keys())),
            None => Ok(()),
        }
    }

    /// The place that an earlier entry has left is used again.
    fn add(&self, config: &mut Document, event: &str, group: &Value) -> Result<(), Refusal> {
        let groups = config.items(&["hooks", event]);
        match groups.iter().position(|it| *it == json!({"hooks": []})) {
            Some(index) => {
                let list = ["hooks", event, &index.to_string(), "hooks"];
                config.append(&list, &group["hooks"][0])
            }
            None => config.append(&["hooks", event], group),
        }
    }

    /// Something that does nothing takes its place, if another's entry would move up.
    fn remove(&self, config: &mut Document, entry: &Registration) -> Result<(), Refusal> {
        let keys = entry.keys();
        let all = groups::entries(config, registration);
        let later = all
            .iter()
            .skip_while(|other| other.position != entry.position);
        let mut theirs = later.filter(|other| other.event == entry.event && !other.is_ours());
        match theirs.next() {
            None => groups::remove(config, entry),
            Some(next) if next.keys()[..3] == keys[..3] => {
                config.set(&[&keys[..], &["command"]].concat(), &"true".into())
            }
            Some(_) if config.items(&keys[..4]).len() > 1 => config.remove(&keys),
            Some(_) => config.set(&keys[..4], &json!([])),
        }
    }
}
