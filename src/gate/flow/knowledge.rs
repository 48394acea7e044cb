//! What the walk knows of programs, files and data. It holds across shells.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::pushes::Staging;
use crate::gate::effect::Secret;
use crate::gate::marks::{self, Marked};
use crate::gate::paths::Place;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Secret(Secret),
    /// A variable, by name, that the call reads and has not set.
    Inherited(Marked),
    /// A file that the call reads and has not written.
    File {
        place: Place,
        recursive: bool,
    },
    /// What a filter made of one file.
    Filtered {
        path: Marked,
        program: Marked,
        script: Marked,
    },
    /// A directory that is too large to be searched for secrets.
    Unsearched(Marked),
    /// A directory whose secret files are among the text's origins already.
    Searched(Marked),
    /// What this program dumps of a database.
    Dump(Marked),
    /// What an encoder, or a filter in a pipe, made of anything.
    Recoded,
    /// Not text but a file, by name, that a program has open for writing.
    Handle(Marked),
    Download {
        host: Marked,
        address: Marked,
    },
}

impl Origin {
    /// Whether an earlier call may have left something in it.
    pub fn is_from_before(&self) -> bool {
        matches!(self, Origin::Inherited(_) | Origin::File { .. })
    }
}

#[derive(Default)]
pub struct Knowledge {
    /// The directory that the call is made in.
    pub start: Marked,
    /// The contents of files that the call has written.
    pub files: BTreeMap<Marked, Marked>,
    /// Some of them are known only below the guessed directory.
    pub writes_by_guess: bool,
    pub origins: Origins,
    /// Variables that the call has made sure are not empty.
    pub tested: HashSet<Marked>,
    /// The directories that are taken for the project's.
    pub projects: Vec<Marked>,
    /// The directories that the call has cloned a repository into.
    pub clones: Vec<Place>,
    /// Each file that the call copies or moves, with where to.
    pub copies: Vec<(Place, Place)>,
    /// The sources of those that are moves.
    pub moves: HashSet<Place>,
    /// Each source of a mirror, with the contents that the mirror may delete.
    pub mirrors: Vec<(Place, Place)>,
    pub staging: Staging,
    /// The symbolic links that the call makes, each with where it leads.
    pub links: Vec<(Marked, Place)>,
    /// Something is started in the background.
    pub leaves_running: bool,
    pub exported: HashSet<Marked>,
    /// For a mark from before the call, those of the secrets that it is remembered to hold.
    pub recalled: HashMap<char, Marked>,
    /// A secret has gone to the call's output.
    pub prints_secret: bool,
}

/// The origins met so far. Each has a mark of its own.
#[derive(Default)]
pub struct Origins {
    in_order: Vec<Origin>,
    marks: HashMap<Origin, char>,
}

impl Origins {
    /// `None` if the marks have run out.
    pub fn mark(&mut self, origin: Origin) -> Option<char> {
        if let Some(mark) = self.marks.get(&origin) {
            return Some(*mark);
        }
        let mark = marks::for_origin(self.in_order.len())?;
        self.in_order.push(origin.clone());
        self.marks.insert(origin, mark);
        Some(mark)
    }

    pub fn of(&self, mark: char) -> Option<&Origin> {
        self.in_order.get(marks::origin_index(mark)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Origin> {
        self.in_order.iter()
    }

    pub fn in_text(&self, text: &str) -> impl Iterator<Item = &Origin> {
        marks::all_in(text).filter_map(|mark| self.of(mark))
    }

    /// Whether a secret or a download went into the text.
    pub fn is_tainted(&self, text: &str) -> bool {
        self.in_text(text)
            .any(|origin| matches!(origin, Origin::Secret(_) | Origin::Download { .. }))
    }
}
