//! Finds secrets and personal data in text. The log, reasons, reports and every guard mask with this code.

mod assignments;
mod names;
mod personal;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

pub use names::is_secret_name;

/// How every masked value begins. The gate refuses to write it into a file.
pub const MASK_PREFIX: &str = "[IRIS-MASKED:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A value from the profile's own `.env`.
    KnownValue,
    PrivateKey,
    Token,
    UrlPassword,
    Credential,
    ResidentNumber,
    Card,
    Phone,
    Email,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::KnownValue => "env-secret",
            Kind::PrivateKey => "private-key",
            Kind::Token => "api-token",
            Kind::UrlPassword => "url-password",
            Kind::Credential => "credential",
            Kind::ResidentNumber => "resident-number",
            Kind::Card => "card-number",
            Kind::Phone => "phone-number",
            Kind::Email => "email",
        }
    }

    /// Its name in the person's language.
    pub fn label(self) -> String {
        crate::i18n::t!(&format!("kind-{}", self.name()))
    }

    /// Whether it is a secret by its very shape or value, not by what stands next to it.
    pub fn is_certain_secret(self) -> bool {
        self <= Kind::Token
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub kind: Kind,
    pub span: Range<usize>,
}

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
        let secret = |(name, value): &(String, String)| is_secret_name(name) && names::could_be_real(value);
        Detector {
            known: variables.into_iter().filter(secret).map(|(_, value)| value).collect(),
            ..Detector::default()
        }
    }

    pub fn with_personal_data(self, emails: bool) -> Detector {
        Detector { personal: true, emails, ..self }
    }

    /// The hits in order, those that overlap joined.
    pub fn find(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for value in &self.known {
            let starts = memchr::memmem::find_iter(text.as_bytes(), value);
            hits.extend(starts.map(|start| Hit { kind: Kind::KnownValue, span: start..start + value.len() }));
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
                *kept = Hit { kind: kept.kind.min(next.kind), span: kept.span.start..kept.span.end.max(next.span.end) };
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
        let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
        for hit in hits {
            masked.extend([&text[copied..hit.span.start], MASK_PREFIX, hit.kind.name(), "]"]);
            copied = hit.span.end;
        }
        Cow::Owned(masked + &text[copied..])
    }

    /// The masked start of a text, at most `limit` characters. It masks before it cuts, so no secret is cut in two.
    pub fn excerpt(&self, text: &str, limit: usize) -> String {
        const LONGEST_SECRET: usize = 16_384;
        let end = text.char_indices().nth(limit + LONGEST_SECRET).map_or(text.len(), |(offset, _)| offset);
        crate::text::clip(&self.mask(&text[..end]), limit)
    }

    /// Masks every string in a JSON value and keeps its shape. Says whether anything changed.
    pub fn mask_json(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => match self.mask(text) {
                Cow::Owned(masked) => {
                    *text = masked;
                    true
                }
                Cow::Borrowed(_) => false,
            },
            Value::Array(items) => items.iter_mut().fold(false, |changed, item| self.mask_json(item) | changed),
            Value::Object(fields) => fields.iter_mut().fold(false, |changed, (name, field)| {
                // An image or a document: a mask would corrupt it.
                if matches!(name.as_str(), "base64" | "data")
                    && field.as_str().is_some_and(|text| text.len() > 4_096 && !text.contains([' ', '\n']))
                {
                    return changed;
                }
                if field.as_str().is_some_and(|text| assignments::is_credential_field(name, text)) {
                    *field = format!("{MASK_PREFIX}{}]", Kind::Credential.name()).into();
                    return true;
                }
                self.mask_json(field) | changed
            }),
            _ => false,
        }
    }
}

/// The end of the run of bytes from `start` that satisfy `keep`.
fn run_end(bytes: &[u8], start: usize, keep: impl Fn(u8) -> bool) -> usize {
    bytes[start..].iter().position(|byte| !keep(*byte)).map_or(bytes.len(), |length| start + length)
}

/// The start of the run of at most `limit` bytes before `end` that satisfy `keep`.
fn run_start(bytes: &[u8], end: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize {
    end - bytes[..end].iter().rev().take(limit).take_while(|byte| keep(**byte)).count()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

#[cfg(test)]
mod tests;
