//! The gate: which rule, if any, a tool call breaks. Nothing here touches the disk, the clock or
//! the environment.

mod act;
mod addresses;
mod behaviour;
mod code;
mod decision;
mod effect;
mod flow;
mod layout;
mod links;
mod marks;
mod memory;
mod opening;
mod paths;
mod programs;
mod rules;
mod secrets;
mod sed;
mod services;
mod startup;
mod surroundings;
mod violation;

pub use act::{Act, Field, Replacement};
pub use addresses::is_loopback;
pub use behaviour::Behaviour;
pub use decision::{Decision, Terms, decide};
pub use layout::Layout;
pub use links::{Contents, Disk, Links, Node};
pub use memory::{DIRECTORY_KEY, Memory, Note, checksum};
pub use opening::{ASK_OPENINGS, BLOCK_OPENINGS};
pub use programs::Args;
pub use surroundings::Surroundings;
pub use violation::Violation;

use crate::i18n::t;
use crate::policy;
use crate::shell::{self, Limit};

/// What one walk over a call finds, before the call is made.
#[derive(Debug, Default)]
pub struct Judgement {
    /// The weightiest first, each once. Too many end in one of `limit`.
    pub violations: Vec<Violation>,
    /// As in [`Behaviour`].
    pub prints_secret: bool,
    /// What later calls should know, by its key.
    pub notes: Vec<(String, Note)>,
}

/// Judges a call by itself.
pub fn examine(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Judgement {
    examine_with(None, acts, surroundings, policy)
}

pub fn examine_with(
    memory: Option<&dyn Memory>,
    acts: &[Act],
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Judgement {
    match flow::analyse(acts, surroundings, policy, memory) {
        Ok(analysis) => {
            let violations = rules::apply(&analysis.effects, surroundings, policy);
            let mut notes = analysis.notes;
            // A call that may never run must make nothing forgotten.
            if !violations.is_empty() {
                notes.retain(|(key, _)| key != DIRECTORY_KEY);
                notes.iter_mut().for_each(|(_, note)| note.adds = true);
            }
            Judgement {
                violations,
                prints_secret: analysis.prints_secret,
                notes,
            }
        }
        Err(limit) => Judgement {
            violations: vec![Violation::unjudged(match limit {
                Limit::Size => t!("limit-size", limit = shell::MAX_BYTES >> 20),
                Limit::Nesting => t!("limit-nesting", limit = shell::MAX_NESTING),
                Limit::Commands => t!("limit-commands", limit = shell::MAX_COMMANDS),
                Limit::Work => t!("limit-work"),
            })],
            ..Judgement::default()
        },
    }
}

/// The weightiest rule that the call breaks, if any.
pub fn judge(
    acts: &[Act],
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Option<Violation> {
    let violations = examine(acts, surroundings, policy).violations;
    violations.into_iter().next()
}

/// What a call does that is allowed, but that an audit or a guard wants to know.
pub fn behaviour(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Behaviour {
    let analysis = flow::analyse(acts, surroundings, policy, None).unwrap_or_default();
    Behaviour {
        prints_secret: analysis.prints_secret,
        ..Behaviour::of(&analysis.effects, surroundings)
    }
}

#[cfg(test)]
pub mod tests;
