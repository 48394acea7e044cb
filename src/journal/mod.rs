//! What hooks leave behind: the log, when each last fired or failed, and the person's exceptions.

pub mod already_shown;
pub mod audit_notes;
mod backwards;
mod entry;
pub mod exceptions;
pub mod faults;
mod follow;
pub mod heartbeat;
pub mod last_call;
mod log;
pub mod lost_jobs;
pub mod memory;
pub mod migration;
pub mod outbox;
pub mod owners;
pub mod pending_notices;
pub mod session_notes;
mod tidy;

pub use backwards::read_back;
pub use entry::{LeakedKey, LogEntry, Outcome, Topic};
pub use follow::Follower;
pub use log::{append, dropped_before, note_policy_change, read, require_usable};
pub use tidy::tidy;
