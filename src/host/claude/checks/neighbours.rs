//! Other hooks beside ours: a second copy of us, hooks that rewrite the same output, and matchers
//! that match nothing.

use super::session::Session;
use crate::edit::Document;
use crate::finding::{Check, Finding, Repair};
use crate::host::claude::entries::{self, Settings};
use crate::host::claude::scope::ScopeSite;
use crate::host::claude::spec::TOOL_DONE;
use crate::host::options::Export;
use crate::host::registrar::{Registrar, Registration};
use crate::host::survey::MATCHER;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::sys::fs;

pub const TWICE: Check = Check::new("installed-twice", Repair::Manual);
pub const REWRITERS: Check = Check::new("rewriters", Repair::Manual);

pub fn check(session: &Session, policy: &Policy) -> Vec<Finding> {
    let we_rewrite = policy.guards.tool_output || policy.guards.untrusted;
    let is_plugin = matches!(session.site, ScopeSite::Exported(Export::Plugin));
    let mut findings = Vec::new();
    for (layer, settings) in &session.loaded {
        let path = layer.path.display();
        let entries = Settings.entries(settings, &session.claude.installation.env);
        // The same command in two scopes runs once; a managed copy and a personal one differ.
        let has_managed_copy = layer.is_managed && entries.iter().any(Registration::is_ours);
        if (has_managed_copy && !session.is_for_managed_hooks())
            || (enables_our_plugin(settings) && !is_plugin)
        {
            findings.push(TWICE.warn(notice!("installed-twice", path = path)));
        }
        for entry in entries
            .iter()
            .filter(|entry| !entry.is_ours() && entry.event.contains("ToolUse"))
        {
            let place = format!("{path}:{}", settings.line(&entry.keys()));
            if we_rewrite && entry.event == TOOL_DONE.event && rewrites_output(session, entry) {
                findings.push(REWRITERS.warn(notice!("rewriter", place = place)));
            } else if matches_nothing(entry) {
                let notice = notice!("matcher-dead", matcher = entry.matcher, place = place);
                findings.push(MATCHER.warn(notice).manual());
            }
        }
    }
    findings
}

fn enables_our_plugin(settings: &Document) -> bool {
    let mut plugins = settings
        .get(&["enabledPlugins"])
        .as_object()
        .into_iter()
        .flatten();
    plugins.any(|(name, enabled)| name.split('@').next() == Some("iris-setup") && *enabled == true)
}

/// Judged by reading the command and those of its words that are scripts. They are not run.
fn rewrites_output(session: &Session, entry: &Registration) -> bool {
    let script = |word: String| {
        let word = word
            .replace("${CLAUDE_PROJECT_DIR}", ".")
            .replace("$CLAUDE_PROJECT_DIR", ".")
            .replace("$HOME", "~");
        let path = session.project.join(
            session
                .claude
                .installation
                .env
                .with_home(word.as_ref())
                .ok()?,
        );
        if path.metadata().ok()?.len() >= 1 << 20 {
            return None;
        }
        fs::read_text(&path).ok()?
    };
    let mut texts = entries::words(&entry.value)
        .into_iter()
        .filter_map(script)
        .chain([entry.value.to_string()]);
    texts.any(|text| text.contains("updatedToolOutput") || text.contains("updatedMCPToolOutput"))
}

/// A broken pattern, a permission rule such as `Bash(git *)`, or an MCP server without `__.*`.
fn matches_nothing(entry: &Registration) -> bool {
    let matcher = entry.matcher.as_str().unwrap_or_default();
    if matches!(matcher, "" | "*") {
        return false;
    }
    if entries::is_plain(matcher) {
        let is_dead = |name: &str| match name.strip_prefix("mcp__") {
            Some(rest) => !rest.contains("__"),
            None => name.starts_with(char::is_lowercase),
        };
        return matcher.split(['|', ',']).map(str::trim).all(is_dead);
    }
    let is_permission_rule = matcher.starts_with("Bash(")
        && matcher.ends_with(')')
        && !Settings.fires_for(entry, "Bash");
    is_permission_rule || (regex_lite::Regex::new(matcher).is_err() && !matcher.contains("(?"))
}
