//! Other hooks beside ours: a second copy of us, hooks that rewrite the same output, and matchers that match nothing.

use super::{Subject, loaded, project_of};
use crate::finding::{Check, Finding, Repair};
use crate::host::claude::entries::{self, Entry};
use crate::host::survey::MATCHER;
use crate::i18n::notice;
use crate::sys::env;

pub const TWICE: Check = Check::new("installed-twice", Repair::Manual);
pub const REWRITERS: Check = Check::new("rewriters", Repair::Manual);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, mut findings) = (subject.site, Vec::new());
    let rewrites = subject.policy.guards.tool_output || subject.policy.guards.untrusted;
    for (path, managed, settings) in loaded(subject.claude, site) {
        let is_our_plugin = |name: &String| {
            name.split('@').next() == Some("iris-setup") && *settings.get(&["enabledPlugins", name]) == true
        };
        let registered = entries::all(&settings);
        // The same command in two scopes runs once; a managed copy and a personal one differ.
        let other_copy = managed && site != "managed" && registered.iter().any(Entry::is_ours);
        if other_copy || (site != "plugin" && settings.keys(&["enabledPlugins"]).iter().any(is_our_plugin)) {
            findings.push(TWICE.warn(site, notice!("installed-twice", path = path.display())));
        }
        for entry in registered.iter().filter(|entry| !entry.is_ours() && entry.event.contains("ToolUse")) {
            let place = format!("{}:{}", path.display(), entry.line(&settings));
            if rewrites && entry.event == "PostToolUse" && rewrites_output(subject, entry) {
                findings.push(REWRITERS.warn(site, notice!("rewriter", place = place)));
            } else if matches_nothing(entry) {
                findings
                    .push(MATCHER.warn(site, notice!("matcher-dead", matcher = entry.matcher, place = place)).manual());
            }
        }
    }
    findings
}

/// Judged by reading the command and its scripts. They are not run.
fn rewrites_output(subject: &Subject, entry: &Entry) -> bool {
    let project = project_of(subject.claude, subject.site);
    let script = |word: &String| {
        let word = word.replace("${CLAUDE_PROJECT_DIR}", ".").replace("$CLAUDE_PROJECT_DIR", ".").replace("$HOME", "~");
        let path = project.join(env::with_home(word.as_ref()).ok()?);
        std::fs::read_to_string(
            Some(path).filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 20))?,
        )
        .ok()
    };
    entry
        .words()
        .iter()
        .filter_map(script)
        .chain([entry.value.to_string()])
        .any(|text| text.contains("updatedToolOutput") || text.contains("updatedMCPToolOutput"))
}

/// A broken pattern, a permission rule such as `Bash(git *)`, or an MCP server's name without `__.*`.
fn matches_nothing(entry: &Entry) -> bool {
    let Some(matcher) = entry.matcher.as_str().filter(|matcher| !matches!(*matcher, "" | "*")) else { return false };
    if entry.has_plain_matcher() {
        let is_dead = |name: &str| {
            name.strip_prefix("mcp__").map_or(name.starts_with(char::is_lowercase), |rest| !rest.contains("__"))
        };
        return matcher.split(['|', ',']).map(str::trim).all(is_dead);
    }
    let is_permission_rule =
        matcher.strip_prefix("Bash(").is_some_and(|rest| rest.ends_with(')') && !entry.fires_for("Bash"));
    is_permission_rule || (regex_lite::Regex::new(matcher).is_err() && !matcher.contains("(?"))
}
