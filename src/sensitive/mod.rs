//! Finds secrets and personal data in text. The log, reasons, reports and every guard mask with
//! this code.

mod assignments;
mod hit;
mod names;
mod personal;
mod scan;
mod tokens;

use std::borrow::Cow;

use serde_json::Value;

pub use hit::{DataKind, Hit, MASK_PREFIX};
pub use names::is_secret_name;

/// The default finds secrets by shape alone.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    known: Vec<String>,
    personal: bool,
    emails: bool,
}

impl Detector {
    /// Also finds the values of those variables that hold a secret.
    pub fn knowing(variables: impl IntoIterator<Item = (String, String)>) -> Detector {
        let secret =
            |(name, value): &(String, String)| is_secret_name(name) && names::could_be_real(value);
        Detector {
            known: variables
                .into_iter()
                .filter(secret)
                .map(|(_, value)| value)
                .collect(),
            ..Detector::default()
        }
    }

    pub fn with_personal_data(self, emails: bool) -> Detector {
        Detector {
            personal: true,
            emails,
            ..self
        }
    }

    /// The hits in order, those that overlap joined.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for value in &self.known {
            let starts = memchr::memmem::find_iter(text.as_bytes(), value);
            hits.extend(starts.map(|start| Hit {
                kind: DataKind::KnownValue,
                span: start..start + value.len(),
            }));
        }
        tokens::find(text, &mut hits);
        assignments::find(text, &mut hits);
        if self.personal {
            personal::find_numbers(text, &mut hits);
        }
        if self.emails {
            personal::find_emails(text, &mut hits);
        }
        hits.sort_by_key(|hit| hit.span.start);
        hits.dedup_by(|next, kept| {
            let overlaps = next.span.start < kept.span.end;
            if overlaps {
                kept.kind = kept.kind.min(next.kind);
                kept.span.end = kept.span.end.max(next.span.end);
            }
            overlaps
        });
        hits
    }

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

#[cfg(test)]
mod tests;
