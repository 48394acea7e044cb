//! Wanted and observed state give a plan, and a transaction applies it.

mod adoption;
mod allowance;
pub mod backup;
mod converge;
pub mod diff;
mod gleaning;
mod goal;
mod jobs;
mod leaving;
mod one_policy;
mod plan;
mod remove;
pub mod sharing;
mod transaction;

pub use adoption::adopt;
pub use allowance::allowance;
pub use goal::{Goal, present_policy};
pub use jobs::{Failure, Job, converge, followers, plan_alone};
pub use plan::{Plan, Step};
pub use remove::remove;
pub use transaction::{MakePlans, apply};
