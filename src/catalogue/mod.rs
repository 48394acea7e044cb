//! What we know of programs and services. The knowledge is in `data/`, which the build compiles into
//! static tables; `data/README.md` says how to add to it.

mod pattern;
pub mod programs;
pub mod services;
mod usage;

pub use pattern::CommandPattern;
pub use usage::{FileOperation, Network, Opt, Purpose, Transform, Usage};
