//! Wanted and observed state give a plan, and a transaction applies it.

mod allowance;
pub mod backup;
mod converge;
pub mod diff;
mod plan;
mod remove;
mod transaction;

pub use allowance::allowance;
pub use converge::{Goal, converge};
pub use plan::Plan;
pub use remove::remove;
pub use transaction::apply;
