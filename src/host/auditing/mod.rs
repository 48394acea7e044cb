//! The audit's side of a host.

pub mod auditor;
pub mod inventory;
