//! Auditing finished work, and getting the report to the conversation that ordered the work.

mod answer;
mod auditing;
pub mod builtin;
mod delivery;
pub mod digest;
mod evidence;
pub mod handoff;
pub mod queue;
pub mod reports;
pub mod schedule;
pub mod severity;
mod worker;

pub use auditing::Auditing;
pub use worker::BACKGROUND;
