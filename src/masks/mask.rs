//! How a mask is written.

use std::ops::Range;

use serde_json::Value;

use crate::sensitive::{DataKind, MASK_PREFIX};

/// Something in a text that has a mask's form.
#[derive(Debug)]
pub struct Mask<'a> {
    pub kind: &'a str,
    /// Empty in the masks of the log, which nothing can put back.
    pub id: &'a str,
    pub span: Range<usize>,
}

pub fn write(kind: DataKind, id: &str) -> String {
    format!("{MASK_PREFIX}{}:{id}]", kind.name())
}

/// The masks in a text, but for the form itself as the manual writes it.
pub fn find(text: &str) -> impl Iterator<Item = Mask<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), MASK_PREFIX).filter_map(|start| {
        let rest = &text[start + MASK_PREFIX.len()..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != ':')?;
        let inside = &rest[..length];
        let (kind, id) = inside.split_once(':').unwrap_or((inside, ""));
        let is_the_form = kind.is_empty() || kind.eq_ignore_ascii_case("kind") || id == "id";
        (rest[length..].starts_with(']') && !is_the_form).then(|| Mask {
            kind,
            id,
            span: start..start + MASK_PREFIX.len() + length + 1,
        })
    })
}

/// Every string in a JSON value, the names of its fields too.
pub fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => {
            let names = fields.keys().map(String::as_str);
            names.chain(fields.values().flat_map(strings_in)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn is_in(value: &Value) -> bool {
    let strings = strings_in(value);
    strings.into_iter().any(|text| find(text).next().is_some())
}
