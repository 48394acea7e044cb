//! The hosts. Each has a folder and a row in `registry`; nothing outside this module names one.

mod capabilities;
mod claude;
mod codex;
mod copilot;
mod dialog;
mod disk;
mod drop_in;
mod event;
mod file_tools;
mod groups;
mod hermes;
mod installation;
mod inventory;
mod layers;
mod mirror;
mod opencode;
mod options;
mod patch;
mod payload;
mod presence;
mod registered;
mod registrar;
pub mod registry;
mod rehearsal;
mod spec;
mod survey;
mod tools;
mod traits;
mod turn;
mod wanted;

pub use capabilities::{Choice, ScheduledRun};
pub use claude::exported;
pub use dialog::Dialog;
pub use event::{
    Caller, Finish, HookEvent, Output, Passage, Reply, Sighting, Source, Stop, ToolCall, Verdict,
    record_in,
};
pub use installation::{AUDITOR_MARKER, REHEARSAL_MARKER, SHARED_FLAG};
pub use inventory::{Concern, Inventory};
pub use options::{DAILY_SCHEDULE, ExportOptions, HostOptions, SetupOptions};
pub use presence::Presence;
pub use rehearsal::Rehearsal;
pub use spec::{HookSpec, HostSpec};
pub use survey::{ACTIVE_PROFILE, CONFIG, GateHook, HOST, SiteView, Survey};
pub use tools::{Whereabouts, outbound, unreadable, writes};
pub use traits::{Adapter, Host, Target};
pub use turn::{History, Turn};
pub use wanted::{
    Addition, Edit, Footprint, HostCommand, Occasion, OwnFile, Request, SharedFile, Shown, Wanted,
};

#[cfg(test)]
mod tests;
