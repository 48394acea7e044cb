//! Which places a call reaches: for the projects that have a say in it, and for undo.

use std::collections::{BTreeSet, HashMap};

use super::knowledge::Origin;
use super::state::Flow;
use crate::gate::effect::Effect;
use crate::gate::marks::{self, Marked};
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

    /// Of the places in the effects, those that [`Flow::resolved`] changes.
    pub(super) fn resolved_places(&self) -> HashMap<Place, Place> {
        let of_effects = self.effects.iter().filter_map(|it| match &it.effect {
            Effect::Change { place, .. }
            | Effect::Delete { place, .. }
            | Effect::Unpack { place, .. } => Some(place),
            _ => it.directory.as_ref(),
        });
        let sources = self.known.copies.iter().map(|(source, _)| source);
        let places = of_effects.chain(sources);
        let doubtful = places.filter(|place| place.guessed || marks::has_unknown(&place.path));
        let pairs = doubtful.map(|place| (place, self.resolved(place)));
        let changed = pairs.filter(|(place, resolved)| place.path != resolved.path);
        changed.map(|(place, it)| (place.clone(), it)).collect()
    }

    /// Where a place is by what earlier calls left, and by the variables of the agent's process.
    /// The shell's own may differ, so no rule rests on those.
    fn resolved(&self, place: &Place) -> Place {
        let place = self.located(place);
        let value_of = |mark: char| {
            let name = self.inherited_name(mark.encode_utf8(&mut [0; 4]))?;
            let mut variables = self.surroundings.environment.iter();
            let (_, value) = variables.find(|(known, _)| name == **known)?;
            Some(Marked::from_raw(value))
        };
        let pieces = place.path.chars();
        let path: Marked = pieces
            .map(|c| value_of(c).unwrap_or(Marked::new(c)))
            .collect();
        if path.starts_with('/') {
            place.with_path(Place::exact(&path).path)
        } else {
            place
        }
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
