//! The switches in `iris.toml` that `--enable`, `--disable` and the wizard set.

use toml_edit::Value;

use crate::host::HostSpec;
use crate::policy::{Action, Policy, RuleId};

pub struct Feature {
    pub name: &'static str,
    pub key: &'static str,
    pub is_on: fn(&Policy, &HostSpec) -> bool,
    pub works_on: fn(&HostSpec) -> bool,
}

impl Feature {
    /// A rule that is switched on here asks, so that it never stands in the person's way.
    pub fn value(&self, is_on: bool) -> Value {
        match (self.key.starts_with("gate.rules."), is_on) {
            (true, true) => "ask".into(),
            (true, false) => "off".into(),
            (false, _) => is_on.into(),
        }
    }
}

const fn feature(
    name: &'static str,
    key: &'static str,
    is_on: fn(&Policy, &HostSpec) -> bool,
) -> Feature {
    Feature {
        name,
        key,
        is_on,
        works_on: |_| true,
    }
}

pub static FEATURES: [Feature; 16] = [
    feature("prompts", "guards.prompts", |policy, _| {
        policy.guards.prompts
    }),
    feature("tool-output", "guards.tool_output", |policy, _| {
        policy.guards.tool_output
    }),
    feature("untrusted", "guards.untrusted", |policy, _| {
        policy.guards.untrusted
    }),
    Feature {
        works_on: |host| host.abilities.rewrites_input,
        ..feature("arguments", "guards.arguments", |policy, _| {
            policy.guards.arguments
        })
    },
    feature("emails", "guards.emails", |policy, _| policy.guards.emails),
    feature("tool-log", "log.tool_calls", |policy, _| {
        policy.log.tool_calls
    }),
    Feature {
        works_on: |host| host.abilities.has_auditor,
        ..feature("model-audit", "audit.model", |policy, host| {
            let is_wanted = policy.audit.model;
            is_wanted.unwrap_or(host.abilities.audits_with_model)
        })
    },
    feature("hard-gate", "audit.wait", |policy, _| policy.audit.wait),
    Feature {
        works_on: |host| host.abilities.sends_back,
        ..feature("send-back", "audit.send_back", |policy, _| {
            policy.audit.send_back
        })
    },
    Feature {
        works_on: |host| host.abilities.has_unseen_input,
        ..feature("lock-shell-input", "setup.lock_shell_input", |policy, _| {
            policy.setup.lock_shell_input
        })
    },
    feature("undo", "undo.enabled", |policy, _| policy.undo.enabled),
    feature("git", "gate.rules.git", |policy, _| {
        policy.gate.action(RuleId::Git) != Action::Off
    }),
    feature("database", "gate.rules.database", |policy, _| {
        policy.gate.action(RuleId::Database) != Action::Off
    }),
    feature("cloud", "gate.rules.cloud", |policy, _| {
        policy.gate.action(RuleId::Cloud) != Action::Off
    }),
    feature("machine", "gate.rules.machine", |policy, _| {
        policy.gate.action(RuleId::Machine) != Action::Off
    }),
    feature("publish", "gate.rules.publish", |policy, _| {
        policy.gate.action(RuleId::Publish) != Action::Off
    }),
];
