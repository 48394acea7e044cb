//! The disk, as far as the gate may ask about it. What we cannot see, the agent cannot reach
//! either, since it runs as the same user.

use std::io::ErrorKind;
use std::path::Path;

use crate::gate::{Disk, Node};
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

    fn names_in(&self, directory: &str) -> Vec<String> {
        let paths = fs::list(Path::new(directory)).unwrap_or_default();
        paths.iter().map(|path| fs::name_of(path).into()).collect()
    }
}
