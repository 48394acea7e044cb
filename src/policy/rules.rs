//! The names of the gate's rules, and what can be set for each.

use serde::{Deserialize, Deserializer, de};
use strum::{IntoStaticStr, VariantArray};

use super::checked;

/// The weightiest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RuleId {
    Exfil,
    RemoteExec,
    BroadDelete,
    Disk,
    Tamper,
    Unsaved,
    Git,
    Database,
    Cloud,
    Machine,
    Publish,
    #[serde(skip)]
    Custom,
    #[serde(skip)]
    MaskedWrite,
    #[serde(skip)]
    ReadOnly,
    #[serde(skip)]
    Limit,
}

/// The sets of keys that can name a rule's subject in `[[gate.allow]]`.
pub type SubjectKeys = &'static [&'static [&'static str]];

impl RuleId {
    /// What the rule does until `[gate.rules]` says otherwise, if that can set it, and its subjects.
    const fn description(self) -> (Option<Action>, SubjectKeys) {
        use Action::{Ask, Block};
        match self {
            RuleId::Exfil => (Some(Block), &[&["secret", "host"], &["secret", "tool"]]),
            RuleId::RemoteExec => (Some(Block), &[&["host"]]),
            RuleId::BroadDelete | RuleId::Disk => (Some(Block), &[&["path"]]),
            RuleId::Tamper => (Some(Block), &[&["path"], &["command"]]),
            RuleId::Unsaved => (Some(Ask), &[&["path"]]),
            RuleId::Git | RuleId::Database | RuleId::Machine => {
                (Some(Ask), &[&["command"], &["path"], &["tool"]])
            }
            RuleId::Cloud => (Some(Ask), &[&["command"], &["tool"]]),
            RuleId::Publish => (Some(Ask), &[&["command"], &["path", "host"]]),
            RuleId::Custom => (None, &[&["command"], &["tool"]]),
            RuleId::MaskedWrite | RuleId::ReadOnly | RuleId::Limit => (None, &[]),
        }
    }

    /// The rules that `[gate.rules]` can set.
    pub fn switchable() -> impl Iterator<Item = RuleId> {
        let rules = RuleId::VARIANTS.iter().copied();
        rules.filter(|rule| rule.description().0.is_some())
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its name in a sentence: the id in English, and words in Korean.
    pub fn title(self) -> String {
        RuleId::title_of(self.name())
    }

    /// The same for a rule as the log names it.
    pub fn title_of(rule: &str) -> String {
        crate::i18n::t!("rule-title", rule)
    }

    pub fn default_action(self) -> Action {
        self.description().0.unwrap_or(Action::Block)
    }

    pub fn subject_keys(self) -> SubjectKeys {
        self.description().1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    Off,
    /// Puts the call to the person, on a host that can; blocks on one that cannot.
    Ask,
    Block,
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Action, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        match (value.as_bool(), value.as_str()) {
            (Some(true), _) | (_, Some("block" | "on")) => Ok(Action::Block),
            (Some(false), _) | (_, Some("off")) => Ok(Action::Off),
            (_, Some("ask")) => Ok(Action::Ask),
            _ => Err(de::Error::custom(crate::i18n::t!("bad-action", value))),
        }
    }
}

/// Blocks a program or a tool whenever every pattern in `args` matches one of its arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DenyRule {
    /// Either this or `tool` is empty.
    pub program: String,
    pub tool: String,
    /// The program's first operands.
    pub subcommand: Vec<String>,
    pub args: Vec<String>,
    pub message: Option<String>,
    /// Whoever wrote the repository wrote it, and not the person.
    pub is_from_project_file: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenDenyRule {
    program: Option<String>,
    tool: Option<String>,
    subcommand: Option<Words>,
    #[serde(default)]
    args: Vec<String>,
    message: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum Words {
    Line(String),
    List(Vec<String>),
}

impl TryFrom<WrittenDenyRule> for DenyRule {
    type Error = String;

    fn try_from(written: WrittenDenyRule) -> Result<DenyRule, String> {
        let is_for_tool = written.tool.as_ref().is_some_and(|tool| !tool.is_empty());
        if written.program.is_some() == is_for_tool || (is_for_tool && written.subcommand.is_some())
        {
            return Err(crate::i18n::t!("deny-bad-keys"));
        }
        let subcommand = match written.subcommand {
            Some(Words::Line(line)) => line,
            Some(Words::List(words)) => words.join(" "),
            None => String::new(),
        };
        Ok(DenyRule {
            program: written.program.unwrap_or_default(),
            tool: written.tool.unwrap_or_default(),
            subcommand: subcommand.split_whitespace().map(str::to_owned).collect(),
            args: written.args,
            message: written.message,
            is_from_project_file: false,
        })
    }
}

impl<'de> Deserialize<'de> for DenyRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<DenyRule, D::Error> {
        checked::table::<WrittenDenyRule, _, _>(deserializer)
    }
}
