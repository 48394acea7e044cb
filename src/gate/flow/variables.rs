//! The values of variables, and the working directory.

use super::builtins::is_identifier;
use super::knowledge::Origin;
use super::shell_state::ARGUMENTS;
use super::state::Flow;
use crate::catalogue::services;
use crate::gate::effect::{Effect, Form, Secret};
use crate::gate::marks::{self, BREAK, GUESSED_CWD, Marked};
use crate::gate::paths::{self, Place};
use crate::sensitive::is_secret_name;

impl Flow<'_> {
    /// A variable's value, or `None` if nothing is known of it.
    pub(super) fn known_variable(&mut self, name: &str) -> Option<Marked> {
        if let Some(value) = self.shell.variables.get(name).cloned() {
            let is_named_secret = !name.contains(char::is_lowercase) && self.names_secret(name);
            let value = self.budget.afford(value);
            return Some(if is_named_secret && self.is_opaque(&value) {
                self.secret_variable(name) + &value
            } else {
                value
            });
        }
        if let Ok(position @ 1..) = name.parse::<usize>() {
            // The shell that runs a call has no arguments.
            let arguments = self
                .shell
                .variables
                .get(ARGUMENTS)
                .unwrap_or(&marks::NOTHING);
            let argument = match arguments.split(BREAK).nth(position - 1) {
                Some(argument) => Marked::new(argument),
                None if marks::has_unknown(arguments) => return None,
                None => Marked::default(),
            };
            if argument.is_empty() && self.shell.hides_variables {
                return None;
            }
            return Some(self.budget.afford(argument));
        }
        match name {
            "*" => self.known_variable(ARGUMENTS),
            "HOME" => Some(self.surroundings.home.clone()),
            "USER" | "LOGNAME" => Some(Marked::new(paths::file_name(&self.surroundings.home))),
            "PWD" => Some(self.working_directory()),
            "SHELL" | "BASH" => Some(Marked::new("/bin/bash")),
            "IFS" => Some(Marked::new(" ")),
            _ if self.names_secret(name) || self.issuer_of_value(name).is_some() => {
                Some(self.secret_variable(name) + &self.inherited(name))
            }
            _ => {
                let mut known = self.surroundings.variables.iter();
                known.find_map(|(known, value)| (*known == name).then(|| value.clone()))
            }
        }
    }

    pub fn variable(&mut self, name: &str) -> Marked {
        self.known_variable(name)
            .unwrap_or_else(|| self.inherited(name))
    }

    /// The value that a variable had before the call.
    pub(super) fn inherited(&mut self, name: &str) -> Marked {
        if !is_identifier(name) {
            return Marked::unknown();
        }
        self.text_from(Origin::Inherited(Marked::new(name)))
    }

    /// The variable's name, if the text is just the value that it had before the call.
    pub(super) fn inherited_name(&self, text: &str) -> Option<Marked> {
        match self.known.origins.of(text.parse().ok()?)? {
            Origin::Inherited(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// Whether a value is all unknown text, and from no secret or download.
    fn is_opaque(&self, value: &str) -> bool {
        !value.is_empty()
            && value.chars().all(marks::is_unknown)
            && !self.known.origins.is_tainted(value)
    }

    /// Sets a variable that the programs started from here will see.
    pub(super) fn export(&mut self, name: &str, value: Marked) {
        self.record(Effect::Export {
            name: Marked::new(name),
            value: value.clone(),
        });
        self.shell.variables.set(name, value);
    }

    pub(super) fn names_secret(&self, name: &str) -> bool {
        is_secret_name(name) || self.policy.credentials.contains_key(name)
    }

    fn secret_variable(&mut self, name: &str) -> Marked {
        self.text_from(Origin::Secret(Secret {
            name: Marked::new(format!("${name}")),
            form: Form::Credential,
            issuer: self.issuer_of_value(name),
        }))
    }

    /// The service whose tokens look like the value that a variable has in the agent's environment
    /// or in an env file.
    fn issuer_of_value(&self, name: &str) -> Option<&'static str> {
        let service = services::issuer_of(self.surroundings.detector.value_of(name)?)?;
        Some(service.name())
    }

    /// A guessed directory stays a mark, so that what is built on it is still known to be a guess.
    pub(super) fn working_directory(&self) -> Marked {
        let cwd = &self.shell.cwd;
        match paths::below(&cwd.path, &self.known.start) {
            Some(inside) if cwd.guessed => {
                Marked::new(format!("{GUESSED_CWD}/{inside}").trim_end_matches('/'))
            }
            _ => cwd.path.clone(),
        }
    }

    /// Where a name in a command leads.
    pub(super) fn place(&self, name: &str) -> Place {
        match name.strip_prefix(GUESSED_CWD) {
            Some(rest) => Place::guess(&[&self.known.start, rest].concat()),
            None => self.behind_new_links(self.surroundings.respelt(self.shell.cwd.join(name))),
        }
    }

    /// The disk does not have yet the links that this call makes. One that is given a directory
    /// which is there goes into that.
    fn behind_new_links(&self, place: Place) -> Place {
        let mut links = self.known.links.iter().rev();
        let through = links.find_map(|(link, target)| {
            let inside = paths::below(&place.path, link).filter(|it| !it.is_empty())?;
            (!self.surroundings.links.is_directory(link)).then(|| target.join(inside))
        });
        through.unwrap_or(place)
    }

    pub fn expand_home(&self, path: &str) -> Marked {
        let mut homes = ["~", "$HOME", "${HOME}"].into_iter();
        match homes.find_map(|home| path.strip_prefix(home)) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                let own = self
                    .shell
                    .variables
                    .get("HOME")
                    .unwrap_or(&self.surroundings.home);
                own.clone() + &Marked::new(rest)
            }
            _ => Marked::new(path),
        }
    }
}
