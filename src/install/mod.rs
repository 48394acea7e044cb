//! Wanted and observed state give a plan, and a transaction applies it.

mod allowance;
pub mod backup;
mod converge;
mod cooldown;
pub mod diff;
mod goal;
mod hand_made;
mod jobs;
mod leaving;
mod one_policy;
mod plan;
mod remove;
pub mod sharing;
mod transaction;

pub use allowance::{allowance, revocation};
pub use converge::binary_file;
pub use goal::{Goal, present_policy};
pub use hand_made::adopt;
pub use jobs::{Failure, Job, converge, followers, plan_alone};
pub use plan::{Plan, Step};
pub use remove::remove;
pub use transaction::{MakePlans, apply};
