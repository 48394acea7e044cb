//! One walk over a call that follows where data comes from and goes, and lists the effects.

mod batches;
mod branches;
mod budget;
mod builtins;
mod conditions;
mod credentials;
mod databases;
mod files;
mod filters;
mod find;
mod holdings;
mod interpreters;
mod knowledge;
mod launch;
mod learning;
mod network;
mod outbound;
mod print;
mod pushes;
mod reach;
mod recall;
mod recipes;
mod removal;
mod script_files;
mod scripts;
mod shell_state;
mod state;
mod streams;
mod transform;
mod variables;
mod walk;
mod words;
mod wrappers;

pub use credentials::is_credential_name;
pub use state::Flow;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::act::Act;
use super::effect::{FileChange, Located};
use super::marks::{Marked, NOTHING};
use super::memory::{Memory, NoMemory, Note};
use super::paths::Place;
use super::surroundings::Surroundings;
use crate::policy;
use crate::shell::Limit;

#[derive(Default)]
pub struct Analysis {
    pub effects: Vec<Located>,
    pub prints_secret: bool,
    /// For later calls, by their keys.
    pub notes: Vec<(String, Note)>,
    /// Where earlier calls have left the shell, on a host that does not tell.
    pub last_directory: Option<Place>,
    /// Where its programs run.
    pub directories: BTreeSet<Marked>,
    /// What it reads, changes or removes.
    pub files: BTreeSet<Marked>,
    /// Each file that it copies or moves, with where to.
    pub copies: Vec<(Place, Place)>,
    /// These four are as in the walk's `Knowledge`.
    pub moves: HashSet<Place>,
    pub mirrors: Vec<(Place, Place)>,
    pub clones: Vec<Place>,
    pub leaves_running: bool,
    /// The places that earlier calls, or the agent's variables, tell more about.
    resolved: HashMap<Place, Place>,
}

impl Analysis {
    /// Where a place in an effect most likely is.
    pub fn resolved(&self, place: &Place) -> Place {
        self.resolved.get(place).unwrap_or(place).clone()
    }
}

pub fn analyse(
    acts: &[Act],
    surroundings: &Surroundings,
    policy: &policy::Gate,
    memory: Option<&dyn Memory>,
) -> Result<Analysis, Limit> {
    analyse_with_home(acts, surroundings, policy, memory, None)
}

/// The same in a shell whose `HOME` is not the user's.
pub fn analyse_with_home(
    acts: &[Act],
    surroundings: &Surroundings,
    policy: &policy::Gate,
    memory: Option<&dyn Memory>,
    home: Option<&str>,
) -> Result<Analysis, Limit> {
    let mut flow = Flow::new(surroundings, policy, memory.unwrap_or(&NoMemory));
    if let Some(home) = home {
        flow.shell.variables.set("HOME", Marked::from_raw(home));
    }
    let start = flow.shell.cwd.clone();
    flow.note_tools(acts);
    for act in acts {
        flow.act(act);
    }
    let analysis = Analysis {
        notes: memory.map_or_else(Vec::new, |_| flow.notes_for_later()),
        last_directory: Some(flow.located(&start)).filter(|place| *place != start),
        directories: flow.directories(),
        files: flow.files(),
        resolved: flow.resolved_places(),
        copies: flow.known.copies,
        moves: flow.known.moves,
        mirrors: flow.known.mirrors,
        clones: flow.known.clones,
        leaves_running: flow.known.leaves_running,
        effects: flow.effects,
        prints_secret: flow.known.prints_secret,
    };
    flow.budget.exceeded.map_or(Ok(analysis), Err)
}

impl Flow<'_> {
    fn act(&mut self, act: &Act) {
        let output = match act {
            Act::Shell { command, workdir } => {
                if let Some(directory) = workdir {
                    self.shell.cwd = self.tool_path(directory);
                    self.known.projects.push(self.shell.cwd.path.clone());
                }
                // A shell would take each carriage return as part of a word, but whoever wrote them
                // did not.
                let command = if command.contains("\r\n") {
                    &command.replace("\r\n", " \n")
                } else {
                    command
                };
                self.walk_text(&Marked::from_raw(command), &NOTHING)
            }
            Act::Python { source } => self.run_code("python", &Marked::from_raw(source), &NOTHING),
            Act::Query { tool, text } => {
                return self.query(&Marked::from_raw(tool), &Marked::from_raw(text));
            }
            Act::Read { path } => self.read_place(&self.tool_path(path), false),
            Act::Write {
                path,
                content,
                edits,
            } => {
                let content = Marked::from_raw(content);
                let change = match edits.clone() {
                    Some(edits) => FileChange::Edit {
                        edits,
                        added: content,
                    },
                    None => FileChange::Replace(content),
                };
                return self.record_change(self.tool_path(path), change);
            }
            Act::Outbound { tool, text, fields } => return self.outbound(tool, text, fields),
        };
        self.print(&output);
    }

    /// A path in a tool's arguments, where `~` is the home although no shell sees it.
    fn tool_path(&self, path: &str) -> Place {
        self.place(&self.expand_home(&Marked::from_raw(path)))
    }
}
