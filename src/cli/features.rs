//! The switches in `iris.toml` that `--enable`, `--disable` and the wizard set.

use crate::host::HostSpec;
use crate::policy::Policy;

pub struct Feature {
    pub name: &'static str,
    pub key: &'static str,
    pub is_on: fn(&Policy, &HostSpec) -> bool,
    pub works_on: fn(&HostSpec) -> bool,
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

pub static FEATURES: [Feature; 9] = [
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
    feature("model-audit", "audit.model", |policy, host| {
        policy
            .audit
            .model
            .unwrap_or(host.abilities.audits_with_model)
    }),
    feature("hard-gate", "audit.wait", |policy, _| policy.audit.wait),
    Feature {
        works_on: |host| host.abilities.sends_back,
        ..feature("send-back", "audit.send_back", |policy, _| {
            policy.audit.send_back
        })
    },
];
