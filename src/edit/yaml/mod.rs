//! YAML: read with libyaml's grammar, as Hermes reads it, and edited by splicing at the spans of
//! its nodes.

mod load;
mod pyyaml;
mod render;
mod splice;
mod tree;

use std::collections::HashSet;

use serde_json::Value;

use super::refusal::Refusal;
use crate::text::line_at;
pub use splice::splice;
use tree::NodeKind;

pub fn read(text: &str) -> Result<Value, Refusal> {
    let value = load::load(text)?;
    pyyaml::check(text)?;
    Ok(value)
}

pub fn line(text: &str, path: &[&str]) -> Option<usize> {
    let root = tree::parse(text)??;
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(&root, |node, key| {
        Some(&node.children[node.position(key)?].value)
    })?;
    let child = &parent.children[parent.position(last)?];
    Some(line_at(text, child.start()))
}

pub fn repeated_key(text: &str, key: &str) -> Option<(String, usize)> {
    let root = tree::parse(text)??;
    let mut written = root.children.iter().filter(|it| it.name() == Some(key));
    let inner = &written.next()?.value;
    let mut seen = HashSet::new();
    let mut repeated_inside = inner.children.iter().filter(|it| !seen.insert(it.name()));
    let repeated = match written.next() {
        None if inner.kind == NodeKind::Mapping => repeated_inside.next()?,
        second => second?,
    };
    Some((repeated.name()?.to_owned(), line_at(text, repeated.start())))
}

/// A key that is written twice in one mapping, at any depth, and the line of the second.
pub fn any_repeated_key(text: &str) -> Option<(String, usize)> {
    let root = tree::parse(text)??;
    let mut unvisited = vec![&root];
    while let Some(node) = unvisited.pop() {
        let mut seen = HashSet::new();
        for child in &node.children {
            if let Some(name) = child.name()
                && !seen.insert(name)
            {
                return Some((name.to_owned(), line_at(text, child.start())));
            }
            unvisited.push(&child.value);
        }
    }
    None
}
