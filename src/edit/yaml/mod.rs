//! YAML: read with libyaml's grammar, as Hermes reads it, and edited by splicing at the spans of its nodes.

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
    let mut value: Value = serde_yaml::from_str(text).map_err(|error| {
        let second_document = || text.match_indices("\n---").last().map_or(1, |(at, _)| line_at(text, at + 1));
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or(&cause).replace("deserializing from ", "");
        Refusal::Invalid { line: error.location().map_or_else(second_document, |location| location.line()), cause }
    })?;
    pyyaml::check(text)?;
    apply_merge_keys(&mut value);
    Ok(value)
}

fn apply_merge_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(apply_merge_keys),
        Value::Object(fields) => {
            fields.values_mut().for_each(apply_merge_keys);
            let merged = match fields.shift_remove("<<") {
                Some(Value::Array(sources)) => sources,
                source => Vec::from_iter(source),
            };
            for (key, inherited) in merged.iter().filter_map(Value::as_object).flatten() {
                fields.entry(key).or_insert_with(|| inherited.clone());
            }
        }
        _ => {}
    }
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
