//! `iris.toml` reads, and has the gate enforcing.

use crate::finding::{Check, Finding, Repair};
use crate::host::Host;
use crate::i18n::notice;
use crate::policy::in_force::{self, InForce};
use crate::policy::{Action, Mode, Policy, RuleId};

pub const POLICY: Check = Check::new("policy", Repair::First);
pub const OBSERVE: Check = Check::new("observe", Repair::Manual);
pub const RULES_OFF: Check = Check::new("rules-off", Repair::Manual);

/// The policy that the hooks use, and what there is to say about it.
pub fn check(host: &dyn Host) -> (Policy, Vec<Finding>) {
    let path = host.store().policy();
    let InForce { policy, source } = InForce::of(host.store());
    let mut findings = Vec::new();
    match source {
        Ok(None) => {}
        Ok(Some(_)) => findings.push(POLICY.ok()),
        Err(error) if in_force::is_lost(&error) => {
            return (
                policy,
                vec![Finding {
                    repair: Repair::Safe,
                    ..POLICY.fail(error.notice)
                }],
            );
        }
        Err(error) => return (policy, vec![POLICY.fail(error.notice)]),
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
