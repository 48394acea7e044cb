//! One file a command.

pub mod allow;
pub mod audit;
pub mod check;
pub mod completions;
pub mod doctor;
pub mod export;
pub mod install;
pub mod log;
pub mod manual;
pub mod reports;
pub mod restore;
pub mod undo;
pub mod uninstall;
