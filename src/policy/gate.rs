//! `[gate]`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::allow::AllowRule;
use super::rules::{Action, DenyRule, RuleId};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    pub mode: Mode,
    pub secret_paths: Vec<String>,
    pub protected_paths: Vec<String>,
    pub trusted_hosts: Vec<String>,
    pub rules: BTreeMap<RuleId, Action>,
    pub deny: Vec<DenyRule>,
    pub allow: Vec<AllowRule>,
    /// For a variable, the only hosts that its value may go to.
    pub credentials: BTreeMap<String, Vec<String>>,
    /// Whom a block tells the person to ask.
    pub contact: Option<String>,
    /// What a project adds, while a call is judged by its file.
    #[serde(skip)]
    pub project: Option<ProjectPaths>,
}

/// The paths in a project's file. A relative one is below `root`.
#[derive(Clone, Debug, PartialEq)]
pub struct ProjectPaths {
    pub root: String,
    pub secret: Vec<String>,
    pub protected: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Enforce,
    Observe,
}

impl Gate {
    pub fn action(&self, rule: RuleId) -> Action {
        *self.rules.get(&rule).unwrap_or(&rule.default_action())
    }
}
