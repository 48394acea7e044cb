//! YAML: read with libyaml's grammar, as Hermes reads it, and edited by splicing at the spans of its nodes.

mod load;
mod pyyaml;
mod render;
mod splice;
mod tree;

use serde_json::Value;

use super::Refusal;
use crate::text::line_at;
pub(super) use splice::splice;
use tree::{Kind, Node};

pub fn read(text: &str) -> Result<Value, Refusal> {
    let value = load::load(text)?;
    pyyaml::check(text)?;
    Ok(value)
}

pub fn line(text: &str, path: &[&str]) -> Option<usize> {
    let root = tree::parse(text)??;
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(&root, |node, key| Some(&node.children[node.position(key)?].value))?;
    Some(line_at(text, parent.children[parent.position(last)?].start()))
}

pub fn repeated_key(text: &str, key: &str) -> Option<(String, usize)> {
    let root: Node = tree::parse(text)??;
    let mut written = root.children.iter().filter(|child| child.name() == Some(key));
    let inner = &written.next()?.value;
    let mut seen = std::collections::HashSet::new();
    let in_inner = || inner.children.iter().find(|child| inner.kind == Kind::Mapping && !seen.insert(child.name()));
    let repeated = written.next().or_else(in_inner)?;
    Some((repeated.name()?.to_owned(), line_at(text, repeated.start())))
}
