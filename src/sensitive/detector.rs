//! What is looked for, and running each finder.

use super::hit::{DataKind, Hit};
use super::names::{self, is_secret_name};
use super::{assignments, personal, tokens};

/// The default finds secrets by shape alone.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    /// Secrets whatever their shape, each with its variable's name, which may be empty.
    known: Vec<(String, String)>,
    personal: bool,
    emails: bool,
}

impl Detector {
    /// Also finds the values of those variables that hold a secret.
    pub fn knowing(variables: impl IntoIterator<Item = (String, String)>) -> Detector {
        let secret =
            |(name, value): &(String, String)| is_secret_name(name) && names::could_be_real(value);
        Detector {
            known: variables.into_iter().filter(secret).collect(),
            ..Detector::default()
        }
    }

    /// Takes the value for a secret, whatever it looks like.
    #[allow(dead_code)]
    pub fn learn(&mut self, name: &str, value: &str) {
        self.known.push((name.to_owned(), value.to_owned()));
    }

    /// The name of the variable that is known to hold the value.
    #[allow(dead_code)]
    pub fn name_of(&self, value: &str) -> Option<&str> {
        self.known
            .iter()
            .find(|(name, known)| known == value && !name.is_empty())
            .map(|(name, _)| name.as_str())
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
        for (_, value) in &self.known {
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
}
