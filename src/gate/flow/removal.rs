//! Removing files, and the cases of it that only the walk can tell.

use super::recall::clone_key;
use super::state::Flow;
use crate::gate::effect::Effect;
use crate::gate::marks::{DEEP, Marked};
use crate::gate::paths::{self, Place};

impl Flow<'_> {
    pub fn delete(&mut self, name: &str, recursive: bool) {
        if name.is_empty() {
            return;
        }
        let place = self.place(name);
        let place = if recursive || place.path.contains(DEEP) {
            self.located(&place)
        } else {
            place
        };
        if recursive && let Some(name) = self.unset_before_everything(&place) {
            self.record(Effect::DeleteUnderUnset { name });
        }
        if recursive && self.is_history_of_project(&place) {
            let path = Marked::new(paths::without_everything(&place.path));
            let place = Place {
                path,
                ..place.clone()
            };
            self.record(Effect::DeleteHistory { place });
        }
        self.record(Effect::Delete { place, recursive });
    }

    /// The `X` of `"$X"/*`, if nothing has set it.
    fn unset_before_everything(&self, place: &Place) -> Option<Marked> {
        let directory = paths::without_everything(&place.path);
        let name = self.inherited_name(directory)?;
        let mut inherited = self.surroundings.environment.iter();
        let is_set = self.shell.hides_variables
            || self.known.tested.contains(&name)
            || inherited.any(|(variable, value)| name == **variable && !value.is_empty());
        let is_everything = directory.len() < place.path.len();
        (is_everything && !is_set && self.note_of_variable(&name).is_none()).then_some(name)
    }

    fn is_history_of_project(&self, place: &Place) -> bool {
        let Some(repository) = paths::without_everything(&place.path).strip_suffix("/.git") else {
            return false;
        };
        let mut projects = self.known.projects.iter();
        projects.any(|project| paths::below(project, repository).is_some())
            && !self
                .known
                .clones
                .iter()
                .any(|clone| clone.path == *repository)
            && self.note(&clone_key(repository)).is_none()
    }
}
