//! The hosts. Each has a folder and a row in `registry`; nothing outside this module names one.

mod claude;
mod codex;
mod copilot;
mod hermes;
mod opencode;

// What all of them share, by job.
mod auditing;
mod choosing;
mod config;
mod live_test;
mod wire;

mod commits;
mod disk;
pub mod env_files;
mod installation;
mod presence;
pub mod registry;
pub mod shell_filter;
mod spec;
mod traits;
pub mod undo;

pub use auditing::auditor::ScheduledRun;
pub use auditing::inventory::{Concern, Inventory};
pub use choosing::chooser::Choice;
pub use choosing::dialog::Dialog;
pub use choosing::options::{DAILY_SCHEDULE, ExportOptions, HostOptions, SetupOptions};
pub use claude::exported;
pub use config::survey::{CONFIG, GateHook, HOST, SiteView, Survey};
pub use config::wanted::{
    Addition, Edit, Footprint, HostCommand, InstallRun, OwnFile, Request, SharedFile, Shown,
    Unapproved, Wanted,
};
pub use installation::{AUDITOR_MARKER, LIVE_TEST_MARKER, SHARED_FLAG};
pub use live_test::run::LiveTest;
pub use presence::Presence;
pub use shell_filter::FILTER;
#[cfg(test)]
pub use spec::Abilities;
pub use spec::{HookKind, HookSpec, HostSpec, UnhookedFiles};
pub use traits::{Adapter, Host, Target};
pub use wire::event::{
    BatchResult, Caller, DuplicateEvent, Finish, HookEvent, Output, Passage, Source, Stop,
    ToolCall, acts_of, record_in,
};
pub use wire::reply::{GateAnswer, Reply, Response};
pub use wire::tools::{Whereabouts, outbound, unreadable, writes};
pub use wire::transcript;
pub use wire::turn::{History, Turn};

#[cfg(test)]
mod tests;
