//! What the shell itself would remember.

use std::cell::Cell;
use std::collections::HashMap;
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
}

impl ShellState {
    pub fn starting_in(cwd: Place) -> ShellState {
        ShellState {
            cwd,
            variables: Variables::default(),
            functions: HashMap::new(),
            pipes: HashMap::new(),
        }
    }
}

pub struct Function {
    pub body: Rc<Command>,
    pub defined_in_derived_text: bool,
    pub called: Cell<bool>,
    pub running: Cell<bool>,
}

/// Changes are logged, so that leaving a subshell undoes them without a copy having been made.
#[derive(Default)]
pub struct Variables {
    values: HashMap<Marked, Marked>,
    replaced: Vec<(Marked, Option<Marked>)>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Marked> {
        self.values.get(name)
    }

    pub fn set(&mut self, name: &str, value: Marked) {
        let old = self.values.insert(Marked::new(name), value);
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
}
