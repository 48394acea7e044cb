//! Putting values back in the place of their masks.

use std::collections::BTreeSet;

use serde_json::Value;

use super::mask::{self, Mask};
use super::quoting::{self, Language, Quoting};
use super::shell_context::{self, PLACE};
use super::vault::{Secret, Vault};
use crate::sensitive::rewrite_json;

/// Each value that needs quoting has the command parsed a few times more.
const MOST_BYTES_PARSED: usize = 8 << 20;

/// A mask whose value cannot be kept one piece of text in its place.
#[derive(Debug, PartialEq)]
pub struct Unquotable(pub String);

#[derive(Default)]
pub struct Restorer<'a> {
    vault: Option<&'a Vault>,
    /// What has been put back.
    pub secrets: Vec<Secret>,
    /// Each value, and each form in which it was quoted.
    pub forms: BTreeSet<String>,
    bytes_parsed: usize,
}

impl<'a> Restorer<'a> {
    pub fn new(vault: Option<&'a Vault>) -> Restorer<'a> {
        Restorer {
            vault,
            ..Restorer::default()
        }
    }

    /// A call's arguments with every value back. A mask that has none stays.
    pub fn json(
        &mut self,
        input: &Value,
        language_of: impl Fn(&str) -> Language,
    ) -> Result<Value, Unquotable> {
        let mut restored = input.clone();
        let mut outcome = Ok(());
        rewrite_json(&mut restored, "", &mut |_, text| {
            mask::find(text).next()?;
            self.text(text, language_of(text))
                .map_err(|error| outcome = Err(error))
                .ok()
        });
        outcome.map(|()| restored)
    }

    pub fn text(&mut self, text: &str, language: Language) -> Result<String, Unquotable> {
        let mut restored = String::with_capacity(text.len());
        let mut copied = 0;
        for mask in mask::find(text) {
            let Some(secret) = self.vault.and_then(|vault| vault.get(mask.id)) else {
                continue;
            };
            let quoted = self.quoted(&secret.value, text, &mask, language);
            let quoted = quoted.ok_or_else(|| Unquotable(text[mask.span.clone()].to_owned()))?;
            restored.extend([&text[copied..mask.span.start], &quoted]);
            copied = mask.span.end;
            self.forms.extend([secret.value.clone(), quoted]);
            if !self.secrets.contains(&secret) {
                self.secrets.push(secret);
            }
        }
        Ok(restored + &text[copied..])
    }

    fn quoted(
        &mut self,
        value: &str,
        text: &str,
        mask: &Mask,
        language: Language,
    ) -> Option<String> {
        // A mask alone is an answer to a program's question, and no command.
        let stands_alone = text.trim().len() == mask.span.len();
        if language == Language::Plain || stands_alone || quoting::is_inert(value) {
            return Some(value.to_owned());
        }
        if language == Language::Python {
            return Quoting::in_python(&text[..mask.span.start]).apply(value);
        }
        self.bytes_parsed += text.len();
        if self.bytes_parsed > MOST_BYTES_PARSED || text.contains(PLACE) {
            return None;
        }
        let command = [&text[..mask.span.start], PLACE, &text[mask.span.end..]].concat();
        let mut readers = shell_context::readers(&command)?.into_iter();
        readers.try_rfold(value.to_owned(), |value, reader| reader.apply(&value))
    }
}
