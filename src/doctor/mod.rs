//! The doctor: it changes nothing and calls no model. A host surveys its own config; the checks
//! here are for all.

mod activity;
mod components;
mod examination;
mod faults;
mod files;
mod lapse;
pub mod live;
mod live_masks;
mod policy;
mod probes;
mod projects;
mod proof;
mod reference;
mod reports;
mod standing;
mod undo;

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{CONFIG, HOST, Host, Request, Survey, registry};
use crate::i18n::t;
use crate::receipt::{Receipt, Role};
use crate::site::{Site, Workspace};
use crate::sys::clock;
use examination::Examination;
pub use lapse::Lapse;
pub use reference::Reference;
pub use standing::Standing;

const PROFILES_A_TURN: usize = 8;
const RECEIPT: Check = Check::new("receipt", Repair::First);
const CHECKS: &[&Check] = &[
    &files::EXECUTABLE,
    &files::CHECKSUM,
    &files::PERMISSIONS,
    &files::OUTDATED,
    &RECEIPT,
    &policy::POLICY,
    &policy::SHARING,
    &policy::OBSERVE,
    &policy::RULES_OFF,
    &policy::DEAD_ENTRY,
    &policy::GUARDS,
    &projects::PROJECT_RULES,
    &components::COMPONENTS,
    &reference::POLICY_DRIFT,
    &faults::LOG,
    &faults::STATE,
    &faults::FAULT,
    &faults::SECRETS,
    &undo::UNDO,
    &probes::PROBE,
    &activity::ACTIVITY,
    &reports::UNDELIVERED,
    &reports::LAST_AUDIT,
    &proof::PROOF,
    &live::BLOCK,
    &live::INJECT,
    &live_masks::MASK,
    &undo::LIVE_UNDO,
];

/// Every check that a finding can come from.
pub fn catalogue() -> Vec<&'static Check> {
    registry::checks().chain(CHECKS.iter().copied()).collect()
}

/// Runs the real host for a site.
pub type Prover = fn(&dyn Host, &Site) -> Vec<Finding>;

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The sites that have hooks, other than the auditor.
    pub protected: Vec<Site>,
    pub host_version: Option<String>,
    /// The release that last installed there.
    pub installed_version: Option<String>,
}

/// All that can be told by reading. It starts none of the hooks.
fn read<'a>(
    host: &'a dyn Host,
    chosen: &[Site],
    auditor: Option<&str>,
) -> (Examination<'a>, Vec<Finding>) {
    let (mut policy, mut findings) = policy::check(host);
    if let Some(auditor) = auditor {
        policy.setup.auditor = auditor.to_owned();
    }
    let is_auditor = |site: &Site| site.0 == policy.setup.auditor;
    let receipt = match chosen {
        [] => Receipt::load(host.store()),
        _ => Receipt::load_for(host.store(), |site| {
            chosen.contains(site) || is_auditor(site)
        }),
    };
    let receipt = receipt.unwrap_or_else(|error| {
        findings.push(RECEIPT.fail(error.notice));
        Receipt::default()
    });
    let presence = host.presence(&receipt);
    findings.push(presence.finding(host.spec()));
    let request = Request {
        sites: chosen,
        policy: &policy,
        receipt: &receipt,
        presence: &presence,
    };
    // With no site seen, nothing is known to be protected.
    let survey = host.survey(&request).unwrap_or_else(|error| Survey {
        findings: vec![CONFIG.fail(error.notice)],
        sites: Vec::new(),
    });
    findings.extend(survey.findings);
    let examination = Examination {
        host,
        policy,
        receipt,
        presence,
        sites: survey.sites,
    };
    findings.extend(files::check(&examination));
    findings.extend(faults::check(&examination));
    (examination, findings)
}

