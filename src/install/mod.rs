//! Wanted and observed state give a plan, and a transaction applies it.

mod adoption;
mod allowance;
pub mod backup;
mod converge;
pub mod diff;
mod gleaning;
mod leaving;
mod plan;
mod remove;
mod transaction;

pub use adoption::adopt;
pub use allowance::allowance;
pub use converge::{Goal, converge};
pub use plan::{Plan, Step};
pub use remove::remove;
pub use transaction::apply;
