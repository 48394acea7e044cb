//! Putting a call to the gate, with all that is known of where it is made.

use super::invocation::Invocation;
use crate::gate::{self, Act, Behaviour, Judgement, Surroundings};
use crate::host::registry;
use crate::journal::memory::Notes;

impl Invocation<'_> {
    pub fn surroundings(&self) -> Surroundings {
        let mut surroundings =
            registry::surroundings(self.host.installation(), &self.caller, self.detector());
        surroundings.auditor_programs = self.policy.audit.programs.clone();
        surroundings
    }

    /// Before a call: the rules that it breaks, and all else that the one walk finds. Notes what
    /// later calls should know.
    pub fn judgement(&self, acts: &[Act], surroundings: &Surroundings) -> Judgement {
        let caller = &self.caller;
        if caller.probe || caller.synthetic {
            return gate::examine(acts, surroundings, &self.policy.gate);
        }
        // A subagent with a session of its own does not say whose it is.
        let is_told = !caller.session.is_empty() && caller.session != caller.agent;
        let conversation = is_told.then_some(caller.session.as_str());
        let memory = Notes::new(
            self.host.store(),
            &caller.workspace.0,
            conversation,
            &caller.agent,
        );
        let judgement = gate::examine_with(Some(&memory), acts, surroundings, &self.policy.gate);
        self.attempt(memory.keep(&judgement.notes));
        judgement
    }

    /// After a call that has run.
    pub fn behaviour(&self, acts: &[Act], surroundings: &Surroundings) -> Behaviour {
        gate::behaviour(acts, surroundings, &self.policy.gate)
    }
}
