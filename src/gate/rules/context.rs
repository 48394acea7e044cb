//! What a rule may look at besides the effect.

use crate::gate::marks::Marked;
use crate::gate::paths::Pattern;
use crate::gate::surroundings::Surroundings;
use crate::policy;

pub struct RuleContext<'a> {
    pub surroundings: &'a Surroundings,
    pub policy: &'a policy::Gate,
    /// The directory that the call is made in.
    pub cwd: Marked,
    /// The policy's `protected_paths`.
    pub protected: Vec<Pattern>,
}
