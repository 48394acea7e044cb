//! What programs do and what their options mean. A new program is a row in one of the tables.

mod args;
mod catalogue;
mod files;
mod launchers;
mod names;
mod network;
mod row;

pub use args::Args;
pub use catalogue::Catalogue;
pub use names::{is_everyday_word, wraps_nothing};
pub use row::{FileOperation, Network, Opt, Purpose, Row, Transform};
