//! What a violation is about, and the `[[gate.allow]]` entries that name such a thing.

use serde::{Deserialize, Deserializer, Serialize};
use strum::VariantArray;

use super::checked;
use super::rules::RuleId;
use crate::i18n::t;
use crate::text;

/// The effect that a violation shows, the same in any spelling of the call. It holds no secret's
/// value. A field that does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// Absolute, with links resolved.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// `$NAME`, a file, `env`, or the command that prints it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub secret: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub host: String,
    /// A tool, or the program that sends a secret to no host of the call's choosing.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    /// A program and its arguments, as [`Subject::command_line`] writes them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// Where that command runs, if the host tells.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub directory: String,
    /// That of the script which has the effect.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub checksum: String,
}

impl Subject {
    /// The keys and values that, beside `rule`, make a `[[gate.allow]]` entry for it.
    pub fn fields(&self) -> Vec<(&'static str, &str)> {
        let mut fields = vec![
            ("path", self.path.as_str()),
            ("secret", &self.secret),
            ("host", &self.host),
            ("tool", &self.tool),
            ("command", &self.command),
            ("directory", &self.directory),
            ("checksum", &self.checksum),
        ];
        fields.retain(|(_, value)| !value.is_empty());
        fields
    }

    pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
        let is_plain = |word: &str| {
            let mut parts = word.split(['=', '~', '^', '%']);
            !word.is_empty() && parts.all(|part| part.is_empty() || text::shell_word(part) == part)
        };
        let words = words.into_iter().map(|word| {
            if is_plain(word) {
                word.into()
            } else {
                text::shell_word(word)
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Lets one effect through.
#[derive(Clone, Debug, PartialEq)]
pub struct AllowRule {
    pub rule: RuleId,
    /// Its `path` may start with `~`. With no `checksum` it holds inside any script too, and with
    /// no `directory` in any.
    pub subject: Subject,
}

impl AllowRule {
    /// What `allow --revoke` takes.
    pub fn id(&self) -> String {
        text::sha256(format!("{} {}", self.rule.name(), self.summary()))[..8].to_owned()
    }

    pub fn summary(&self) -> String {
        let fields = self.subject.fields().into_iter();
        Vec::from_iter(fields.map(|(key, value)| format!("{key}: {value}"))).join(", ")
    }
}

impl<'de> Deserialize<'de> for AllowRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AllowRule, D::Error> {
        checked::table::<Written, _, _>(deserializer)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    rule: String,
    path: String,
    secret: String,
    host: String,
    tool: String,
    command: String,
    directory: String,
    checksum: String,
}

impl TryFrom<Written> for AllowRule {
    type Error = String;

    fn try_from(written: Written) -> Result<AllowRule, String> {
        let rules = RuleId::VARIANTS.iter().copied();
        let rules = rules.filter(|rule| !rule.subject_keys().is_empty());
        let Some(rule) = rules.clone().find(|rule| rule.name() == written.rule) else {
            let names: Vec<_> = rules.map(RuleId::name).collect();
            return Err(t!("allow-bad-rule", rules = names.join(", ")));
        };
        let words = shlex::split(&written.command).ok_or_else(|| t!("allow-bad-command"))?;
        let subject = Subject {
            path: written.path,
            secret: written.secret,
            host: written.host.to_ascii_lowercase(),
            tool: written.tool,
            command: Subject::command_line(words.iter().map(String::as_str)),
            directory: written.directory,
            checksum: written.checksum,
        };
        let mut keys: Vec<_> = subject.fields().into_iter().map(|(key, _)| key).collect();
        keys.retain(|key| !matches!(*key, "checksum" | "directory"));
        if !rule.subject_keys().contains(&&keys[..]) {
            let forms = rule.subject_keys().iter().map(|form| form.join(" + "));
            let keys = Vec::from_iter(forms).join(" | ");
            return Err(t!("allow-bad-keys", rule = rule.name(), keys));
        }
        let path = &subject.path;
        if !(path.is_empty() || path == "~" || path.starts_with('/') || path.starts_with("~/")) {
            return Err(t!("allow-bad-path"));
        }
        if subject.host.contains(['/', '*', '@', ' ']) {
            return Err(t!("allow-bad-host"));
        }
        Ok(AllowRule { rule, subject })
    }
}

#[cfg(test)]
mod tests {
    use crate::policy::Policy;

    #[test]
    fn a_mistake_is_reported_with_the_line_of_its_entry() {
        let good = "[[gate.allow]]\nrule = 'disk'\npath = '/dev/sdb'\n\n";
        for (entry, words) in [
            ("rule = 'limit'", "broad-delete"),
            ("rule = 'exfil'\nhost = 'a.example'", "secret + host"),
            ("rule = 'broad-delete'", "path"),
            ("rule = 'broad-delete'\npath = 'build'", "~/"),
            (
                "rule = 'remote-exec'\nhost = 'https://a.example'",
                "host name",
            ),
            ("rule = 'git'\ncommand = 'git \"x'", "quote"),
        ] {
            let source = format!("{good}[[gate.allow]]\n{entry}");
            let error = Policy::parse(&source, "iris.toml".as_ref())
                .unwrap_err()
                .to_string();
            assert!(error.contains("line 5") && error.contains(words), "{error}");
        }
    }
}
