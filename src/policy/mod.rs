//! `iris.toml`: what the person wants installed, blocked, audited and masked.

mod audit;
pub mod dead;
pub mod edit;
mod gate;
mod guards;
pub mod in_force;
mod rules;
mod settings;

pub use audit::Audit;
pub use gate::{Gate, Mode};
pub use guards::Guards;
pub use rules::{Action, RuleId};
pub use settings::{Policy, Scope, Setup};
