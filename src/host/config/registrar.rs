//! Hook entries in a host's config. A host says how they are written. Ours are known by their
//! parsed command, never by a comment.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::edit::{self, Document, Format, Refusal};
use crate::error::Result;
use crate::i18n::notice;
use crate::sys::env::Environment;
use crate::sys::fs;

/// A hook entry as the host reads it.
#[derive(Clone, Debug, Default)]
pub struct Registration {
    pub event: String,
    /// The name of the hook of ours that it runs, if it does.
    pub hook: Option<String>,
    /// The keys and indices that lead to it.
    pub position: Vec<String>,
    pub matcher: Value,
    pub value: Value,
    pub command: String,
    /// What the host starts.
    pub argv: Vec<String>,
    /// The file that does the work.
    pub script: PathBuf,
    /// Another program reads the script, so it need not be executable.
    pub is_interpreted: bool,
    pub timeout: Duration,
}

impl Registration {
    pub fn is_ours(&self) -> bool {
        self.hook.is_some()
    }

    pub fn keys(&self) -> Vec<&str> {
        self.position.iter().map(String::as_str).collect()
    }
}

pub trait Registrar: Sync {
    fn format(&self) -> Format {
        Format::Json
    }

    fn entries(&self, config: &Document, env: &Environment) -> Vec<Registration>;

    /// Whether an entry does what `item` would, appended to the list of its event.
    fn is_as_wanted(&self, entry: &Registration, item: &Value) -> bool {
        entry.value == *item
    }

    fn fires_for(&self, _entry: &Registration, _tool: &str) -> bool {
        true
    }

    /// The keys with which a gate is not waited for, or sees only some calls.
    fn weakening_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The key and the value with which the host blocks a call when the gate cannot run.
    fn fail_closed_setting(&self) -> Option<(&'static str, Value)> {
        None
    }

    /// Refuses what makes the host drop the file, or the hooks in it.
    fn validate(&self, config: &Document) -> Result<(), Refusal> {
        config.require_unique("hooks")
    }

    fn add(&self, config: &mut Document, event: &str, item: &Value) -> Result<(), Refusal> {
        config.append(&["hooks", event], item)
    }

    fn remove(&self, config: &mut Document, entry: &Registration) -> Result<(), Refusal> {
        config.remove(&entry.keys())
    }
}

impl dyn Registrar {
    /// A config that the host would load. One that is not there is empty.
    pub fn read(&self, path: &Path) -> Result<Document> {
        let config = read_document(self.format(), path)?;
        self.validate(&config)
            .map_err(|refusal| refusal.about(path))?;
        Ok(config)
    }
}

/// A file that is not there is empty.
pub fn read_document(format: Format, path: &Path) -> Result<Document> {
    let text = fs::read_text(path)?.unwrap_or_default();
    Document::parse(format, &text).map_err(|refusal| refusal.about(path))
}

/// A host's settings in JSON with comments, which we only read. Null if there is no such file.
pub fn commented_settings(path: &Path) -> Result<Value> {
    let text = fs::read_text(path)?.unwrap_or_default();
    edit::read_commented_json(&text).ok_or_else(|| notice!("settings-unreadable", path).into())
}

/// The name of the hook of ours that a program with these arguments is, on that host.
pub fn own_hook(host: &str, program: &Path, arguments: &[String]) -> Option<String> {
    let [hook, id, name, ..] = arguments else {
        return None;
    };
    (fs::name_of(program) == "iris-setup" && hook == "hook" && id == host).then(|| name.clone())
}

/// Whether a setting is switched on. YAML 1.1 and the hosts' variables agree on these words.
pub fn is_on(value: &Value) -> bool {
    match value {
        Value::String(word) => ["1", "true", "yes", "on"]
            .iter()
            .any(|on| word.trim().eq_ignore_ascii_case(on)),
        other => *other == true || *other == 1,
    }
}
