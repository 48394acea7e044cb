//! The doctor: it changes nothing and calls no model. The host surveys its own config; the checks here are for all.

mod activity;
mod files;
pub mod live;
mod policy;
mod probes;
mod reports;

use crate::finding::{Check, Finding, Repair};
use crate::host::{self, Host, SiteView};
use crate::policy::Policy;
use crate::receipt::Receipt;

const RECEIPT: Check = Check::new("receipt", Repair::Manual);
const CHECKS: &[&Check] = &[
    &files::EXECUTABLE,
    &files::CHECKSUM,
    &files::PERMISSIONS,
    &files::OUTDATED,
    &RECEIPT,
    &policy::POLICY,
    &policy::OBSERVE,
    &policy::RULES_OFF,
    &probes::PROBE,
    &activity::ACTIVITY,
    &reports::UNDELIVERED,
    &reports::LAST_AUDIT,
    &live::BLOCK,
    &live::INJECT,
];

/// Every check that a finding can come from.
pub fn catalogue() -> Vec<&'static Check> {
    host::checks().chain(CHECKS.iter().copied()).collect()
}

struct Examination<'a> {
    host: &'a dyn Host,
    policy: Policy,
    receipt: Receipt,
    sites: Vec<SiteView>,
}

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The sites that have hooks, other than the auditor.
    pub protected: Vec<String>,
}

impl Examination<'_> {
    fn fix_command(&self) -> String {
        format!("iris-setup doctor --fix{}", self.host.flags())
    }
}

/// All that can be told by reading. It starts none of the hooks.
fn read<'a>(host: &'a dyn Host, chosen: &[String], auditor: Option<&str>) -> (Examination<'a>, Vec<Finding>) {
    let (mut policy, mut findings) = policy::check(host);
    policy.setup.auditor = auditor.map_or(policy.setup.auditor, str::to_owned);
    let receipt = Receipt::load(host.store()).unwrap_or_else(|error| {
        findings.push(RECEIPT.fail("", error.notice));
        Receipt::default()
    });
    let survey = host.survey(chosen, &policy, &receipt);
    let examination = Examination { host, policy, receipt, sites: survey.sites };
    findings.extend(survey.findings);
    findings.extend(files::check(&examination));
    (examination, findings)
}

/// Examines the chosen sites, or all. `auditor` names one other than the policy's.
pub fn examine(host: &dyn Host, chosen: &[String], auditor: Option<&str>) -> Diagnosis {
    let (examination, mut findings) = read(host, chosen, auditor);
    findings.extend(probes::check(&examination, &findings));
    findings.extend(activity::check(&examination));
    findings.extend(reports::check(&examination));
    // Evidence quotes scripts that all sites share, and any site's secret could be in one.
    for line in findings.iter_mut().flat_map(|finding| &mut finding.evidence) {
        examination.sites.iter().for_each(|site| *line = host.detector(&site.name).mask(line).into_owned());
    }
    let protected = examination.sites.into_iter().filter(|site| site.role == crate::receipt::Role::Protected);
    Diagnosis { findings, protected: protected.map(|site| site.name).collect() }
}

pub fn relaxes_the_gate(finding: &Finding) -> bool {
    [policy::OBSERVE.id, policy::RULES_OFF.id].contains(&finding.id)
}

/// The quick check at the start of a session.
pub fn first_drift(host: &dyn Host) -> Option<Finding> {
    read(host, &[], None).1.into_iter().find(Finding::failed)
}
