//! Changing a YAML document by replacing as few bytes as will do.

use std::ops::Range;

use serde_json::Value;

use super::render::{Style, block_start, column, inline, line_start};
use super::tree::{self, Child, Node, NodeKind};
use crate::edit::operation::{Operation, built};

struct Splicer<'a> {
    text: &'a str,
    style: Style,
}

/// `None` for a layout that cannot be edited. The caller verifies whatever else comes out.
pub fn splice(text: &str, path: &[&str], operation: Operation) -> Option<String> {
    let root = tree::parse(text)?;
    let splicer = Splicer {
        text,
        style: Style::of(text, root.as_ref()),
    };
    match root {
        Some(root) if root.kind != NodeKind::Null => splicer.edit(&root, path, operation),
        root => {
            let emptied =
                root.map_or_else(|| text.to_owned(), |null| splicer.replace(null.span, ""));
            let lines = splicer.style.block(&built(path, operation)?, 0);
            let end = emptied.len().saturating_sub(1);
            Some(splicer.insert_lines(&emptied, end, &lines))
        }
    }
}

/// Just after the line break that follows `offset`.
fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

impl Splicer<'_> {
    fn replace(&self, range: Range<usize>, new: &str) -> String {
        [&self.text[..range.start], new, &self.text[range.end..]].concat()
    }

    /// Adds lines below the one that holds `offset`. A file with no final newline gets none.
    fn insert_lines(&self, text: &str, offset: usize, lines: &[String]) -> String {
        let (before, after) = text.split_at(line_end(text, offset));
        let newline = self.style.newline;
        let lines = lines.join(newline);
        if before.is_empty() || before.ends_with('\n') {
            format!("{before}{lines}{newline}{after}")
        } else {
            format!("{before}{newline}{lines}{after}")
        }
    }

    fn edit(&self, node: &Node, path: &[&str], operation: Operation) -> Option<String> {
        let Some(index) = path.first().and_then(|key| node.position(key)) else {
            return self.add(node, &built(path, operation)?);
        };
        let (child, rest) = (&node.children[index], &path[1..]);
        let is_empty = child.value.children.is_empty() && child.value.kind != NodeKind::Alias;
        match operation {
            Operation::Remove if rest.is_empty() => self.remove(node, index),
            Operation::Set(value) if rest.is_empty() => self.replace_value(node, child, value),
            _ if is_empty => self.replace_value(node, child, &built(rest, operation)?),
            _ => self.edit(&child.value, rest, operation),
        }
    }

    /// Adds the one entry or item of `addition` to the end of a collection.
    fn add(&self, node: &Node, addition: &Value) -> Option<String> {
        if node.flow {
            let bracketed = inline(addition, true);
            let inner = &bracketed[1..bracketed.len() - 1];
            let (at, comma) = match node.children.last() {
                Some(last) => (self.flow_end(last), ", "),
                None => (node.span.start + 1, ""),
            };
            return Some(self.replace(at..at, &format!("{comma}{inner}")));
        }
        let first = block_start(self.text, node, node.children.first()?)?;
        let lines = self.style.block(addition, column(self.text, first));
        // At the top level, trailing comments stay with what they follow.
        let is_last_in_file = column(self.text, first) == 0
            && node.kind == NodeKind::Mapping
            && !self.text[node.span.end..].contains("\n...");
        let end = if is_last_in_file {
            self.text.len()
        } else {
            node.span.end
        };
        Some(self.insert_lines(self.text, end - 1, &lines))
    }

    fn after_colon(&self, child: &Child) -> Option<usize> {
        let key_end = child.key.as_ref()?.span.end;
        let rest = self.text[key_end..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix(':')?;
        Some(self.text.len() - rest.len())
    }

    /// The end of an entry in brackets, which for `key:` with no value is after the colon.
    fn flow_end(&self, child: &Child) -> usize {
        child.end().max(self.after_colon(child).unwrap_or(0))
    }

    fn replace_value(&self, parent: &Node, child: &Child, value: &Value) -> Option<String> {
        let colon = self.after_colon(child)?;
        let old = colon..child.end().max(colon);
        let key_column = column(self.text, child.start());
        let lines = self.style.below_key(value, key_column);
        if parent.flow || lines.is_empty() {
            return Some(self.replace(old, &format!(" {}", inline(value, parent.flow))));
        }
        // Comments between the key and an empty value stay.
        let kept = self.text[colon..child.value.span.start.clamp(colon, old.end)].trim_end();
        let emptied = self.replace(colon + kept.len()..old.end, "");
        Some(self.insert_lines(&emptied, colon - 1, &lines))
    }

    fn remove(&self, parent: &Node, index: usize) -> Option<String> {
        let child = &parent.children[index];
        if parent.flow {
            let range = match (index.checked_sub(1), parent.children.get(index + 1)) {
                (Some(previous), _) => {
                    self.flow_end(&parent.children[previous])..self.flow_end(child)
                }
                (None, Some(next)) => child.start()..next.start(),
                (None, None) => parent.span.start + 1..parent.span.end - 1,
            };
            return Some(self.replace(range, ""));
        }
        let start = block_start(self.text, parent, child)?;
        let indent = " ".repeat(column(self.text, start));
        let is_comment = |line: &&str| line.trim_start().starts_with('#');
        let mut range = line_start(self.text, start)..line_end(self.text, child.end() - 1);
        // Comments under a key move out to its column, where no block scalar above can take them
        // for its text.
        if child.key.is_some() {
            let below = self.text[range.end..]
                .split_inclusive('\n')
                .take_while(is_comment);
            let under_key = below.take_while(|line| line.starts_with(&format!("{indent} ")));
            range.end += under_key.map(str::len).sum::<usize>();
        }
        let beside_key = self
            .after_colon(child)
            .map(|colon| &self.text[colon..line_end(self.text, colon)]);
        let lines = beside_key
            .into_iter()
            .chain(self.text[range.clone()].split_inclusive('\n'));
        let comments: String = lines
            .filter(is_comment)
            .flat_map(|line| [&indent, line.trim_start()])
            .collect();
        let mut edited = self.replace(range.clone(), &comments);
        // A file with no final newline keeps having none.
        let was_last_line = range.end == self.text.len() && !self.text.ends_with('\n');
        if was_last_line && let Some(trimmed) = edited.strip_suffix(self.style.newline) {
            edited.truncate(trimmed.len());
        }
        Some(edited)
    }
}
