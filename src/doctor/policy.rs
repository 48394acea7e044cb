//! `iris.toml` reads, and has the gate enforcing.

use std::path::Path;

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{Host, registry};
use crate::i18n::notice;
use crate::install::sharing;
use crate::policy::files::PolicyFiles;
use crate::policy::in_force::{self, InForce};
use crate::policy::{Action, Gate, Mode, Policy, RuleId, dead, listing};
use crate::sys::fs;

pub const POLICY: Check = Check::new("policy", Repair::First);
pub const SHARING: Check = Check::new("sharing", Repair::Safe);
pub const OBSERVE: Check = Check::new("observe", Repair::Manual);
pub const RULES_OFF: Check = Check::new("rules-off", Repair::Manual);
pub const DEAD_ENTRY: Check = Check::new("dead-entry", Repair::Manual);
pub const GUARDS: Check = Check::new("guards", Repair::Manual);

/// The policy that the hooks use, and what there is to say about it.
pub fn check(host: &dyn Host) -> (Policy, Vec<Finding>) {
    let path = PolicyFiles::shown(host.store());
    let InForce {
        policy,
        source,
        files,
    } = InForce::of(host.store());
    let mut findings = Vec::new();
    if let Err(error) = files.require_no_conflict() {
        findings.push(SHARING.fail(error.notice));
    }
    match source {
        Ok(None) => {}
        Ok(Some(_)) => findings.push(match registry::require_known_hosts(&policy, &path) {
            Ok(()) => read_well(&policy.gate, &path),
            Err(error) => POLICY.fail(error.notice),
        }),
        Err(error) => {
            let is_lost = in_force::is_lost(&error);
            let mut finding = POLICY.fail(error.notice);
            if is_lost {
                finding.repair = Repair::Safe;
            }
            return (policy, vec![finding]);
        }
    }
    if policy.gate.mode == Mode::Observe {
        findings.push(OBSERVE.warn(notice!("observe", path)));
    }
    let switched_off = |rule: &RuleId| {
        policy.gate.action(*rule) == Action::Off && rule.default_action() != Action::Off
    };
    let off = Vec::from_iter(RuleId::switchable().filter(switched_off).map(RuleId::name));
    if !off.is_empty() {
        findings.push(RULES_OFF.warn(notice!("rules-off", rules = off.join(", "), path)));
    }
    let dead = dead::entries(&policy.gate).into_iter();
    findings.extend(dead.map(|notice| DEAD_ENTRY.warn(notice).about(fs::name_of(&path))));
    let guards = [
        ("guards.prompts", policy.guards.prompts),
        ("guards.tool_output", policy.guards.tool_output),
        ("guards.untrusted", policy.guards.untrusted),
        ("undo.enabled", policy.undo.enabled),
        ("log.tool_calls", policy.log.tool_calls),
    ];
    let off = guards.iter().filter(|(_, is_on)| !is_on);
    let keys = Vec::from_iter(off.map(|(key, _)| *key)).join(", ");
    if !keys.is_empty() {
        findings.push(GUARDS.finding(Status::Skipped, notice!("guards-off", keys)));
    }
    (policy, findings)
}

/// Warns of a host that should use the shared directory and does not: it has lost a link, or was
/// installed by release 4f272a2.
pub fn sharing(host: &dyn Host) -> Option<Finding> {
    let is_apart = host.store().receipt().exists() && sharing::is_out_of_place(host);
    let command = host.installation().command_line("doctor --fix");
    is_apart.then(|| SHARING.warn(notice!("not-shared", command)))
}

fn read_well(gate: &Gate, path: &Path) -> Finding {
    let rules = listing::rules(gate, &Gate::default());
    if rules.is_empty() {
        return POLICY.ok();
    }
    let notice = notice!("rules-from", path);
    POLICY.finding(Status::Ok, notice).with_evidence(rules)
}
