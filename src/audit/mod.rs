//! Auditing finished work, and getting the report to the conversation that ordered the work.

mod answer;
mod asking;
mod auditing;
mod builtin;
mod components;
pub mod conduct;
mod daily;
mod delivery;
pub mod digest;
mod evidence;
pub mod handoff;
mod orphans;
pub mod queue;
pub mod reports;
mod retention;
pub mod rotation;
pub mod schedule;
mod setup;
pub mod summary;
mod worker;

pub use auditing::Auditing;
pub use worker::BACKGROUND;
