//! What a host tells the doctor, and the checks that every host makes in its own way.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::finding::Repair::{Manual, Safe};
use crate::finding::{Check, Finding};
use crate::receipt::Role;
use crate::store::Store;

pub const CONFIG: Check = Check::new("config", Manual);
pub const EVENT: Check = Check::new("event", Safe);
pub const ENTRIES: Check = Check::new("entries", Safe);
pub const DUPLICATE: Check = Check::new("duplicate", Safe);
pub const MATCHER: Check = Check::new("matcher", Safe);
pub const PATH: Check = Check::new("path", Safe);
pub const MANAGED: Check = Check::new("managed", Manual);
pub const HOST: Check = Check::new("host", Manual);
pub const CHECKS: &[&Check] = &[&CONFIG, &EVENT, &ENTRIES, &DUPLICATE, &MATCHER, &PATH, &MANAGED, &HOST];

#[derive(Default)]
pub struct Survey {
    pub findings: Vec<Finding>,
    /// The sites that are meant to have our hooks.
    pub sites: Vec<SiteView>,
}

pub struct SiteView {
    pub name: String,
    pub role: Role,
    /// The gate, if the host would run it. A hook without consent is never here.
    pub gate: Option<GateHook>,
    /// The files that the registered hooks run, and whether each must be executable for that.
    pub programs: Vec<(PathBuf, bool)>,
    /// The hooks that record when they fire, and the host's name for each.
    pub heartbeats: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GateHook {
    pub argv: Vec<String>,
    pub script: PathBuf,
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Pass,
    Block,
    /// Not an answer. The host runs the tool.
    Noise,
}

/// What `doctor --live` has a host act out.
pub struct Rehearsal<'a> {
    /// An empty directory that is thrown away afterwards.
    pub directory: &'a Path,
    /// The shell command that the scripted model asks for.
    pub command: &'a str,
    /// The value of `REHEARSAL_MARKER` that the hooks will honour.
    pub ticket: &'a str,
    /// Parks a report for a conversation.
    pub park: &'a dyn Fn(&Store, &str),
}
