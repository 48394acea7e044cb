//! Fires sample calls at the registered gate as the host would: as JSON, with no shell in between.

use std::collections::HashMap;
use std::io;

use serde::Deserialize;

use super::examination::Examination;
use super::files;
use crate::assets;
use crate::finding::{Check, Finding, Repair, Status};
use crate::gate::{self, Act};
use crate::host::{Caller, GateAnswer, GateHook, registry};
use crate::i18n::{notice, t};
use crate::policy::{Action, RuleId};
use crate::sys::{fs, process, user};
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
    let has_failed = |check: &Check, name: &str| {
        earlier
            .iter()
            .any(|finding| finding.is_of(check) && finding.failed() && finding.item == name)
    };
    let binary = examination.host.store().binary();
    let binary_is_broken = [&files::EXECUTABLE, &files::CHECKSUM]
        .iter()
        .any(|check| has_failed(check, fs::name_of(&binary)));
    let skipped = |id: &str| PROBE.finding(Status::Skipped, notice!(id));
    let mut fired: HashMap<&GateHook, Finding> = HashMap::new();
    let mut findings = Vec::new();
    for view in &examination.sites {
        let finding = match &view.gate {
            None => skipped("probe-not-registered"),
            Some(gate)
                if binary_is_broken
                    || has_failed(&files::EXECUTABLE, fs::name_of(&gate.script)) =>
            {
                skipped("probe-broken-file")
            }
            Some(gate) if user::root_must_not_run(&gate.script) => {
                PROBE.finding(Status::Unknown, notice!("probe-as-root"))
            }
            // Sites share one gate, and one fault is named once.
            Some(gate) if fired.get(gate).is_some_and(Finding::failed) => {
                skipped("probe-same-gate")
            }
            Some(gate) => fired
                .entry(gate)
                .or_insert_with(|| result_of(examination, gate))
                .clone(),
        };
        findings.push(finding.at(&view.site));
    }
    findings
}

fn result_of(examination: &Examination, gate: &GateHook) -> Finding {
    fire(examination, gate).unwrap_or_else(|cause| {
        let command = examination.fix_command();
        PROBE.fail(notice!("probe-unstartable", cause, command))
    })
}

fn fire(examination: &Examination, gate: &GateHook) -> io::Result<Finding> {
    let Examination { host, policy, .. } = examination;
    let mut command = examination.fix_command();
    let parse = |line| serde_json::from_str(line).expect("the canonical probes parse");
    let mut probes: Vec<Probe> = assets::PROBES.lines().map(parse).collect();
    let is_on = |rule| policy.gate.action(rule) != Action::Off;
    probes.retain(|probe| probe.rule.is_none_or(is_on));
    let group = process::Group::new()?;
    let mut wrong = Vec::new();
    for probe in &probes {
        let mut hook = host.installation().env.clean_command(&gate.argv[0]);
        hook.args(&gate.argv[1..]).current_dir("/");
        let payload = host.probe(&probe.command).to_string();
        let finished = group.run(&mut hook, payload.as_bytes(), gate.timeout)?;
        let Some(status) = finished.status else {
            let seconds = gate.timeout.as_secs();
            return Ok(PROBE.fail(notice!("probe-timeout", seconds, command)));
        };
        match (host.verdict(&finished.stdout, status.code()), probe.rule) {
            (GateAnswer::Noise, _) => {
                let evidence = vec![text::clip(&finished.last_words(), 300)];
                let finding = PROBE.fail(notice!("probe-noise", command));
                return Ok(finding.with_evidence(evidence));
            }
            (GateAnswer::Pass, Some(rule)) => {
                let rule = rule.title();
                wrong.push(t!("probe-got-through", rule, probe = probe.command));
            }
            (GateAnswer::Block, None) if !breaks_own_rule(examination, probe) => {
                wrong.push(t!("probe-wrongly-blocked", probe = probe.command));
            }
            _ => {}
        }
    }
    let total = probes.len();
    if wrong.is_empty() {
        return Ok(PROBE.finding(Status::Ok, notice!("probe-passed", total)));
    }
    if examination.receipt.sites.is_empty() {
        command += " --accept-hooks";
    }
    let notice = notice!("probe-failed", count = wrong.len(), total, command);
    Ok(PROBE.fail(notice).with_evidence(wrong))
}

/// A person's own rule is allowed to block a harmless probe.
fn breaks_own_rule(examination: &Examination, probe: &Probe) -> bool {
    let installation = examination.host.installation();
    let surroundings = registry::surroundings(installation, &Caller::default(), Default::default());
    let acts = [Act::shell(&probe.command)];
    let violation = gate::judge(&acts, &surroundings, &examination.policy.gate);
    violation.is_some_and(|violation| violation.rule == RuleId::Custom)
}
