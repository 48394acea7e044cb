//! Other hooks beside ours: a second copy of us, and hooks that rewrite the same output.

use super::session::Session;
use crate::edit::Document;
use crate::finding::{Check, Finding, Repair};
use crate::host::choosing::options::Export;
use crate::host::claude::entries;
use crate::host::claude::scope::ScopeSite;
use crate::host::claude::spec::TOOL_DONE;
use crate::host::config::layers::Owner;
use crate::host::config::registrar::Registration;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::sys::fs;
use crate::text;

pub const TWICE: Check = Check::new("installed-twice", Repair::Manual);
pub const REWRITERS: Check = Check::new("rewriters", Repair::Manual);

pub fn check(session: &Session, policy: &Policy) -> Vec<Finding> {
    let we_rewrite = policy.guards.tool_output || policy.guards.untrusted;
    let is_plugin = matches!(session.site, ScopeSite::Exported(Export::Plugin));
    let mut findings = Vec::new();
    for layer in &session.loaded {
        let path = layer.path.display();
        let entries = session.entries_in(layer);
        // The same command in two scopes runs once; a managed copy and a personal one differ.
        let has_managed_copy =
            layer.owner == Owner::Administrator && entries.iter().any(Registration::is_ours);
        if has_managed_copy && !session.is_for_managed_hooks() {
            let command = leaving(session);
            findings.push(TWICE.warn(notice!("runs-twice", path, command)));
        }
        if enables_our_plugin(&layer.settings) && !is_plugin {
            let command = "claude plugin disable iris-setup";
            findings.push(TWICE.warn(notice!("runs-twice", path, command)));
        }
        for entry in entries.iter().filter(|entry| !entry.is_ours()) {
            if we_rewrite && entry.event == TOOL_DONE.event && rewrites_output(session, entry) {
                let place = layer.place_of(entry);
                findings.push(REWRITERS.warn(notice!("rewriter", place)));
            }
        }
    }
    findings
}

/// The command that takes the hooks out of this one site, and no other project's settings.
fn leaving(session: &Session) -> String {
    let installation = &session.claude.installation;
    if matches!(session.site, ScopeSite::Exported(_)) {
        return installation.command_line("uninstall");
    }
    let command = installation.command_line(&format!("uninstall --scope {}", session.site.scope()));
    match session.site.project() {
        Some(project) => format!("cd {} && {command}", text::shell_path(project)),
        None => command,
    }
}

fn enables_our_plugin(settings: &Document) -> bool {
    let listed = settings.get(&["enabledPlugins"]).as_object();
    let mut plugins = listed.into_iter().flatten();
    plugins.any(|(name, enabled)| name.split('@').next() == Some("iris-setup") && *enabled == true)
}

/// Judged by reading the command and those of its words that are scripts. They are not run.
fn rewrites_output(session: &Session, entry: &Registration) -> bool {
    let script = |word: String| {
        let env = &session.claude.installation.env;
        let path = session.project.join(entries::script_path(&word, env));
        if path.metadata().ok()?.len() >= 1 << 20 {
            return None;
        }
        fs::read_text(&path).ok()?
    };
    let scripts = entries::words(&entry.value).into_iter().filter_map(script);
    let mut texts = scripts.chain([entry.value.to_string()]);
    texts.any(|text| text.contains("updatedToolOutput") || text.contains("updatedMCPToolOutput"))
}
