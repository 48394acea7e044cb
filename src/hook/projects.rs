//! Keeping a copy of a project's good file, and telling the person of one that is not.

use std::path::Path;

use super::invocation::Invocation;
use crate::error::Result;
use crate::gate::{self, Project};
use crate::host::registry;
use crate::i18n::{Notice, notice};
use crate::journal::{already_shown, pending_notices};
use crate::policy::project::ProjectFile;
use crate::text;

impl Invocation<'_> {
    pub fn load_project_file(&self, path: &Path) -> Option<ProjectFile> {
        ProjectFile::load(self.host.store(), path)
    }

    /// Before the conversation has made any call.
    pub fn note_own_projects(&self) {
        let surroundings =
            registry::surroundings(self.host.installation(), &self.caller, Default::default());
        let load = |path: &Path| self.load_project_file(path);
        self.note_projects(&gate::projects_around(&surroundings, &load));
    }

    pub fn note_projects(&self, projects: &[Project]) {
        for Project { file, .. } in projects {
            self.attempt(file.remember(self.host.store()));
            self.attempt(self.complain_once(file));
        }
    }

    /// What waits to be said to the person. Not every hook of every host can speak to them.
    pub fn take_pending_notices(&self) -> Option<String> {
        self.attempt(pending_notices::take(
            self.host.store(),
            &self.caller.conversation,
        ))?
    }

    fn complain_once(&self, file: &ProjectFile) -> Result<()> {
        let Some(complaint) = self.complaint(file) else {
            return Ok(());
        };
        let (store, conversation) = (self.host.store(), &self.caller.conversation);
        let identity = format!("{} {}", file.path.display(), file.checksum());
        if already_shown::contains(store, conversation, &identity) {
            return Ok(());
        }
        let message = text::printable(&text::one_line(&complaint.message()));
        self.log_standing_fault(&complaint.into());
        pending_notices::add(store, conversation, &message)?;
        already_shown::record(store, conversation, &identity)
    }

    /// It may reach the person through the model, so it quotes nothing of the file.
    fn complaint(&self, file: &ProjectFile) -> Option<Notice> {
        let path = file.path.display();
        if !file.mistakes.is_empty() {
            let command = self.host.installation().command_line("doctor");
            return Some(notice!("project-told-broken", path, command));
        }
        let keys = file.ignored_keys(&self.policy.gate)?;
        Some(notice!("project-told-ignored", path, keys))
    }
}
