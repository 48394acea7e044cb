//! Putting a call to the gate, with all that is known of where it is made.

use super::invocation::Invocation;
use crate::gate::{self, Act, Behaviour, Judgement, Surroundings};
use crate::host::registry;

impl Invocation<'_> {
    pub fn surroundings(&self) -> Surroundings {
        let mut surroundings =
            registry::surroundings(self.host.installation(), &self.caller, self.detector());
        surroundings.auditor_programs = self.policy.audit.programs.clone();
        surroundings
    }

    /// Before a call: the rules that it breaks, and all else that the one walk finds.
    pub fn judgement(&self, acts: &[Act], surroundings: &Surroundings) -> Judgement {
        gate::examine(acts, surroundings, &self.policy.gate)
    }

    /// After a call that has run.
    pub fn behaviour(&self, acts: &[Act], surroundings: &Surroundings) -> Behaviour {
        gate::behaviour(acts, surroundings, &self.policy.gate)
    }
}
