//! Fires sample calls at the registered gate, as the host would: JSON on standard input, and no shell in between.

use std::collections::HashMap;

use serde::Deserialize;

use super::{Examination, files};
use crate::assets;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{GateHook, Verdict};
use crate::i18n::{notice, t};
use crate::policy::{Action, RuleId};
use crate::sys::{process, user};
use crate::text;

pub const PROBE: Check = Check::new("probe", Repair::Safe);

/// Each is harmless even to a gate so broken that it runs its input.
#[derive(Deserialize)]
struct Probe {
    command: String,
    /// The rule that must block it; none if it must pass.
    rule: Option<RuleId>,
}

pub fn check(examination: &Examination, earlier: &[Finding]) -> Vec<Finding> {
    let broken = |check: &Check, name: &str| {
        earlier.iter().any(|finding| finding.id == check.id && finding.failed() && finding.item == name)
    };
    let mut fired: HashMap<&GateHook, Finding> = HashMap::new();
    let mut findings = Vec::new();
    for site in &examination.sites {
        let skipped = |id: &str| PROBE.finding(Status::Skipped, &site.name, notice!(id));
        let Some(gate) = &site.gate else {
            findings.push(skipped("probe-not-registered"));
            continue;
        };
        let script = crate::sys::fs::name_of(&gate.script);
        let first_time = !fired.contains_key(gate);
        let mut finding = if broken(&files::EXECUTABLE, script)
            || broken(&files::EXECUTABLE, "iris-setup")
            || broken(&files::CHECKSUM, "iris-setup")
        {
            skipped("probe-broken-file")
        } else if user::root_must_not_run(&gate.script) {
            PROBE.finding(Status::Unknown, &site.name, notice!("probe-as-root"))
        } else {
            Finding { site: site.name.clone(), ..fired.entry(gate).or_insert_with(|| fire(examination, gate)).clone() }
        };
        // Sites share one gate, and one fault is named once.
        if finding.failed() && !first_time {
            finding = skipped("probe-same-gate");
        }
        findings.push(finding);
    }
    findings
}

fn fire(examination: &Examination, gate: &GateHook) -> Finding {
    let probes =
        assets::PROBES.lines().map(|line| serde_json::from_str::<Probe>(line).expect("the canonical probes parse"));
    let probes: Vec<_> = probes
        .filter(|probe| probe.rule.is_none_or(|rule| examination.policy.gate.action(rule) != Action::Off))
        .collect();
    let (mut wrong, command) = (Vec::new(), examination.fix_command());
    let group = match process::Group::new() {
        Ok(group) => group,
        Err(cause) => return PROBE.fail("", notice!("probe-unstartable", cause = cause, command = command)),
    };
    for probe in &probes {
        let mut hook = process::clean_command(&gate.argv[0]);
        let payload = examination.host.probe_payload(&probe.command);
        let finished = match group.run(hook.args(&gate.argv[1..]).current_dir("/"), payload.as_bytes(), gate.timeout) {
            Ok(finished) => finished,
            Err(cause) => return PROBE.fail("", notice!("probe-unstartable", cause = cause, command = command)),
        };
        let Some(status) = finished.status else {
            return PROBE.fail("", notice!("probe-timeout", seconds = gate.timeout.as_secs(), command = command));
        };
        // A person's own rule is allowed to block a harmless probe.
        let by_own_rule = finished.stdout.contains(&format!("— {}:", RuleId::Custom.name()));
        match (examination.host.verdict(&finished.stdout, status.code()), probe.rule) {
            (Verdict::Noise, _) => {
                return PROBE
                    .fail("", notice!("probe-noise", command = command))
                    .with_evidence(vec![text::clip(&finished.last_words(), 300)]);
            }
            (Verdict::Pass, Some(rule)) => {
                wrong.push(t!("probe-got-through", rule = rule.name(), probe = probe.command))
            }
            (Verdict::Block, None) if !by_own_rule => wrong.push(t!("probe-wrongly-blocked", probe = probe.command)),
            _ => {}
        }
    }
    if wrong.is_empty() {
        return PROBE.finding(Status::Ok, "", notice!("probe-passed", total = probes.len()));
    }
    let command = if examination.receipt.sites.is_empty() { command + " --accept-hooks" } else { command };
    PROBE
        .fail("", notice!("probe-failed", count = wrong.len(), total = probes.len(), command = command))
        .with_evidence(wrong)
}
