//! What the rest of the program asks of a host. All that is particular to one is in its folder.

mod claude;
mod event;
mod hermes;
mod inventory;
mod survey;
mod tools;
mod wanted;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use claude::{Claude, Export};
pub use event::{Caller, Finish, HookEvent, Reply, Response, Stop, ToolCall};
pub use hermes::Hermes;
pub use inventory::{Concern, Inventory};
pub use survey::{GateHook, Rehearsal, SiteView, Survey, Verdict};
pub use tools::outbound;
pub use wanted::{HostCommand, OwnFile, Request, SharedFile, Shown, Wanted};

use crate::error::Result;
use crate::finding::Check;
use crate::gate::{Layout, Surroundings};
use crate::policy::{HostKind, Policy};
use crate::receipt::Receipt;
use crate::sensitive::Detector;
use crate::store::Store;
use crate::sys::env;

/// Set for the auditor. The gate then lets it only read, and its own stops start no audit.
pub const AUDITOR_MARKER: &str = "IRIS_SETUP_AUDITOR";
/// Set by `doctor --live` to its ticket. Entries in the log are then marked as probes; no verdict depends on it.
pub const REHEARSAL_MARKER: &str = "IRIS_SETUP_REHEARSAL";

/// What a host can do, and what it does by default.
pub struct Abilities {
    /// It can put a call to the person.
    pub asks: bool,
    pub rewrites_input: bool,
    /// Context that a hook adds reaches the model as a system message.
    pub context_has_system_authority: bool,
    pub audits_with_model: bool,
    pub tools: tools::Tools,
    /// Characters of tool output that reach the model whole.
    pub output_limit: usize,
}

/// A *site* is a place that hooks are registered in: a Hermes profile, or a Claude Code scope.
pub trait Host {
    fn kind(&self) -> HostKind;
    fn abilities(&self) -> Abilities;
    /// The directory that holds `iris/`.
    fn root(&self) -> &Path;
    fn store(&self) -> &Store;
    /// The options that make a pasted `iris-setup` command address this installation.
    fn flags(&self) -> String;

    /// The sites that have entries of ours, whoever put them there.
    fn sites_with_hooks(&self, policy: &Policy) -> Vec<String>;
    /// Whether a site that we installed to has been deleted for good.
    fn is_gone(&self, _site: &str) -> bool {
        false
    }
    fn wanted(&self, request: &Request) -> Result<Wanted>;

    /// Whether the hook of this name decides on tool calls, and so must block when it cannot work.
    fn is_gate(&self, hook: &str) -> bool;
    fn decode(&self, hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent)>;
    fn encode(&self, hook: &str, reply: &Reply) -> Response;
    /// The name under which a site's hooks record that they fired.
    fn heartbeat_name<'a>(&self, site: &'a str) -> &'a str;
    /// Knows the secrets of a site.
    fn detector(&self, site: &str) -> Detector;
    /// Our own binary as a hook, with a clean environment.
    fn own_hook(&self, hook: &str) -> Command;

    /// The auditor's answer without the host's own notices, or why there is none.
    fn ask_auditor(&self, policy: &Policy, prompt: &str, directory: &str) -> std::result::Result<String, String>;
    fn inventory(&self, site: &str) -> Inventory;
    /// The site that an audit is about when a person names none.
    fn current_site(&self) -> String;

    /// Looks at the named sites, or at all of them.
    fn survey(&self, sites: &[String], policy: &Policy, receipt: &Receipt) -> Survey;
    /// What the host would send the gate for this shell command.
    fn probe_payload(&self, command: &str) -> String;
    /// What the host would make of the gate's answer.
    fn verdict(&self, stdout: &str, exit: Option<i32>) -> Verdict;
    /// Runs the real host against a scripted model, and returns the requests that the model got.
    fn rehearse(&self, site: &str, rehearsal: &Rehearsal) -> std::result::Result<Vec<String>, String>;
}

/// The host whose hook is running, given the directory that holds our binary's `iris/`.
pub fn for_hook(name: &str, root: PathBuf, arguments: &[String]) -> Option<Box<dyn Host>> {
    match name {
        "hermes" => Some(Box::new(Hermes::at(root))),
        "claude" => Some(Box::new(Claude::for_hook(root, arguments))),
        _ => None,
    }
}

/// The checks that are particular to a host.
pub fn checks() -> impl Iterator<Item = &'static Check> {
    survey::CHECKS.iter().chain(hermes::CHECKS).chain(claude::CHECKS).copied()
}

/// Whether this process was started by an agent's tool, as far as its environment tells.
pub fn inside_agent() -> bool {
    ["CLAUDECODE", "HERMES_SESSION_ID", AUDITOR_MARKER].into_iter().any(|name| env::var(name).is_some())
}

pub fn layouts() -> [&'static Layout; 2] {
    [&hermes::LAYOUT, &claude::LAYOUT]
}

/// Where a call is made.
pub fn surroundings(host: &dyn Host, caller: &Caller) -> Surroundings {
    let root = host.root().to_string_lossy();
    let roots = [HostKind::Hermes, HostKind::Claude].map(|kind| (kind == host.kind()).then_some(&*root));
    let home = env::home().unwrap_or_default();
    let mut surroundings = Surroundings::new(&home.to_string_lossy(), layouts().into_iter().zip(roots));
    if !caller.cwd.is_empty() {
        surroundings.cwd = caller.cwd.clone();
    }
    surroundings.cwd_is_exact = caller.cwd_is_exact;
    surroundings.detector = host.detector(&caller.site);
    surroundings.read_only = caller.is_auditor || env::var(AUDITOR_MARKER).is_some();
    surroundings
}
