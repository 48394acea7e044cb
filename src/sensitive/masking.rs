//! Putting masks in the place of what the detector finds.

use std::borrow::Cow;

use serde_json::Value;

use super::assignments;
use super::detector::Detector;
use super::hit::{DataKind, MASK_PREFIX};

impl Detector {
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let hits = self.find(text);
        if hits.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut masked = String::with_capacity(text.len());
        let mut copied = 0;
        for hit in hits {
            masked.extend([
                &text[copied..hit.span.start],
                MASK_PREFIX,
                hit.kind.name(),
                "]",
            ]);
            copied = hit.span.end;
        }
        Cow::Owned(masked + &text[copied..])
    }

    /// The masked start of a text, at most `limit` characters. It masks before it cuts, so no
    /// secret is cut in two.
    pub fn excerpt(&self, text: &str, limit: usize) -> String {
        const LONGEST_SECRET: usize = 16_384;
        let end = text
            .char_indices()
            .nth(limit + LONGEST_SECRET)
            .map_or(text.len(), |(offset, _)| offset);
        crate::text::clip(&self.mask(&text[..end]), limit)
    }

    /// Masks every string in a JSON value and keeps its shape. Says whether anything changed.
    pub fn mask_json(&self, value: &mut Value) -> bool {
        let mut changed = false;
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.mask(text) {
                    *text = masked;
                    changed = true;
                }
            }
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| changed |= self.mask_json(item)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    match field.as_str() {
                        Some(text) if is_attachment(name, text) => {}
                        Some(text) if assignments::is_credential_field(name, text) => {
                            *field =
                                format!("{MASK_PREFIX}{}]", DataKind::Credential.name()).into();
                            changed = true;
                        }
                        _ => changed |= self.mask_json(field),
                    }
                }
            }
            _ => {}
        }
        changed
    }
}

/// An image or a document, which a mask would corrupt.
fn is_attachment(name: &str, text: &str) -> bool {
    matches!(name, "base64" | "data") && text.len() > 4_096 && !text.contains([' ', '\n'])
}