/// Examines the chosen sites, or all. `auditor` names one other than the policy's.
pub fn examine(
    host: &dyn Host,
    chosen: &[Site],
    auditor: Option<&str>,
    live: Option<Prover>,
) -> Diagnosis {
    let (examination, mut findings) = read(host, chosen, auditor);
    findings.extend(probes::check(&examination, &findings));
    findings.extend(policy::sharing(host));
    findings.extend(undo::check(&examination));
    findings.extend(projects::check(&examination));
    findings.extend(components::check(&examination));
    findings.extend(activity::check(&examination));
    findings.extend(reports::check(&examination));
    let mut protected = Vec::from_iter(&examination.sites);
    protected.retain(|view| view.role == Role::Protected);
    if let Some(prove) = live {
        // A site whose config we cannot read is run too: only the host can say whether it loads.
        let mut doubted: Vec<_> = findings
            .iter()
            .filter(|finding| finding.failed() && finding.is_of(&CONFIG))
            .filter_map(|finding| finding.site.clone())
            .filter(|site| !examination.site_names().contains(site))
            .filter(|site| Some(site) != host.auditor_site(&examination.policy).as_ref())
            .collect();
        doubted.dedup();
        findings.extend(doubted.iter().flat_map(|site| prove(host, site)));
    }
    for view in &protected {
        let mut recorded = Ok(());
        if let Some(prove) = live {
            let found = prove(host, &view.site);
            let is_proven = found.iter().any(|finding| finding.is_of(&live::BLOCK))
                && found.iter().all(|finding| !finding.status.is_problem());
            recorded = proof::record(&examination, view, is_proven);
            findings.extend(found);
        }
        let proof = recorded.and_then(|()| proof::check(&examination, view));
        let proof = proof.unwrap_or_else(|error| proof::PROOF.unknown(error));
        findings.push(proof.at(&view.site));
    }
    // Evidence quotes scripts that all sites share, and any site's secret could be in one.
    let workspaces = host.workspaces(&examination.site_names());
    for workspace in workspaces.unwrap_or_default() {
        let detector = host.best_detector(&workspace);
        for line in findings.iter_mut().flat_map(|it| &mut it.evidence) {
            *line = detector.mask(line).into_owned();
        }
    }
    Diagnosis {
        protected: protected.iter().map(|view| view.site.clone()).collect(),
        host_version: examination.presence.version.known().map(str::to_owned),
        installed_version: Some(examination.receipt.version.clone())
            .filter(|version| !version.is_empty()),
        findings,
    }
}

/// What the last line has to say, whatever the standing.
pub fn caveat(findings: &[Finding]) -> Option<String> {
    let is_off = |it: &Finding| it.status.is_problem() && it.is_of(&policy::RULES_OFF);
    findings.iter().any(is_off).then(|| t!("caveat-rules-off"))
}

/// A live run that proved nothing either way.
pub fn is_inconclusive(finding: &Finding) -> bool {
    finding.status == Status::Unknown
        && [
            &live::BLOCK,
            &live::INJECT,
            &live_masks::MASK,
            &undo::LIVE_UNDO,
        ]
        .iter()
        .any(|check| finding.is_of(check))
}

/// Whether a finding says something even when it passes.
pub fn is_informative(finding: &Finding) -> bool {
    [
        &HOST,
        &projects::PROJECT_RULES,
        &components::COMPONENTS,
        &reference::POLICY_DRIFT,
        &probes::PROBE,
        &activity::ACTIVITY,
        &proof::PROOF,
        &live::BLOCK,
        &live::INJECT,
        &live_masks::MASK,
        &undo::LIVE_UNDO,
    ]
    .iter()
    .any(|check| finding.is_of(check))
}

/// The quick check at the start of a conversation. Of many profiles it takes the conversation's own
/// and a few others in turn, so that its cost hardly grows with their number.
pub fn lapse(host: &dyn Host, own: &Workspace) -> Option<Lapse> {
    let has_profiles = host.spec().abilities.has_profiles;
    let mut sites = has_profiles
        .then(|| host.sites().ok())
        .flatten()
        .unwrap_or_default();
    if sites.len() > PROFILES_A_TURN {
        let first =
            clock::now().as_second().unsigned_abs() as usize / 60 * PROFILES_A_TURN % sites.len();
        sites.rotate_left(first);
        sites.sort_by_key(|site| site.0 != own.0);
        sites.truncate(PROFILES_A_TURN);
        let installed = Receipt::sites_in(host.store()).unwrap_or_default();
        sites.retain(|site| site.0 == own.0 || installed.contains_key(site));
    } else {
        sites.clear();
    }
    Lapse::among(host, read(host, &sites, None).1)
}
