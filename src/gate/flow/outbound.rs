//! The arguments of a web, browser or MCP tool.

use super::credentials::is_credential_name;
use super::state::Flow;
use crate::gate::act::{Act, Field};
use crate::gate::effect::Effect;
use crate::gate::marks::{self, Marked};

/// What the name of an argument that says where the call goes ends with.
const ADDRESS_ENDINGS: &[&str] = &["url", "urls", "uri", "endpoint", "href"];
/// With more addresses than these, it is not told apart which gets what.
const MOST_ADDRESSES: usize = 16;

/// A URL in a message or a search is text like any other.
fn is_address(name: &str, value: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ADDRESS_ENDINGS.iter().any(|ending| name.ends_with(ending))
        && value.contains("://")
        && !value.contains(char::is_whitespace)
}

impl Flow<'_> {
    /// Records the tool that is called, and any that it calls in turn, for the policy's deny rules.
    pub(super) fn note_tools(&mut self, acts: &[Act]) {
        if self.policy.deny.iter().all(|rule| rule.tool.is_empty()) {
            return;
        }
        let mut tools = vec![self.surroundings.tool.as_str()];
        let mut arguments = Vec::new();
        for act in acts {
            match act {
                Act::Shell { command: text, .. }
                | Act::Python { source: text }
                | Act::Read { path: text }
                | Act::Write { path: text, .. } => arguments.push(Marked::from_raw(text)),
                Act::Query { .. } => {}
                Act::Outbound { tool, text, fields } => {
                    tools.push(tool);
                    let values = fields.iter().map(|field| &text[field.value.clone()]);
                    arguments.extend(values.map(Marked::from_raw));
                }
            }
        }
        tools.dedup();
        for tool in tools.into_iter().filter(|tool| !tool.is_empty()) {
            self.record(Effect::Call {
                tool: Marked::from_raw(tool),
                arguments: arguments.clone(),
            });
        }
    }

    pub(super) fn outbound(&mut self, tool: &str, text: &str, fields: &[Field]) {
        let tool = Marked::from_raw(tool);
        let text = Marked::from_raw(text);
        if self.surroundings.detector.finds_certain_secret(&text) {
            self.send_fields(&tool, &text, fields);
        }
        self.record(Effect::Outbound { tool });
    }

    fn send_fields(&mut self, tool: &str, text: &str, fields: &[Field]) {
        let (addresses, others): (Vec<_>, Vec<_>) = fields
            .iter()
            .map(|field| (&text[field.name.clone()], &text[field.value.clone()]))
            .partition(|(name, value)| is_address(name, value));
        let mut urls = Vec::new();
        for (_, url) in addresses {
            let marked = self.decoded_and_marked(url);
            self.send_url(tool, &marked);
            urls.push(url);
        }
        if urls.len() > MOST_ADDRESSES {
            urls.clear();
        }
        for (name, value) in others {
            let value = self.decoded_and_marked(value);
            let is_credential = is_credential_name(name);
            if urls.is_empty() && is_credential {
                self.send_credential(tool, &Marked::unknown(), &value);
            } else if urls.is_empty() {
                self.send(tool, "", &value);
            }
            for url in &urls {
                match name {
                    _ if is_credential => self.send_credential(tool, url, &value),
                    "header" | "headers" => self.send_header(tool, url, &value),
                    "body" | "data" | "json" => self.send_body(tool, url, &value),
                    _ => self.send(tool, url, &value),
                }
            }
        }
    }

    /// Also as a server would decode it. The host stays as written, since decoding could move it.
    fn decoded_and_marked(&mut self, value: &str) -> Marked {
        let marked = self.with_literals_marked(value, true);
        if !marked.contains('%') {
            return marked;
        }
        let path_at = marked.find("://").map_or(0, |scheme| {
            let authority = scheme + "://".len();
            let length = marked[authority..].find(['/', '?', '#']);
            length.map_or(0, |length| authority + length + 1)
        });
        let (start, rest) = marked.split_at(path_at);
        let mut decoded = String::from(start);
        for piece in rest.split_inclusive(marks::is_unknown) {
            let plain = piece.trim_end_matches(marks::is_unknown);
            let bytes = percent_encoding::percent_decode_str(plain);
            decoded += &Marked::from_raw(&bytes.decode_utf8_lossy());
            decoded += &piece[plain.len()..];
        }
        self.with_literals_marked(&decoded, true)
    }
}
