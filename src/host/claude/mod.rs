//! Claude Code and its Agent SDK.

mod auditor;
mod checks;
mod entries;
mod inventory;
mod layout;
mod rehearsal;
mod scope;
mod tools;
mod validate;
mod wanted;
mod wire;

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{
    Abilities, Caller, HookEvent, Host, Inventory, Rehearsal, Reply, Request, Response, Survey, Verdict, Wanted,
};
use crate::error::Result;
use crate::policy::{HostKind, Policy};
use crate::receipt::Receipt;
use crate::sensitive::Detector;
use crate::store::Store;
use crate::sys::{env, process};
use crate::text;
pub use checks::CHECKS;
pub use layout::LAYOUT;
pub use scope::Export;
use scope::Placement;

pub struct Claude {
    root: PathBuf,
    store: Store,
    placement: Placement,
    /// The user's own Claude Code directory.
    config_directory: PathBuf,
    project: PathBuf,
}

impl Host for Claude {
    fn kind(&self) -> HostKind {
        HostKind::Claude
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            asks: true,
            rewrites_input: true,
            context_has_system_authority: true,
            audits_with_model: false,
            tools: tools::TOOLS,
            output_limit: 25_000,
        }
    }

    fn root(&self) -> &Path {
        &self.root
    }

    fn store(&self) -> &Store {
        &self.store
    }

    fn flags(&self) -> String {
        match &self.placement {
            Placement::Managed { staged_in: Some(directory) } => {
                format!(" --host claude --scope managed --destdir {}", text::shell_path(directory))
            }
            Placement::Managed { .. } => " --host claude --scope managed".to_owned(),
            _ => " --host claude".to_owned(),
        }
    }

    fn sites_with_hooks(&self, _: &Policy) -> Vec<String> {
        let has_hooks = |site: &String| {
            self.settings(site).is_ok_and(|settings| entries::all(&settings).iter().any(entries::Entry::is_ours))
        };
        self.own_sites().into_iter().filter(has_hooks).collect()
    }

    fn wanted(&self, request: &Request) -> Result<Wanted> {
        wanted::of(self, request)
    }

    fn is_gate(&self, hook: &str) -> bool {
        entries::GATES.contains(&hook)
    }

    fn decode(&self, hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent)> {
        wire::decode(hook, payload)
    }

    fn encode(&self, hook: &str, reply: &Reply) -> Response {
        wire::encode(hook, reply)
    }

    /// A hook cannot tell which scope registered it.
    fn heartbeat_name<'a>(&self, _: &'a str) -> &'a str {
        "claude"
    }

    fn detector(&self, project: &str) -> Detector {
        let path = Some(Path::new(project).join(".env")).filter(|path| path.is_absolute() && path.is_file());
        let file = path.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
        Detector::knowing(
            crate::edit::dotenv::entries(&file)
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .chain(env::all()),
        )
    }

    fn own_hook(&self, hook: &str) -> Command {
        let mut command = process::clean_command(self.store.binary());
        command.args(self.hook_arguments(hook)).envs(auditor::provider_variables());
        command
    }

    fn ask_auditor(&self, policy: &Policy, prompt: &str, directory: &str) -> std::result::Result<String, String> {
        auditor::ask(self, policy, prompt, directory)
    }

    fn inventory(&self, project: &str) -> Inventory {
        inventory::of(self, Path::new(project))
    }

    fn current_site(&self) -> String {
        self.project.display().to_string()
    }

    fn survey(&self, sites: &[String], policy: &Policy, receipt: &Receipt) -> Survey {
        checks::survey(self, sites, policy, receipt)
    }

    fn probe_payload(&self, command: &str) -> String {
        wire::probe(command)
    }

    fn verdict(&self, stdout: &str, exit: Option<i32>) -> Verdict {
        wire::verdict(stdout, exit)
    }

    fn rehearse(&self, site: &str, rehearsal: &Rehearsal) -> std::result::Result<Vec<String>, String> {
        rehearsal::run(self, site, rehearsal)
    }
}
