//! Config text to verified text. Every edit is parsed again, and must give the old value with just
//! that change.

pub mod block;
mod document;
pub mod dotenv;
mod json;
mod operation;
mod refusal;
pub mod toml;
mod toml_comments;
mod yaml;

pub use document::{Document, Format};
pub use json::read_commented as read_commented_json;
pub use refusal::Refusal;
pub use yaml::any_repeated_key as repeated_yaml_key;

#[cfg(test)]
mod tests;
