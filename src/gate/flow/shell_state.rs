//! What the shell itself would remember.

use std::borrow::Borrow;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::gate::marks::Marked;
use crate::gate::paths::Place;
use crate::shell::ast::{Command, List};

/// The arguments of the current script or function are kept under this name, separated by `BREAK`.
pub const ARGUMENTS: &str = "@";

pub struct ShellState {
    pub cwd: Place,
    pub variables: Variables,
    pub functions: HashMap<Marked, Rc<Function>>,
    /// The commands of `>( )`, by the file name that leads to them.
    pub pipes: HashMap<Marked, Rc<List>>,
    /// What is being walked may not run at all.
    pub is_in_arm: bool,
    /// A variable that nothing visibly sets need not be empty, as after `source` or `set -u`.
    pub hides_variables: bool,
}

impl ShellState {
    pub fn starting_in(cwd: Place) -> ShellState {
        ShellState {
            cwd,
            variables: Variables::default(),
            functions: HashMap::new(),
            pipes: HashMap::new(),
            is_in_arm: false,
            hides_variables: false,
        }
    }

    pub fn set_arguments(&mut self, arguments: &[impl Borrow<str>]) {
        self.variables.set(ARGUMENTS, Marked::of_words(arguments));
    }
}

pub struct Function {
    pub body: Rc<Command>,
    pub defined_in_derived_text: bool,
    /// The script file that defines it.
    pub script: Option<Marked>,
    pub called: Cell<bool>,
    pub running: Cell<bool>,
}

/// How many possible values of one variable are followed.
const MOST_VALUES: usize = 6;

/// For each variable that was set, the values that it may have.
pub type Changes = BTreeMap<Marked, Vec<Marked>>;

/// Changes are logged, so that leaving a subshell undoes them without a copy having been made.
#[derive(Default)]
pub struct Variables {
    /// After a branch a variable has several values.
    values: HashMap<Marked, Vec<Marked>>,
    replaced: Vec<(Marked, Option<Vec<Marked>>)>,
    /// The index of the value that the command being walked sees.
    pub choice: Option<usize>,
    /// The largest number of values among the variables that this command has read.
    pub choices_met: Cell<usize>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Marked> {
        let values = self.values.get(name)?;
        self.choices_met
            .set(self.choices_met.get().max(values.len()));
        values.get(self.choice.unwrap_or(0)).or(values.last())
    }

    pub fn all_of(&self, name: &str) -> &[Marked] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    /// In order, and without the arguments and the descriptors.
    pub fn names(&self) -> Vec<Marked> {
        let is_name = |name: &&Marked| name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let mut names: Vec<_> = self.values.keys().filter(is_name).cloned().collect();
        names.sort();
        names
    }

    pub fn set(&mut self, name: &str, value: Marked) {
        self.set_all(name, vec![value]);
    }

    pub fn set_all(&mut self, name: &str, values: Vec<Marked>) {
        let old = self.values.insert(Marked::new(name), values);
        self.replaced.push((Marked::new(name), old));
    }

    pub fn checkpoint(&self) -> usize {
        self.replaced.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        for (name, old) in self.replaced.drain(checkpoint..).rev() {
            match old {
                Some(value) => self.values.insert(name, value),
                None => self.values.remove(&name),
            };
        }
    }

    /// Rolls back, and returns what that undid.
    pub fn take_changes(&mut self, checkpoint: usize) -> Changes {
        let mut changes = Changes::new();
        for (name, _) in &self.replaced[checkpoint..] {
            if let Some(values) = self.values.remove(name) {
                changes.insert(name.clone(), values);
            }
        }
        self.roll_back(checkpoint);
        changes
    }

    /// Merges the sides of a branch: a variable may then hold the value of any side.
    pub fn join(&mut self, sides: &[Changes]) {
        let mut joined = Changes::new();
        for (name, values) in sides.iter().flatten() {
            add_new(joined.entry(name.clone()).or_default(), values);
        }
        for (name, mut values) in joined {
            if sides.iter().any(|side| !side.contains_key(&name)) {
                add_new(&mut values, self.all_of(&name));
            }
            self.set_all(&name, values);
        }
    }
}

fn add_new(values: &mut Vec<Marked>, more: &[Marked]) {
    for value in more {
        if !values.contains(value) {
            values.push(value.clone());
        }
        // The latest and the oldest are kept.
        if values.len() > MOST_VALUES {
            values.remove(MOST_VALUES - 1);
        }
    }
}
