//! `iris.toml`: what the person wants installed, blocked, audited and masked.

pub mod dead;
pub mod edit;
pub mod in_force;
mod rules;
mod settings;

pub use rules::{Action, RuleId};
pub use settings::{Audit, Gate, Guards, Mode, Policy, Scope, Setup};
