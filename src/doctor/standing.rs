//! What all the findings come to.

use serde::Serialize;

use super::policy::OBSERVE;
use super::proof::PROOF;
use crate::finding::{Finding, Status};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The checks pass, and a live proof holds for every site. Only this is called protected.
    Proven,
    /// The checks pass.
    Configured,
    Unprotected,
}

impl Standing {
    pub fn of(findings: &[Finding]) -> Standing {
        let is_gap = |finding: &Finding| finding.failed() || finding.is_of(&OBSERVE);
        let proofs = Vec::from_iter(findings.iter().filter(|finding| finding.is_of(&PROOF)));
        if findings.iter().any(is_gap) {
            Standing::Unprotected
        } else if !proofs.is_empty() && proofs.iter().all(|proof| proof.status == Status::Ok) {
            Standing::Proven
        } else {
            Standing::Configured
        }
    }
}
