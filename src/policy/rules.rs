//! The names of the gate's rules, and what can be set for each.

use serde::{Deserialize, Deserializer, de};
use strum::{IntoStaticStr, VariantArray};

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
    Git,
    Database,
    Cloud,
    #[serde(skip)]
    Custom,
    #[serde(skip)]
    MaskedWrite,
    #[serde(skip)]
    ReadOnly,
    #[serde(skip)]
    Limit,
}

impl RuleId {
    /// The rules that `[gate.rules]` can set.
    pub const SWITCHABLE: [RuleId; 8] = {
        use RuleId::*;
        [
            Exfil,
            RemoteExec,
            BroadDelete,
            Disk,
            Tamper,
            Git,
            Database,
            Cloud,
        ]
    };

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn default_action(self) -> Action {
        match self {
            RuleId::Git | RuleId::Database | RuleId::Cloud => Action::Off,
            _ => Action::Block,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
            _ => Err(de::Error::custom(crate::i18n::t!(
                "bad-action",
                value = value
            ))),
        }
    }
}

/// Blocks a program whenever every pattern in `args` matches one of its arguments.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DenyRule {
    pub program: String,
    #[serde(default)]
    pub args: Vec<String>,
    pub message: Option<String>,
}
