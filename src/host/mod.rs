//! The hosts. Each has a folder and a row in `registry`; nothing outside this module names one.

mod claude;
mod dialog;
mod disk;
mod event;
mod hermes;
mod installation;
mod inventory;
mod options;
mod presence;
mod registered;
mod registrar;
pub mod registry;
mod rehearsal;
mod spec;
mod survey;
mod tools;
mod traits;
mod wanted;

pub use claude::exported;
pub use dialog::Dialog;
pub use event::{Caller, Finish, HookEvent, Reply, Stop, ToolCall, Verdict};
pub use installation::{AUDITOR_MARKER, SHARED_FLAG};
pub use inventory::{Concern, Inventory};
pub use options::{DAILY_SCHEDULE, ExportOptions, HostOptions, SetupOptions};
pub use presence::Presence;
pub use rehearsal::{REHEARSAL_MARKER, Rehearsal};
pub use spec::{HookSpec, HostSpec};
pub use survey::{CONFIG, GateHook, HOST, SiteView, Survey};
pub use tools::{outbound, unreadable};
pub use traits::{Adapter, Choice, Host, Target};
pub use wanted::{
    Addition, Edit, Footprint, HostCommand, Occasion, OwnFile, Request, SharedFile, Shown, Wanted,
};

#[cfg(test)]
mod tests;
