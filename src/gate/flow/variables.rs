//! Shell variables. Changes are logged so that leaving a subshell undoes them without a copy having been made.

use std::collections::HashMap;

use super::Flow;
use crate::gate::marks::{self, BREAK, UNKNOWN};
use crate::gate::paths;
use crate::sensitive::is_secret_name;

/// The arguments of the current script or function are kept under this name, separated by `BREAK`.
pub const ARGUMENTS: &str = "@";

#[derive(Default)]
pub struct Variables {
    values: HashMap<String, String>,
    replaced: Vec<(String, Option<String>)>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, value: String) {
        let old = self.values.insert(name.to_owned(), value);
        self.replaced.push((name.to_owned(), old));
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

impl Flow<'_> {
    /// A variable's value, or `None` if nothing is known of it.
    pub(super) fn known_variable(&mut self, name: &str) -> Option<String> {
        if let Some(value) = self.variables.get(name).map(str::to_owned) {
            let from_nowhere_known = value.chars().eq([UNKNOWN]) && !name.contains(char::is_lowercase);
            return Some(if from_nowhere_known && is_secret_name(name) {
                self.secret_variable(name)
            } else {
                self.afford(value)
            });
        }
        if let Ok(position @ 1..) = name.parse::<usize>() {
            let argument = self.variables.get(ARGUMENTS)?.split(BREAK).nth(position - 1)?.to_owned();
            return Some(self.afford(argument));
        }
        match name {
            "*" => self.known_variable(ARGUMENTS),
            "HOME" => Some(self.surroundings.home.clone()),
            "USER" | "LOGNAME" => Some(paths::file_name(&self.surroundings.home).to_owned()),
            "PWD" => Some(self.working_directory()),
            "SHELL" | "BASH" => Some("/bin/bash".to_owned()),
            "IFS" => Some(" ".to_owned()),
            _ if is_secret_name(name) => Some(self.secret_variable(name)),
            _ => self.surroundings.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone()),
        }
    }

    pub fn variable(&mut self, name: &str) -> String {
        self.known_variable(name).unwrap_or_else(|| marks::UNKNOWN.into())
    }

    fn secret_variable(&mut self, name: &str) -> String {
        self.secret(&format!("${name}"), false)
    }

    /// A guessed directory stays a mark, so that what is built on it is still known to be a guess.
    pub(super) fn working_directory(&self) -> String {
        match paths::below(&self.cwd.path, &self.surroundings.cwd).filter(|_| self.cwd.guessed) {
            Some(inside) => format!("{}/{inside}", marks::GUESSED_CWD).trim_end_matches('/').to_owned(),
            None => self.cwd.path.clone(),
        }
    }

    /// Where a name in a command leads.
    pub(super) fn place(&self, name: &str) -> paths::Place {
        match name.strip_prefix(marks::GUESSED_CWD) {
            Some(rest) => {
                paths::Place { guessed: true, ..paths::Place::exact(&format!("{}{rest}", self.surroundings.cwd)) }
            }
            None => self.cwd.join(name),
        }
    }

    pub fn in_subshell(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        let (checkpoint, cwd) = (self.variables.checkpoint(), self.cwd.clone());
        let output = inner(self);
        self.variables.roll_back(checkpoint);
        self.cwd = cwd;
        output
    }
}
