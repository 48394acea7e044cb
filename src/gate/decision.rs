//! What becomes of a call that breaks a rule, in a hook and in `check` alike.

use super::violation::Violation;
use crate::policy::{Action, Mode, RuleId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Block,
    Ask,
    /// It runs, and is logged as what would have been stopped.
    Observe,
    /// It runs, because the person has allowed it.
    Excepted,
}

/// What decides, besides the violation.
#[derive(Clone, Copy)]
pub struct Terms {
    pub mode: Mode,
    /// The host can put a call to the person.
    pub can_ask: bool,
    /// Neither observe mode nor an exception counts, as for the auditor and for a probe.
    pub is_strict: bool,
}

impl Terms {
    /// Whether the person could allow the call. One that was not judged cannot be shown to them,
    /// and a mask is never the value that they mean.
    pub fn can_except(self, violation: &Violation) -> bool {
        !self.is_strict
            && !violation.is_own_allow
            && !matches!(violation.rule, RuleId::Limit | RuleId::MaskedWrite)
    }
}

/// `claim_exception` is called only if an exception would count, because that may spend it.
pub fn decide(
    violation: &Violation,
    terms: Terms,
    claim_exception: impl FnOnce() -> bool,
) -> Decision {
    // Masks are made in observe mode too, and writing one would destroy the value.
    let is_observed = !terms.is_strict && violation.rule != RuleId::MaskedWrite;
    if terms.mode == Mode::Observe && is_observed {
        Decision::Observe
    } else if terms.can_except(violation) && claim_exception() {
        Decision::Excepted
    } else if violation.action == Action::Ask && terms.can_ask {
        Decision::Ask
    } else {
        Decision::Block
    }
}
