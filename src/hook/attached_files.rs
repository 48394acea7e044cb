//! Files that a host sends along with a prompt, past every hook: its instructions, its skills,
//! and those that are named after an `@`.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::invocation::Invocation;
use super::leaks;
use crate::host::ToolCall;
use crate::i18n::t;
use crate::journal::Outcome;
use crate::sys::fs;
use crate::text;

const MOST_FILES: usize = 200;
/// No host sends more of one file.
const MOST_READ: u64 = 1 << 20;

impl Invocation<'_> {
    /// Why a prompt must not be sent for what would go with it.
    pub fn objection_to_files(&self, prompt: &str) -> Option<String> {
        let directory = Path::new(&self.caller.cwd);
        if !self.policy.guards.prompts || !directory.is_absolute() {
            return None;
        }
        let mut files = self.files_named(self.host.spec().instruction_files, "");
        let called = prompt
            .split_whitespace()
            .filter_map(|word| word.strip_prefix(['/', '$']));
        files.extend(
            called
                .take(MOST_FILES)
                .flat_map(|name| self.skill_files(name)),
        );
        self.objection_to_any(files, &self.mentioned_in(prompt, directory))
    }

    /// Why the agent must not load a skill.
    pub fn objection_to_skill(&self, call: &ToolCall) -> Option<String> {
        let is_guarded = self.policy.guards.tool_output && call.tool.eq_ignore_ascii_case("skill");
        let name = call.input["skill"].as_str().filter(|_| is_guarded)?;
        self.objection_to_any(self.skill_files(name.trim_start_matches('/')), &[])
    }

    fn skill_files(&self, name: &str) -> Vec<PathBuf> {
        let is_name = !name.is_empty() && !name.contains('/');
        let patterns = if is_name {
            self.host.spec().skill_files
        } else {
            &[]
        };
        self.files_named(patterns, name)
    }

    fn objection_to_any(&self, mut files: Vec<PathBuf>, mentioned: &[PathBuf]) -> Option<String> {
        files.extend_from_slice(mentioned);
        let mut seen = BTreeSet::new();
        while let Some(path) = files.pop().filter(|_| seen.len() < MOST_FILES) {
            let Some(text) = start_of(&path).filter(|_| seen.insert(fs::real_path(&path))) else {
                continue;
            };
            let detector = self.detector().following(&self.policy.guards);
            let hits = detector.find(&text);
            let is_mentioned = mentioned.contains(&path);
            if let Some(first) = hits.first() {
                self.log_guard(
                    Outcome::PromptStopped,
                    "",
                    &hits.iter().map(|hit| hit.kind).collect(),
                );
                return Some(t!(
                    if is_mentioned {
                        "mention-stopped"
                    } else {
                        "instructions-stopped"
                    },
                    host = self.host.spec().title,
                    path,
                    line = text::line_at(&text, first.span.start),
                    kinds = leaks::named(&self.keys_in(&detector, &text, &hits)),
                    policy = self.host.store().policy()
                ));
            }
            if !is_mentioned {
                files.extend(self.mentioned_in(&text, path.parent()?));
            }
        }
        None
    }

    /// In the host's own directory, and in the session's and all above. `name` stands for a `*`.
    fn files_named(&self, patterns: &[&str], name: &str) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let own = self.host.root();
        for directory in Path::new(&self.caller.cwd).ancestors().chain([own]) {
            for pattern in patterns {
                let path = directory.join(pattern.replace('*', name));
                match pattern.ends_with('/') {
                    true => files.extend(fs::list_ending(&path, ".md").unwrap_or_default()),
                    false => files.push(path),
                }
            }
        }
        files
    }

    /// As in `@.env`, `@"my notes.md"` and `@src/a.py#L10-20`.
    fn mentioned_in(&self, text: &str, directory: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (at, _) in text
            .match_indices('@')
            .filter(|_| self.host.spec().abilities.attaches_mentions)
        {
            if text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '`') {
                continue;
            }
            let rest = &text[at + 1..];
            let mut names = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split(&['"', '#'][..]),
                None => rest.split(&[' ', '\t', '\n', '\r', '#'][..]),
            };
            let name = names.next().unwrap_or_default();
            // The sentence's own punctuation may follow, or a Korean particle.
            let word = name.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
            let env = &self.host.installation().env;
            let spellings = [name, word]
                .into_iter()
                .flat_map(|it| env.with_home(Path::new(it)));
            paths.extend(spellings.map(|path| directory.join(path)));
        }
        paths
    }
}

/// `None` for what is no readable text file, which a host does not send as text either.
pub fn start_of(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    fs::open(path)
        .ok()??
        .take(MOST_READ)
        .read_to_end(&mut bytes)
        .ok()?;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
