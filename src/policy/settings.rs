//! The keys of `iris.toml`, and reading it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::audit::Audit;
use super::gate::Gate;
use super::guards::Guards;
use super::overrides;
use super::undo::Undo;
use crate::error::Result;
use crate::i18n::{Lang, notice};
use crate::sys::fs;
use crate::text;

pub(super) const FORMAT: u32 = 1;
/// In the place of a host's id.
pub const ALL_HOSTS: &str = "all";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    version: Option<u32>,
    pub lang: Option<Lang>,
    pub setup: Setup,
    pub gate: Gate,
    pub undo: Undo,
    pub audit: Audit,
    pub log: Log,
    pub guards: Guards,
    /// As written. [`Policy::parse_for`] lays a host's over the rest.
    pub hosts: BTreeMap<String, Policy>,
}

/// The answers that `install --config` replays.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// The id of a host in the registry, or `all`.
    pub host: Option<String>,
    pub scope: Option<Scope>,
    pub profiles: Vec<String>,
    /// Every profile, those made later too, but for `except_profiles`.
    pub all_profiles: bool,
    pub except_profiles: Vec<String>,
    /// They are no part of "all profiles" either.
    pub former_auditors: Vec<String>,
    pub auditor: String,
    pub local_auditor: bool,
    pub model_from: Option<String>,
    pub plugin: bool,
    /// The model may not type into a running shell, on a host where no hook would see that.
    pub lock_shell_input: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Local,
    Managed,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    pub tool_calls: bool,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup {
            host: None,
            scope: None,
            profiles: Vec::new(),
            all_profiles: false,
            except_profiles: Vec::new(),
            former_auditors: Vec::new(),
            auditor: "iris".into(),
            local_auditor: false,
            model_from: None,
            plugin: true,
            lock_shell_input: true,
        }
    }
}

impl Setup {
    /// Whether "all profiles" has been chosen, and means this one.
    pub fn covers(&self, profile: &str) -> bool {
        let mut left_out = self.except_profiles.iter().chain(&self.former_auditors);
        self.all_profiles && profile != self.auditor && left_out.all(|name| name != profile)
    }
}

impl Default for Log {
    fn default() -> Log {
        Log { tool_calls: true }
    }
}

impl Policy {
    /// `path` is for messages only.
    pub fn parse(source: &str, path: &Path) -> Result<Policy> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        // Every hook does this, and `toml_edit` would also keep each comment and space.
        let parsed = toml::from_str::<Policy>(source);
        let version = match &parsed {
            Ok(policy) => policy.version,
            Err(_) => toml::from_str::<Versioned>(source)
                .ok()
                .map(|file| file.version),
        };
        if let Some(found) = version.filter(|version| *version > FORMAT) {
            return Err(notice!("newer-format", path, found, known = FORMAT).into());
        }
        parsed.map_err(|error| {
            let line = text::line_at(source, error.span().map_or(0, |span| span.start));
            notice!("policy-invalid", path, line, cause = error.message()).into()
        })
    }

    /// What a whole file says for one host. A file with nothing in it is a write that was cut off.
    pub fn parse_for(host: &str, source: &str, path: &Path) -> Result<Policy> {
        if is_blank(source) {
            return Err(notice!("policy-empty", path).into());
        }
        let common = Policy::parse(source, path)?;
        if !common.hosts.contains_key(host) {
            return Ok(common);
        }
        let policy = serde_json::from_value(overrides::for_host(source, host));
        let invalid = |cause: serde_json::Error| notice!("policy-invalid", path, line = 1, cause);
        Ok(Policy {
            hosts: common.hosts,
            ..policy.map_err(invalid)?
        })
    }

    /// The same from the disk, or the built-in policy if there is no file.
    pub fn load(host: &str, path: &Path) -> Result<Policy> {
        match fs::read_text(path)? {
            Some(source) => Policy::parse_for(host, &source, path),
            None => Ok(Policy::default()),
        }
    }
}

/// A crash can leave a file of the right length that holds only nulls.
pub fn is_blank(source: &str) -> bool {
    let mut characters = text::without_bom(source).chars();
    characters.all(|c| c.is_whitespace() || c == '\0')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::RuleId;

    fn parse(source: &str) -> Result<Policy> {
        Policy::parse(source, Path::new("iris.toml"))
    }

    #[test]
    fn the_canonical_file_states_the_built_in_policy() {
        let mut canonical = parse(&crate::policy::defaults::written_out()).unwrap();
        for rule in RuleId::switchable() {
            assert_eq!(
                canonical.gate.rules.remove(&rule),
                Some(rule.default_action()),
                "{rule:?}"
            );
        }
        assert_eq!(
            canonical,
            Policy {
                version: Some(FORMAT),
                ..Policy::default()
            }
        );
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (source, line) in [
            ("[gate]\nmode = 'watch'", 2),
            ("\n\n[gate.rules]\nexfill = false", 4),
            ("[gate.rules]\nexfil = 'maybe'", 2),
            ("[gate.rules]\nlimit = false", 2),
            ("[audit]\n\ncooldown = 'soon'", 3),
            ("[audit]\ncooldwn = '1h'", 2),
            ("version = 1\n[gate", 2),
        ] {
            let message = parse(source).unwrap_err().to_string();
            assert!(
                message.contains(&format!("line {line}")),
                "{source}: {message}"
            );
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let source = "[audit]\ncooldown = '5m'\n[gate.rules]\ngit = true\n";
        let windows = format!("{}{}", text::BOM, source.trim_end().replace('\n', "\r\n"));
        assert_eq!(parse(&windows).unwrap(), parse(source).unwrap());
    }

    #[test]
    fn a_newer_format_is_named_as_such() {
        assert!(
            parse("version = 2\nnovelty = 1")
                .unwrap_err()
                .to_string()
                .contains("newer")
        );
    }
}
