//! `iris.toml` reads, and has the gate enforcing.

use crate::finding::{Check, Finding, Repair};
use crate::host::Host;
use crate::i18n::notice;
use crate::policy::{Action, Mode, Policy, RuleId};

pub const POLICY: Check = Check::new("policy", Repair::First);
pub const OBSERVE: Check = Check::new("observe", Repair::Manual);
pub const RULES_OFF: Check = Check::new("rules-off", Repair::Manual);

/// The policy that the hooks use, and what there is to say about it.
pub fn check(host: &dyn Host) -> (Policy, Vec<Finding>) {
    let path = host.store().policy();
    let policy = match Policy::load(&path) {
        Ok(policy) => policy,
        Err(error) => return (Policy::default(), vec![POLICY.fail(error.notice)]),
    };
    let mut findings = Vec::new();
    if path.exists() {
        findings.push(POLICY.ok());
    }
    if policy.gate.mode == Mode::Observe {
        findings.push(OBSERVE.warn(notice!("observe", path = path.display())));
    }
    let switched_off = |rule: &RuleId| {
        policy.gate.action(*rule) == Action::Off && rule.default_action() != Action::Off
    };
    let off: Vec<_> = RuleId::SWITCHABLE
        .into_iter()
        .filter(switched_off)
        .map(RuleId::name)
        .collect();
    if !off.is_empty() {
        findings.push(RULES_OFF.warn(notice!(
            "rules-off",
            rules = off.join(", "),
            path = path.display()
        )));
    }
    (policy, findings)
}
