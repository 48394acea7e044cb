//! Wanted and observed state give a plan, and a transaction applies it.

pub mod backup;
mod converge;
pub mod diff;
mod plan;
mod remove;
mod transaction;

pub use converge::{Goal, converge};
pub use plan::Plan;
pub use remove::remove;
pub use transaction::apply;
