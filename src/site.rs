//! The two kinds of place that a host has.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where hooks are registered, such as a profile or a settings scope. Only its host knows what
/// the name means.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site(pub String);

/// Where an agent works, such as a profile or a project's directory. Log entries, reports and
/// secrets belong to one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace(pub String);

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Display for Workspace {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
