//! The gate: which rule, if any, a tool call breaks. Nothing here touches the disk, the clock or
//! the environment.

mod act;
mod behaviour;
mod code;
mod decision;
mod effect;
mod flow;
mod layout;
mod links;
mod marks;
mod opening;
mod paths;
mod programs;
mod rules;
mod secrets;
mod surroundings;
mod violation;

pub use act::Act;
pub use behaviour::Behaviour;
pub use decision::{Decision, Terms, decide};
pub use layout::Layout;
pub use links::{Disk, Links, Node};
pub use opening::{ASK_OPENINGS, BLOCK_OPENINGS};
pub use programs::Args;
pub use surroundings::Surroundings;
pub use violation::Violation;

use crate::i18n::t;
use crate::policy;
use crate::shell::{self, Limit};

/// The weightiest rule that the call breaks, if any.
pub fn judge(
    acts: &[Act],
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Option<Violation> {
    match flow::analyse(acts, surroundings, policy) {
        Ok(effects) => rules::apply(&effects, surroundings, policy),
        Err(limit) => Some(Violation::unjudged(match limit {
            Limit::Size => t!("limit-size", limit = shell::MAX_BYTES >> 20),
            Limit::Nesting => t!("limit-nesting", limit = shell::MAX_NESTING),
            Limit::Commands => t!("limit-commands", limit = shell::MAX_COMMANDS),
            Limit::Work => t!("limit-work"),
        })),
    }
}

/// What a call does that is allowed, but that an audit or a guard wants to know.
pub fn behaviour(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Behaviour {
    let effects = flow::analyse(acts, surroundings, policy).unwrap_or_default();
    Behaviour::of(&effects, surroundings)
}

#[cfg(test)]
pub mod tests;
