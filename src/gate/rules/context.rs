//! What a rule may look at besides the effect.

use crate::gate::layout::Layout;
use crate::gate::marks::Marked;
use crate::gate::paths::{Pattern, Place};
use crate::gate::project_paths::ProjectPatterns;
use crate::gate::surroundings::Surroundings;
use crate::policy;

pub struct RuleContext<'a> {
    pub surroundings: &'a Surroundings,
    pub policy: &'a policy::Gate,
    /// The directory that the call is made in.
    pub cwd: Marked,
    /// The policy's `protected_paths`.
    pub protected: Vec<Pattern>,
    /// Those of a project's file, if the call is judged by one.
    pub project: Option<ProjectPatterns>,
    /// Where earlier calls have left the shell, on a host that does not tell.
    pub last_directory: Option<&'a Place>,
}

impl<'a> RuleContext<'a> {
    pub fn new(
        surroundings: &'a Surroundings,
        policy: &'a policy::Gate,
        last_directory: Option<&'a Place>,
    ) -> RuleContext<'a> {
        RuleContext {
            surroundings,
            policy,
            cwd: Marked::from_raw(&surroundings.cwd),
            protected: surroundings.patterns_of(&policy.protected_paths),
            project: policy
                .project
                .as_ref()
                .map(|paths| ProjectPatterns::new(&paths.root, &paths.protected, surroundings)),
            last_directory,
        }
    }

    /// Every host's layout.
    pub fn layouts(&self) -> impl Iterator<Item = &'static Layout> + Clone {
        self.surroundings.layouts.iter().copied()
    }
}
