//! Putting a call to the gate, with all that is known of where it is made.

use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use crate::gate::{Act, Behaviour, Call, Judge, Judgement, Keeper, Surroundings};
use crate::host::registry;
use crate::journal::memory::StoredMemory;
use crate::journal::session_notes::Note;

impl Invocation<'_> {
    pub fn surroundings(&self) -> Surroundings {
        let detector = self.detector().ignoring(&self.policy.guards.ignore);
        let mut surroundings =
            registry::surroundings(self.host.installation(), &self.caller, detector);
        surroundings.auditor_programs = self.policy.audit.programs.clone();
        let began = self.notes_of(&self.caller.conversation).path(Note::Began);
        surroundings.start_marker = began.into_os_string().into_string().ok();
        let pinned = self.pinned_projects().iter();
        surroundings.pinned_projects = pinned.map(|(path, _)| path.clone()).collect();
        surroundings
    }

    /// Before a call: the rules that it breaks, and all else that the one walk finds. Notes what
    /// later calls should know.
    pub fn judgement(
        &self,
        id: &str,
        input: &Value,
        acts: &[Act],
        surroundings: &Surroundings,
        undo: Option<Keeper>,
    ) -> Judgement {
        let caller = &self.caller;
        let call = Call {
            input,
            acts,
            masks_kept: self.host.spec().abilities.masks_kept,
            has_value: &self.has_value(),
        };
        let load = |path: &Path| self.load_project_file(path);
        let mut judge = Judge::new(surroundings, &self.policy.gate);
        // A probe tries the installation, wherever it is fired.
        if caller.probe {
            return judge.evaluate(&call);
        }
        judge.projects = Some(&load);
        judge.undo = undo;
        if caller.synthetic {
            return judge.evaluate(&call);
        }
        let shows_secret = |path: &str| surroundings.file_has_a_secret(path);
        let mut memory = self.memory();
        memory.shows_secret = &shows_secret;
        judge.memory = Some(&memory);
        let judgement = judge.evaluate(&call);
        self.attempt(memory.keep_before(id, &judgement.notes));
        self.note_projects(&judgement.projects);
        if judgement.at_risk.changes_work_tree() {
            self.pin_projects(&judgement.projects);
        }
        judgement
    }

    pub fn memory(&self) -> StoredMemory<'_> {
        let caller = &self.caller;
        // A subagent with a session of its own does not say whose it is.
        let is_told = !caller.session.is_empty() && caller.session != caller.agent;
        let conversation = is_told.then_some(caller.session.as_str());
        StoredMemory::new(
            self.host.store(),
            &caller.workspace.0,
            conversation,
            &caller.agent,
        )
    }

    /// After a call that has run.
    pub fn behaviour(&self, acts: &[Act], surroundings: &Surroundings) -> Behaviour {
        let load = |path: &Path| self.load_project_file(path);
        let mut judge = Judge::new(surroundings, &self.policy.gate);
        judge.projects = Some(&load);
        judge.behaviour(acts)
    }
}
