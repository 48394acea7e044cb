//! What a push would send, as git tells it.

use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::gate::Outgoing;
use crate::sys::env::Environment;
use crate::sys::git::{Git, Repository, Untracked};

const TIME: Duration = Duration::from_secs(3);
const MOST_COMMITS: usize = 1_000;
const MOST_BYTES: u64 = 16 << 20;
const DEFAULT_BRANCHES: [&str; 3] = ["HEAD", "main", "master"];
/// They are merged into the default branch time and again, and still needed.
const LONG_LIVED: [&str; 6] = ["main", "master", "develop", "dev", "staging", "production"];

/// `None` outside a repository.
fn ask<T>(
    env: &Environment,
    directory: &str,
    question: impl FnOnce(&Git) -> io::Result<T>,
) -> Option<io::Result<T>> {
    let repository = Repository::around(Path::new(directory))?;
    Some(
        repository
            .open(env, Instant::now() + TIME)
            .and_then(|git| question(&git)),
    )
}

/// A name that git could take for an option or a range is not passed on.
fn is_plain(name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "/._-~^@+#".contains(c);
    !name.starts_with(['-', '^']) && !name.is_empty() && name.chars().all(is_in_name)
}

pub fn outgoing(env: &Environment, directory: &str, revisions: &[&str]) -> Outgoing {
    let is_group = |name: &str| matches!(name, "--branches" | "--tags");
    let revisions = revisions
        .iter()
        .copied()
        .filter(|it| is_plain(it) || is_group(it));
    let revisions = Vec::from_iter(revisions.chain(["--not", "--remotes", "--"])).join(" ");
    let range = format!("--ignore-missing -n {} {revisions}", MOST_COMMITS + 1);
    let read = ask(env, directory, |git| {
        let count = git.lines(&format!("rev-list {range}"), b"")?.len();
        let mut patch = Vec::new();
        if count > 0 {
            let log = "-c core.quotePath=false log --format= -p -U0 --no-renames --diff-filter=AM";
            git.run(&format!("{log} {range}"), b"")?
                .take(MOST_BYTES)
                .read_to_end(&mut patch)?;
        }
        Ok(Outgoing {
            is_cut: count > MOST_COMMITS || patch.len() as u64 == MOST_BYTES,
            files: added_in(&String::from_utf8_lossy(&patch), &git.repository.work_tree),
        })
    });
    // Where git fails for another reason than time, so will the push.
    read.unwrap_or(Ok(Outgoing::default()))
        .unwrap_or_else(|error| Outgoing {
            is_cut: error.kind() == io::ErrorKind::TimedOut,
            ..Outgoing::default()
        })
}

fn added_in(patch: &str, work_tree: &Path) -> Vec<(String, Option<String>)> {
    let mut files: Vec<(String, Option<String>)> = Vec::new();
    let mut is_in_hunk = false;
    for line in patch.lines() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // `a/NAME b/NAME`, each perhaps in quotes.
            let second = names
                .get(names.len() / 2 + 1..)
                .unwrap_or_default()
                .trim_matches('"');
            let path = work_tree.join(second.strip_prefix("b/").unwrap_or(second));
            files.push((path.to_string_lossy().into_owned(), None));
            is_in_hunk = false;
        } else if let Some((_, added)) = files.last_mut() {
            is_in_hunk |= line.starts_with("@@");
            if let Some(line) = line.strip_prefix('+').filter(|_| is_in_hunk) {
                added.get_or_insert_default().extend([line, "\n"]);
            } else if !line.starts_with("Binary files") && is_in_hunk {
                added.get_or_insert_default();
            }
        }
    }
    files
}

pub fn uncommitted(env: &Environment, directory: &str, which: Option<Untracked>) -> Vec<String> {
    let paths = ask(env, directory, |git| match which {
        Some(untracked) => git.uncommitted(untracked),
        // Before the first commit, all of the index is new.
        None => git
            .paths("diff-index -z --cached --name-only HEAD")
            .or_else(|_| git.paths("ls-files -z")),
    });
    let paths = paths.into_iter().flatten().flatten();
    paths
        .map(|path| path.to_string_lossy().into_owned())
        .collect()
}

pub fn is_merged(env: &Environment, directory: &str, remote: &str, branch: &str) -> bool {
    let branch = branch.strip_prefix("refs/heads/").unwrap_or(branch);
    if !is_plain(remote)
        || !is_plain(branch)
        || LONG_LIVED.contains(&branch)
        || branch.starts_with("release")
    {
        return false;
    }
    let is_in = |git: &Git, default: &str| {
        let [one, other] = [branch, default].map(|name| format!("refs/remotes/{remote}/{name}"));
        git.run(&format!("merge-base --is-ancestor {one} {other}"), b"")
            .is_ok()
    };
    let answer = ask(env, directory, |git| {
        Ok(DEFAULT_BRANCHES.iter().any(|it| is_in(git, it)))
    });
    matches!(answer, Some(Ok(true)))
}
