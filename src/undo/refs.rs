//! A branch or the stash, kept as the file that git would have for it.

use std::path::{Path, PathBuf};

use crate::sys::fs;
use crate::sys::git::Repository;

/// The id of a ref that has no file of its own, because git has packed it with the others.
pub fn packed_id(common: &Path, name: &str) -> Option<String> {
    let packed = fs::read_lossily(&common.join("packed-refs")).ok()?;
    let mut pairs = packed.lines().filter_map(|line| line.split_once(' '));
    pairs
        .find(|(_, known)| *known == name)
        .map(|(id, _)| id.to_owned())
}

/// Whether the ref whose file this would be is among the packed ones.
pub fn is_packed(file: &Path) -> bool {
    file.ancestors().any(|common| {
        let name = file.strip_prefix(common).ok().and_then(Path::to_str);
        name.is_some_and(|name| name.starts_with("refs/") && packed_id(common, name).is_some())
    })
}

/// The ref's own file, and its log. The stash's older entries are in that log alone.
pub fn files_of(repository: &Repository, name: &str) -> [PathBuf; 2] {
    ["", "logs"].map(|directory| repository.common.join(directory).join(name))
}

/// The stash's log with the entries that only `now` has added, and the ref for that. `None` if there
/// are none.
pub fn joined_stashes(old: &str, now: &str) -> Option<(String, String)> {
    let id_in = |line: &str| line.split(' ').nth(1).map(str::to_owned);
    let is_new = |line: &&str| old.lines().all(|known| id_in(known) != id_in(line));
    let newer = Vec::from_iter(now.lines().filter(is_new));
    let top = id_in(newer.last()?)?;
    Some((format!("{old}{}\n", newer.join("\n")), top + "\n"))
}
