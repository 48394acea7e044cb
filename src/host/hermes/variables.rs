//! The environment that Hermes ends up with, once it has loaded a profile's `.env` files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::profile::{Hermes, Profile};
use crate::edit::dotenv;
use crate::error::Result;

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
    pub fn of(hermes: &Hermes, profile: &Profile) -> Result<Variables> {
        let inherited = hermes.installation.env.variables();
        let inherited = inherited.map(|(name, value)| {
            (
                name,
                Variable {
                    value,
                    origin: None,
                },
            )
        });
        let mut variables = Variables(inherited.collect());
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

    pub fn managed_directory(&self) -> PathBuf {
        self.filled("HERMES_MANAGED_DIR")
            .unwrap_or("/etc/hermes")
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
