//! One host's directory with our files in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::spec::HostSpec;
use super::wire::tools::Whereabouts;
use crate::error::{AtPath, Error, Result};
use crate::journal::{self, LogEntry, Outcome, Topic, faults};
use crate::sensitive::Detector;
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::{process, user};
use crate::text;

/// Set for the auditor. The gate then lets it only read, and its own stops start no audit.
pub const AUDITOR_MARKER: &str = "IRIS_SETUP_AUDITOR";
/// Set to the live test's ticket. The log then marks entries as probes; no verdict depends on it.
pub const LIVE_TEST_MARKER: &str = "IRIS_SETUP_REHEARSAL";
/// Tells a hook that its installation is for all users, so that it writes to the user's directory.
pub const SHARED_FLAG: &str = "--shared";
const WRITTEN_DIRECTORIES: [&str; 4] = [
    "TMPDIR",
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
];

#[derive(Clone)]
pub struct Installation {
    pub spec: &'static HostSpec,
    pub env: Environment,
    /// The directory that holds `iris/`.
    pub root: PathBuf,
    pub store: Store,
    /// The options that make a pasted `iris-setup` command mean this one, each after a space.
    pub address: String,
    /// This process is one of its hooks, which must not start the host.
    pub is_in_hook: bool,
}

impl Installation {
    /// One that belongs to a single user.
    pub fn new(spec: &'static HostSpec, env: &Environment, root: PathBuf) -> Installation {
        Installation {
            spec,
            env: env.clone(),
            store: Store::new(spec.id, &root),
            root,
            address: format!(" --host {}", spec.id),
            is_in_hook: false,
        }
    }

    /// The one in the directory that the host would use here.
    pub fn personal(spec: &'static HostSpec, env: &Environment) -> Result<Installation> {
        let layout = spec.layout;
        let directory = match env.var(layout.home_variable) {
            Some(value) => layout.directory_at(value),
            None => format!("~/{}", layout.directory),
        };
        let root = env.absolute(Path::new(&directory))?;
        Ok(Installation::new(spec, env, root))
    }

    pub fn of_hook(spec: &'static HostSpec, env: &Environment, root: PathBuf) -> Installation {
        Installation {
            is_in_hook: true,
            ..Installation::new(spec, env, root)
        }
    }

    /// The host's program, writing only to `directory`. Some hosts write even for `--version`.
    pub fn command_apart(&self, program: &Path, directory: &Path) -> Command {
        let mut command = self.env.clean_command(program);
        for name in WRITTEN_DIRECTORIES {
            command.env(name, directory);
        }
        command.env(self.spec.layout.home_variable, directory);
        command
    }

    /// For a host whose tools name no file relative to a directory of the host's.
    pub fn whereabouts(&self) -> Whereabouts<'_> {
        Whereabouts {
            env: &self.env,
            directory: &self.root,
        }
    }

    /// A command for the person to paste.
    pub fn command_line(&self, words: &str) -> String {
        format!("iris-setup {words}{}", self.address)
    }

    /// What follows our binary in a hook's command.
    pub fn hook_arguments<'a>(&self, hook: &'a str) -> Vec<&'a str> {
        let mut arguments = vec!["hook", self.spec.id, hook];
        if self.store.is_for_all_users() {
            arguments.push(SHARED_FLAG);
        }
        arguments
    }

    /// A command that inherits what the auditor needs, and no other key.
    pub fn auditor_command(&self, program: &Path) -> Command {
        let mut command = self.env.clean_command(program);
        command.envs(self.env.picked(self.spec.auditor_variables));
        command
    }

    /// A detector that knows the environment's secrets, but not those of any `.env`.
    pub fn detector(&self) -> Detector {
        Detector::knowing(self.env.variables())
    }

    /// `caller` says whose call it was, if that is known.
    pub fn fault_entry(&self, hook: &str, caller: LogEntry, error: &Error) -> LogEntry {
        let (workspace, session) = (&caller.workspace, &caller.session);
        LogEntry {
            agent: caller.agent,
            hook: text::clip(hook, 200),
            reason: self.detector().excerpt(&error.to_string(), 500),
            probe: caller.probe,
            ..LogEntry::new(Topic::Fault, Outcome::Failed, workspace, session)
        }
    }

    /// The ticket of the `doctor --live` that this process is part of, while that is running.
    pub fn live_test(&self) -> Option<&str> {
        let ticket = self.env.var(LIVE_TEST_MARKER);
        ticket.filter(|ticket| self.store.live_test_ticket(ticket).exists())
    }

    pub fn is_in_live_test(&self) -> bool {
        self.live_test().is_some()
    }

    /// Logs that a hook could not do its job and, outside a live test, leaves word for the doctor.
    pub fn record_fault(&self, hook: &str, caller: LogEntry, error: &Error) {
        let mut entry = self.fault_entry(hook, caller, error);
        if self.is_in_live_test() {
            entry.probe = true;
        } else {
            faults::note(&self.store, &entry.hook, &error.notice.id, &entry.reason);
        }
        journal::append(&self.store, &entry);
    }

    /// From here on, root acts as the user whose home this is.
    pub fn enter(&self) -> Result<()> {
        if !self.store.is_for_all_users() && user::root_must_not_run(&self.root) {
            process::own_binary()?;
            user::become_owner_of(&self.root).at(&self.root)?;
        }
        Ok(())
    }
}
