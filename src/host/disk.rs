//! The disk, as far as the gate may ask about it. What we cannot see, the agent cannot reach
//! either, since it runs as the same user.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::commits;
use crate::gate::{Contents, Disk, Node, Outgoing, PathTest};
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::sys::git::Untracked;
use crate::undo::is_cache_name;

/// The names in a directory, and all below it, that are looked at before it is sent.
const MOST_SEARCHED: usize = 20_000;

pub struct RealDisk(pub Environment);

impl Disk for RealDisk {
    fn node(&self, path: &str) -> Node {
        match std::fs::read_link(path) {
            Ok(text) => Node::Link(text.to_string_lossy().into_owned()),
            Err(error) if error.kind() == ErrorKind::InvalidInput => Node::Plain,
            Err(_) => Node::Unseen,
        }
    }

    fn contents(&self, path: &str, limit: usize) -> Contents {
        let file = match fs::open(Path::new(path)) {
            Ok(Some(file)) => file,
            Ok(None) => return Contents::Missing,
            Err(_) => return Contents::Unreadable,
        };
        let mut bytes = Vec::new();
        // As for a shell, a file is binary if its first line has a null byte.
        let is_binary = |start: &[u8]| start.iter().find(|it| b"\n\0".contains(it)) == Some(&0);
        if (&file).take(128).read_to_end(&mut bytes).is_ok() && is_binary(&bytes) {
            return Contents::Binary;
        }
        match file.take(limit as u64).read_to_end(&mut bytes) {
            Ok(_) if bytes.len() > limit => Contents::TooLarge,
            Ok(_) => Contents::Text(String::from_utf8_lossy(&bytes).into_owned()),
            Err(_) => Contents::Unreadable,
        }
    }

    /// The shallowest first, where a project keeps its env files.
    fn search(
        &self,
        directory: &str,
        is_wanted: PathTest,
        is_left_out: PathTest,
    ) -> Result<Vec<String>, Vec<String>> {
        let (mut ahead, mut found) = (VecDeque::from([directory.to_owned()]), Vec::new());
        let mut room = MOST_SEARCHED;
        while let Some(directory) = ahead.pop_front() {
            for item in std::fs::read_dir(directory).into_iter().flatten().flatten() {
                if room == 0 {
                    return Err(found);
                }
                room -= 1;
                let path = item.path().to_string_lossy().into_owned();
                let name = fs::name_of(Path::new(&path));
                if item.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let is_entered = name != ".git" && !is_cache_name(name) && !is_left_out(&path);
                    ahead.extend(is_entered.then_some(path));
                } else if is_wanted(&path) && !is_left_out(&path) {
                    found.push(path);
                }
            }
        }
        Ok(found)
    }

    fn is_newer(&self, path: &str, than: &str) -> bool {
        let made = std::fs::metadata(path).and_then(|it| it.created());
        let then = std::fs::metadata(than).and_then(|it| it.modified());
        made.is_ok_and(|made| then.is_ok_and(|then| made > then))
    }

    fn outgoing(&self, directory: &str, revisions: &[&str]) -> Outgoing {
        commits::outgoing(&self.0, directory, revisions)
    }

    fn uncommitted(&self, directory: &str, which: Option<Untracked>) -> Vec<String> {
        commits::uncommitted(&self.0, directory, which)
    }

    fn is_merged(&self, directory: &str, remote: &str, branch: &str) -> bool {
        commits::is_merged(&self.0, directory, remote, branch)
    }

    fn names_in(&self, directory: &str) -> Vec<String> {
        let paths = fs::list(Path::new(directory)).unwrap_or_default();
        paths.iter().map(|path| fs::name_of(path).into()).collect()
    }
}
