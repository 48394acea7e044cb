//! `iris.toml`: what the person wants installed, blocked, audited and masked.

pub mod administrator;
mod allow;
mod audit;
mod checked;
mod data_kinds;
pub mod dead;
pub mod defaults;
pub mod drift;
pub mod edit;
pub mod files;
mod gate;
mod guards;
pub mod in_force;
pub mod listing;
pub mod overrides;
pub mod project;
mod rules;
mod settings;
mod undo;

pub use allow::{AllowRule, Subject};
pub use audit::Audit;
pub use data_kinds::DataKind;
pub use gate::{Gate, Mode};
pub use guards::{CustomPattern, Guards};
pub use rules::{Action, DenyRule, RuleId};
pub use settings::{ALL_HOSTS, Policy, Scope, Setup};
pub use undo::Undo;
