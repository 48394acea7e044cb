//! Files.

mod metadata;
pub mod path_as_bytes;
mod prune;
mod read;
mod write;

pub use metadata::*;
pub use prune::*;
pub use read::*;
pub use write::*;
