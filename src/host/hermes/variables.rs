//! The environment that Hermes ends up with, once it has loaded a profile's `.env` files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::layout::{LAYOUT, MANAGED_VARIABLE};
use super::profile::{Hermes, Profile};
use crate::edit::dotenv;
use crate::error::Result;
use crate::host::config::registered::Registered;

pub struct Variables(HashMap<String, Variable>);

pub struct Variable {
    pub value: String,
    /// The file and line that set it. `None` for the shell.
    pub origin: Option<(PathBuf, usize)>,
}

#[derive(PartialEq)]
enum Precedence {
    Overrides,
    FillsGaps,
}

impl Variables {
    /// Before any `.env` is loaded.
    pub fn of_shell(hermes: &Hermes) -> Variables {
        let inherited = hermes.installation.env.variables();
        let from_shell = |value| Variable {
            value,
            origin: None,
        };
        let variables = inherited.map(|(name, value)| (name, from_shell(value)));
        Variables(variables.collect())
    }

    /// Falls back on the shell's if a `.env` cannot be read, which the check on safe mode reports.
    pub fn as_far_as_readable(hermes: &Hermes, profile: &Profile) -> Variables {
        Variables::of(hermes, profile).unwrap_or_else(|_| Variables::of_shell(hermes))
    }

    pub fn of(hermes: &Hermes, profile: &Profile) -> Result<Variables> {
        let mut variables = Variables::of_shell(hermes);
        variables.load(&profile.dotenv_path(), Precedence::Overrides)?;
        if variables.filled("OP_SERVICE_ACCOUNT_TOKEN").is_none() {
            variables.load(&profile.directory.join(".op.env"), Precedence::FillsGaps)?;
        }
        let of_checkout = if profile.dotenv_path().exists() {
            Precedence::FillsGaps
        } else {
            Precedence::Overrides
        };
        variables.load(&hermes.root().join("hermes-agent/.env"), of_checkout)?;
        let managed = variables.managed_directory().join(".env");
        variables.load(&managed, Precedence::Overrides)?;
        Ok(variables)
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.0.get(name)
    }

    fn filled(&self, name: &str) -> Option<&str> {
        Some(self.get(name)?.value.trim()).filter(|value| !value.is_empty())
    }

    /// The config that an administrator lays over every user's. Its lists replace a profile's.
    pub fn overlay(&self, hermes: &Hermes) -> Result<Registered> {
        hermes.registered(&Profile {
            name: "managed".into(),
            directory: self.managed_directory(),
        })
    }

    /// Where that config is, and a `.env` that is laid over every user's.
    pub fn managed_directory(&self) -> PathBuf {
        self.filled(MANAGED_VARIABLE)
            .unwrap_or(LAYOUT.system_directories[0])
            .into()
    }

    fn load(&mut self, path: &Path, precedence: Precedence) -> Result<()> {
        let text = dotenv::read(path)?;
        for assignment in dotenv::assignments(&text) {
            let is_from_elsewhere =
                |earlier: &Variable| earlier.origin.as_ref().is_none_or(|(file, _)| file != path);
            if precedence == Precedence::FillsGaps
                && self.get(assignment.name).is_some_and(is_from_elsewhere)
            {
                continue;
            }
            let variable = Variable {
                value: assignment.expanded(|name| Some(self.get(name)?.value.clone())),
                origin: Some((path.to_owned(), assignment.line_in(&text))),
            };
            self.0.insert(assignment.name.to_owned(), variable);
        }
        Ok(())
    }
}
