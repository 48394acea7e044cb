//! The disk, as far as the gate may ask about it. What we cannot see, the agent cannot reach
//! either, since it runs as the same user.

use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::gate::{Contents, Disk, Node};
use crate::sys::fs;

pub struct RealDisk;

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

    fn names_in(&self, directory: &str) -> Vec<String> {
        let paths = fs::list(Path::new(directory)).unwrap_or_default();
        paths.iter().map(|path| fs::name_of(path).into()).collect()
    }
}
