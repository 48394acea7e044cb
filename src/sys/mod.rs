//! The operating system: environment, clock, files, locks, processes and users.

pub mod cleanup;
pub mod clock;
pub mod env;
pub mod fs;
pub mod git;
pub mod parallel;
pub mod process;
pub mod relay;
pub mod user;
