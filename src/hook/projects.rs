//! Keeping a copy of a project's good file, and telling the person of one that is not.

use std::path::Path;

use serde_json::json;

use super::invocation::Invocation;
use crate::error::Result;
use crate::gate::{self, Project};
use crate::host::registry;
use crate::i18n::{Notice, notice};
use crate::journal::session_notes::Note;
use crate::journal::{already_shown, pending_notices};
use crate::policy::project::ProjectFile;
use crate::text;

impl Invocation<'_> {
    pub fn load_project_file(&self, path: &Path) -> Option<ProjectFile> {
        let pinned = self.pinned_projects().iter();
        let own = pinned.filter(|(pinned, _)| Path::new(pinned) == path);
        let earlier = Vec::from_iter(own.map(|(_, source)| source.as_str()));
        ProjectFile::load_with(self.host.store(), path, &earlier)
    }

    /// The path and text of each project's file that counts for the rest of the conversation.
    pub fn pinned_projects(&self) -> &[(String, String)] {
        self.pinned.get_or_init(|| {
            let notes = self.notes_of(&self.caller.conversation);
            let lines = self.attempt(notes.get(Note::PinnedProjects)).flatten();
            let lines = lines.iter().flat_map(|lines| lines.lines());
            Vec::from_iter(lines.filter_map(|line| serde_json::from_str(line).ok()))
        })
    }

    /// `git checkout old` or `git stash -u` must not be a way to drop a project's rules.
    pub fn pin_projects(&self, projects: &[Project]) {
        let notes = self.notes_of(&self.caller.conversation);
        for Project { file, .. } in projects.iter().filter(|it| !it.file.source.is_empty()) {
            let pin = (file.path.display().to_string(), file.source.clone());
            if !self.pinned_projects().contains(&pin) {
                self.attempt(notes.add_line(Note::PinnedProjects, &json!(pin).to_string()));
            }
        }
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
