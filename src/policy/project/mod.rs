//! `.iris.toml`: what a project adds to the policy of everyone who works in it.

mod additions;
mod file;
mod reading;

pub use file::{FILE_NAME, ProjectFile};
