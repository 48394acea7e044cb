//! Where each node of a YAML document is written.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

#[derive(Debug, PartialEq)]
pub enum NodeKind {
    Mapping,
    Sequence,
    Scalar(String),
    /// `null`, `~`, or nothing at all.
    Null,
    Alias,
}

#[derive(Debug)]
pub struct Node {
    pub kind: NodeKind,
    /// Written in brackets.
    pub flow: bool,
    pub span: Range<usize>,
    pub children: Vec<Child>,
}

#[derive(Debug)]
pub struct Child {
    pub key: Option<Node>,
    pub value: Node,
}

impl Node {
    /// Which child a key or an index names. Of two equal keys, the last counts.
    pub fn position(&self, key: &str) -> Option<usize> {
        if self.kind == NodeKind::Sequence {
            return key.parse().ok().filter(|at| *at < self.children.len());
        }
        self.children.iter().rposition(|it| it.name() == Some(key))
    }
}

impl Child {
    pub fn name(&self) -> Option<&str> {
        match &self.key.as_ref()?.kind {
            NodeKind::Scalar(name) => Some(name),
            _ => None,
        }
    }

    pub fn start(&self) -> usize {
        self.key.as_ref().unwrap_or(&self.value).span.start
    }

    pub fn end(&self) -> usize {
        match &self.key {
            Some(key) if self.value.span.is_empty() => key.span.end,
            _ => self.value.span.end,
        }
    }
}

/// `None` if the text does not parse; `Some(None)` if it holds no node.
pub fn parse(text: &str) -> Option<Option<Node>> {
    // Each open collection, with the key that is waiting for its value.
    let mut open: Vec<(Node, Option<Node>)> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        let span = span.byte_range()?;
        let node = |kind, flow| Node {
            kind,
            flow,
            span: span.clone(),
            children: Vec::new(),
        };
        let finished = match event {
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let kind = if matches!(event, Event::MappingStart { .. }) {
                    NodeKind::Mapping
                } else {
                    NodeKind::Sequence
                };
                open.push((node(kind, style == StructureStyle::Flow), None));
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let (mut collection, _) = open.pop()?;
                let bracket = text
                    .get(span.start..)
                    .is_some_and(|rest| rest.starts_with([']', '}']));
                collection.span.end = if collection.flow && bracket {
                    span.start + 1
                } else {
                    collection.children.last()?.end()
                };
                collection
            }
            Event::Scalar {
                value,
                style: ScalarStyle::Plain { .. },
                ..
            } if matches!(&*value, "" | "~" | "null" | "Null" | "NULL") => {
                let written = text.get(span.clone()) == Some(&value);
                let end = if written { span.end } else { span.start };
                Node {
                    span: span.start..end,
                    ..node(NodeKind::Null, false)
                }
            }
            Event::Scalar { value, .. } => {
                // A block scalar's span runs on over the blank lines and indentation after it.
                let end = span.start + text.get(span.clone())?.trim_end().len();
                Node {
                    span: span.start..end,
                    ..node(NodeKind::Scalar(value.into_owned()), false)
                }
            }
            Event::Alias { .. } => node(NodeKind::Alias, false),
            _ => continue,
        };
        match open.last_mut() {
            None => return Some(Some(finished)),
            Some((parent, key @ None)) if parent.kind == NodeKind::Mapping => *key = Some(finished),
            Some((parent, key)) => parent.children.push(Child {
                key: key.take(),
                value: finished,
            }),
        }
    }
    Some(None)
}
