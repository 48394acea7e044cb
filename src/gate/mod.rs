//! The gate: which rule, if any, a tool call breaks. Nothing here touches the disk, the clock or
//! the environment.

mod act;
mod addresses;
mod args;
mod at_risk;
mod behaviour;
mod call;
mod code;
mod dead_masks;
mod decision;
mod effect;
mod flow;
mod glob;
mod judgement;
mod layout;
mod links;
mod live_code;
mod marks;
mod mask_swap;
mod memory;
mod opening;
mod paths;
mod project_paths;
mod projects;
mod recipes;
mod rules;
mod secrets;
mod sed;
mod self_approval;
mod sql;
mod startup;
mod surroundings;
mod throwaway;
mod violation;
mod word_use;

pub use act::{Act, Field, Replacement};
pub use addresses::is_loopback;
pub use args::Args;
pub use at_risk::{AtRisk, Risk, Target, Unsaved};
pub use behaviour::Behaviour;
pub use call::{Call, MasksKept};
pub use decision::{Decision, Terms, decide};
pub use glob::{Glob, GlobStep};
pub use judgement::{Judge, Judgement, Keeper, judge};
pub use layout::{HostMask, Layout, MaskForm, OffSetting};
pub use links::{Contents, Disk, Links, Node, Outgoing, PathTest};
pub use memory::{DIRECTORY_KEY, Memory, Note, checksum};
pub use opening::{ASK_OPENINGS, BLOCK_OPENINGS};
pub use paths::is_temporary;
pub use projects::{Project, projects_around};
pub use secrets::is_env_file_name;
pub use surroundings::Surroundings;
pub use violation::Violation;

#[cfg(test)]
pub mod tests;
