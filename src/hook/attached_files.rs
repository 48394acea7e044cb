//! Files that a host sends along with a prompt or a call's result, past every hook: its instructions,
//! its memory, its skills, and those that are named after an `@`.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::filtered_calls::words_of;
use super::invocation::Invocation;
use super::leaks;
use crate::gate::Act;
use crate::host::{ToolCall, UnhookedFiles};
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
        let mut files = self.files_named(self.unhooked().instructions, "");
        files.extend(self.host.memory_files(&self.caller));
        let words = prompt.split_whitespace();
        let called = words.filter_map(|word| word.strip_prefix(['/', '$']));
        let called = called.take(MOST_FILES);
        files.extend(called.flat_map(|name| self.skill_files(name)));
        let mentioned = self.mentioned_in(prompt, directory);
        files.extend(self.nested_files(mentioned.iter().cloned()));
        self.objection_to_any(files, &mentioned)
    }

    /// Why a call must not run for what the host would then send: a skill, a subagent's
    /// instructions, or those of a subdirectory.
    pub fn objection_to_call(&self, call: &ToolCall) -> Option<String> {
        if !self.policy.guards.tool_output {
            return None;
        }
        let acts = call.acts.iter();
        let touched = acts.filter(|act| (self.unhooked().nested_after)(act));
        let directory = Path::new(&self.caller.cwd);
        let paths = touched.flat_map(paths_in).map(|path| directory.join(path));
        let mut files = self.nested_files(paths);
        let argument = |name| call.input[name].as_str();
        if let Some(name) = argument("skill").filter(|_| call.tool.eq_ignore_ascii_case("skill")) {
            files.extend(self.skill_files(name.trim_start_matches('/')));
        }
        if let Some(kind) = argument("subagent_type").or(argument("agent_type")) {
            let all = self.files_named(self.unhooked().subagents, "").into_iter();
            files.extend(all.filter(|path| describes(path, without_plugin(kind))));
        }
        self.objection_to_any(files, &[])
    }

    fn unhooked(&self) -> &'static UnhookedFiles {
        &self.host.spec().unhooked_files
    }

    fn skill_files(&self, name: &str) -> Vec<PathBuf> {
        if name.is_empty() || name.contains(['/', '*']) {
            return Vec::new();
        }
        // A colon follows the name of a plugin, or of a directory of commands.
        let names = BTreeSet::from([without_plugin(name).to_owned(), name.replace(':', "/")]);
        let files = |name: &String| self.files_named(self.unhooked().skills, name);
        names.iter().flat_map(files).collect()
    }

    /// The instructions and skills of each directory between the project and one of these paths.
    fn nested_files(&self, paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let (cwd, project) = (Path::new(&self.caller.cwd), &self.caller.workspace.0);
        let is_project = Path::new(project).is_absolute() && cwd.starts_with(project);
        let top = if is_project { Path::new(project) } else { cwd };
        let mut directories = BTreeSet::new();
        for mut path in paths.take(MOST_FILES) {
            if path.iter().any(|step| step == "..") {
                path = fs::real_path(&path);
            }
            let is_below = |it: &&Path| it.starts_with(top) && *it != top;
            directories.extend(path.ancestors().take_while(is_below).map(Path::to_owned));
        }
        let mut files = Vec::new();
        for directory in directories.iter().filter(|it| it.is_dir()) {
            let patterns = self.unhooked().instructions.iter();
            let patterns = patterns.chain(self.unhooked().skills);
            for pattern in patterns.filter(|it| !it.starts_with('/')) {
                expand(directory, &pattern.replace("NAME", "*"), &mut files);
            }
        }
        files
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

    /// In the host's own directory, and in the session's and all above.
    fn files_named(&self, patterns: &[&str], name: &str) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for pattern in patterns {
            let pattern = pattern.replace("NAME", name);
            let above = Path::new(&self.caller.cwd).ancestors();
            let above = above.filter(|_| !pattern.starts_with('/'));
            for directory in above.chain([self.host.root()]) {
                expand(directory, pattern.trim_start_matches('/'), &mut files);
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

/// Adds the paths that a pattern of [`UnhookedFiles`] stands for.
fn expand(directory: &Path, pattern: &str, files: &mut Vec<PathBuf>) {
    let listed = |path: &Path| fs::list(path).unwrap_or_default();
    if let Some((before, after)) = pattern.split_once('*') {
        for entry in listed(&directory.join(before)) {
            match after.strip_prefix('/') {
                Some(rest) => expand(&entry, rest, files),
                None => files.push(entry),
            }
        }
    } else if pattern.ends_with('/') {
        let mut pending = listed(&directory.join(pattern));
        // Links may lead in a circle.
        for _ in 0..MOST_FILES {
            match pending.pop() {
                Some(path) if path.extension().is_some_and(|it| it == "md") => files.push(path),
                Some(path) => pending.extend(listed(&path)),
                None => break,
            }
        }
    } else {
        files.push(directory.join(pattern));
    }
}

/// Of a command, the words that may lead into a subdirectory. `.` is where it runs.
fn paths_in(act: &Act) -> Vec<&str> {
    match act {
        Act::Read { path } | Act::Write { path, .. } => vec![path],
        Act::Shell { command, .. } => {
            let words = Vec::from_iter(words_of(command));
            let entered = words.windows(2).filter(|pair| pair[0] == "cd");
            let paths = words.iter().copied().filter(|word| word.contains('/'));
            let paths = paths.chain(entered.map(|pair| pair[1]));
            paths.chain(["."]).collect()
        }
        _ => Vec::new(),
    }
}

fn without_plugin(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// Whether a file has the instructions for that kind of subagent.
fn describes(path: &Path, kind: &str) -> bool {
    let text = start_of(path).unwrap_or_default();
    let name = text.lines().find_map(|line| line.strip_prefix("name:"));
    name.is_some_and(|name| name.trim().trim_matches(['"', '\'']) == kind)
        || fs::name_of(path).split('.').next() == Some(kind)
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
