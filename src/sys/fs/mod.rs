//! Files.

mod metadata;
mod prune;
mod read;
mod write;

pub use metadata::*;
pub use prune::*;
pub use read::*;
pub use write::*;
