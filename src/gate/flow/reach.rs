//! Which places a call reaches, for finding the projects that have a say in it.

use std::collections::BTreeSet;

use super::knowledge::Origin;
use super::state::Flow;
use crate::gate::effect::Effect;
use crate::gate::marks::Marked;
use crate::gate::paths::Place;

impl Flow<'_> {
    pub(super) fn directories(&self) -> BTreeSet<Marked> {
        let effects = self.effects.iter();
        let mut directories =
            self.paths_of(effects.filter_map(|located| located.directory.as_ref()));
        directories.extend(self.known.projects.iter().cloned());
        directories
    }

    pub(super) fn files(&self) -> BTreeSet<Marked> {
        let changed = self
            .effects
            .iter()
            .filter_map(|located| match &located.effect {
                Effect::Change { place, .. } | Effect::Delete { place, .. } => Some(place),
                _ => None,
            });
        let read = self.known.origins.all().filter_map(|origin| match origin {
            Origin::File { place, .. } => Some(place),
            _ => None,
        });
        self.paths_of(changed.chain(read))
    }

    /// Each place's path from the host's directory, and from the remembered one.
    fn paths_of<'p>(&self, places: impl Iterator<Item = &'p Place>) -> BTreeSet<Marked> {
        let mut paths = BTreeSet::new();
        for place in places {
            if paths.insert(place.path.clone()) {
                paths.insert(self.located(place).path);
            }
        }
        paths
    }
}
