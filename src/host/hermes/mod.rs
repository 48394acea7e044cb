//! Hermes Agent.

mod auditor;
mod checks;
mod consent;
mod daily;
mod entries;
mod inventory;
mod layout;
mod profile;
mod program;
mod rehearsal;
mod tools;
mod wanted;
mod wire;

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{
    Abilities, Caller, HookEvent, Host, Inventory, Rehearsal, Reply, Request, Response, Survey, Verdict, Wanted,
};
use crate::edit::dotenv;
use crate::error::Result;
use crate::policy::{HostKind, Policy};
use crate::receipt::Receipt;
use crate::sensitive::Detector;
use crate::store::Store;
use crate::sys::{env, process};
use crate::text;
pub use checks::CHECKS;
pub use layout::LAYOUT;

#[derive(Clone)]
pub struct Hermes {
    root: PathBuf,
    store: Store,
    /// The profile that `HERMES_HOME` or `--hermes-home` points into.
    pointed_at: Option<String>,
}

impl Hermes {
    fn has_our_hooks(&self, name: &str) -> bool {
        self.profile(name).config().is_ok_and(|config| entries::all(&config).iter().any(entries::Entry::is_ours))
    }
}

impl Host for Hermes {
    fn kind(&self) -> HostKind {
        HostKind::Hermes
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            asks: false,
            rewrites_input: false,
            context_has_system_authority: false,
            audits_with_model: true,
            tools: tools::TOOLS,
            output_limit: 60_000,
        }
    }

    fn root(&self) -> &Path {
        &self.root
    }

    fn store(&self) -> &Store {
        &self.store
    }

    fn flags(&self) -> String {
        let usual = Hermes::locate(None).is_ok_and(|usual| usual.root == self.root);
        if usual { String::new() } else { format!(" --hermes-home {}", text::shell_path(&self.root)) }
    }

    fn sites_with_hooks(&self, policy: &Policy) -> Vec<String> {
        self.profile_names()
            .into_iter()
            .filter(|name| *name != policy.setup.auditor && self.has_our_hooks(name))
            .collect()
    }

    fn is_gone(&self, site: &str) -> bool {
        !self.profile(site).directory.exists()
    }

    fn wanted(&self, request: &Request) -> Result<Wanted> {
        wanted::of(self, request)
    }

    fn is_gate(&self, hook: &str) -> bool {
        hook == "gate"
    }

    fn decode(&self, hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent)> {
        wire::decode(self, hook, payload)
    }

    fn encode(&self, hook: &str, reply: &Reply) -> Response {
        wire::encode(hook, reply)
    }

    fn heartbeat_name<'a>(&self, site: &'a str) -> &'a str {
        site
    }

    fn detector(&self, site: &str) -> Detector {
        let file = self.profile(site).dotenv();
        Detector::knowing(
            dotenv::entries(&file).map(|(name, value)| (name.to_owned(), value.to_owned())).chain(env::all()),
        )
    }

    fn own_hook(&self, hook: &str) -> Command {
        let mut command = process::clean_command(self.store.binary());
        command.args(["hook", "hermes", hook]);
        command
    }

    fn ask_auditor(&self, policy: &Policy, prompt: &str, _: &str) -> std::result::Result<String, String> {
        auditor::ask(self, policy, prompt)
    }

    fn inventory(&self, site: &str) -> Inventory {
        inventory::of(&self.profile(site))
    }

    fn current_site(&self) -> String {
        self.active_profile()
    }

    fn survey(&self, sites: &[String], policy: &Policy, receipt: &Receipt) -> Survey {
        checks::survey(self, sites, policy, receipt)
    }

    fn probe_payload(&self, command: &str) -> String {
        wire::probe(command)
    }

    fn verdict(&self, stdout: &str, _: Option<i32>) -> Verdict {
        wire::verdict(stdout)
    }

    fn rehearse(&self, site: &str, rehearsal: &Rehearsal) -> std::result::Result<Vec<String>, String> {
        rehearsal::run(self, site, rehearsal)
    }
}
