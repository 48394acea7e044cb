//! The values of variables, and the working directory.

use super::shell_state::ARGUMENTS;
use super::state::Flow;
use crate::gate::effect::Effect;
use crate::gate::marks::{BREAK, GUESSED_CWD, UNKNOWN};
use crate::gate::paths::{self, Place};
use crate::sensitive::is_secret_name;

impl Flow<'_> {
    /// A variable's value, or `None` if nothing is known of it.
    pub(super) fn known_variable(&mut self, name: &str) -> Option<String> {
        if let Some(value) = self.shell.variables.get(name).map(str::to_owned) {
            let from_nowhere_known = value.chars().eq([UNKNOWN]) && !name.contains(char::is_lowercase);
            return Some(if from_nowhere_known && is_secret_name(name) {
                self.secret_variable(name)
            } else {
                self.budget.afford(value)
            });
        }
        if let Ok(position @ 1..) = name.parse::<usize>() {
            let argument = self.shell.variables.get(ARGUMENTS)?.split(BREAK).nth(position - 1)?.to_owned();
            return Some(self.budget.afford(argument));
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
        self.known_variable(name).unwrap_or_else(|| UNKNOWN.into())
    }

    /// Sets a variable that the programs started from here will see.
    pub(super) fn export(&mut self, name: &str, value: String) {
        self.record(Effect::Export { name: name.to_owned(), value: value.clone() });
        self.shell.variables.set(name, value);
    }

    fn secret_variable(&mut self, name: &str) -> String {
        self.secret(&format!("${name}"), false)
    }

    /// A guessed directory stays a mark, so that what is built on it is still known to be a guess.
    pub(super) fn working_directory(&self) -> String {
        let cwd = &self.shell.cwd;
        match paths::below(&cwd.path, &self.surroundings.cwd) {
            Some(inside) if cwd.guessed => format!("{GUESSED_CWD}/{inside}").trim_end_matches('/').to_owned(),
            _ => cwd.path.clone(),
        }
    }

    /// Where a name in a command leads.
    pub(super) fn place(&self, name: &str) -> Place {
        match name.strip_prefix(GUESSED_CWD) {
            Some(rest) => Place { guessed: true, ..Place::exact(&format!("{}{rest}", self.surroundings.cwd)) },
            None => self.shell.cwd.join(name),
        }
    }

    pub fn expand_home(&self, path: &str) -> String {
        match ["~", "$HOME", "${HOME}"].into_iter().find_map(|home| path.strip_prefix(home)) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => self.surroundings.home.clone() + rest,
            _ => path.to_owned(),
        }
    }
}
