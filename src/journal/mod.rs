//! What hooks leave behind: the log, when each last fired or failed, and the person's exceptions.

mod entry;
pub mod exceptions;
pub mod faults;
mod follow;
pub mod heartbeat;
mod log;
pub mod told;

pub use entry::{LogEntry, Outcome, Topic};
pub use follow::Follower;
pub use log::{append, read, require_usable};
