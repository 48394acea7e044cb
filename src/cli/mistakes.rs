//! clap's usage errors in Korean.

use std::error::Error;
use std::num::ParseIntError;

use clap::error::{ContextKind, ErrorKind};

use super::help;
use crate::i18n;

/// What is wrong and what would do. `None` for a rare kind, which stays in English.
pub fn in_korean(mistake: &clap::Error) -> Option<String> {
    let mut lines = vec![problem(mistake)?];
    if let Some(cause) = mistake.source() {
        lines.push(if cause.is::<ParseIntError>() {
            text("not-a-number", &[])?
        } else {
            cause.to_string()
        });
    }
    if let Some(values) = context(mistake, ContextKind::ValidValue) {
        let label = i18n::korean_help("labels", Some("values"), &[])?;
        lines.push(format!("{label} {values}"));
    }
    let similar = context(mistake, ContextKind::SuggestedSubcommand);
    if let Some(names) = similar.or_else(|| context(mistake, ContextKind::SuggestedArg)) {
        lines.push(format!("{} {names}", text("similar", &[])?));
    }
    lines.extend(context(mistake, ContextKind::Usage).map(|line| help::with_korean_labels(&line)));
    lines.push(text("see-help", &[])?);
    Some(lines.join("\n"))
}

fn problem(mistake: &clap::Error) -> Option<String> {
    let argument = context(mistake, ContextKind::InvalidArg)
        .or_else(|| context(mistake, ContextKind::InvalidSubcommand))?;
    let value = context(mistake, ContextKind::InvalidValue);
    let other = context(mistake, ContextKind::PriorArg);
    let attribute = match mistake.kind() {
        ErrorKind::InvalidSubcommand => "unknown-command",
        ErrorKind::UnknownArgument => "unknown-argument",
        ErrorKind::MissingRequiredArgument => "missing-argument",
        ErrorKind::InvalidValue | ErrorKind::ValueValidation if value.is_none() => "missing-value",
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            "invalid-value"
        }
        ErrorKind::ArgumentConflict if *other.as_ref()? == argument => "repeated",
        ErrorKind::ArgumentConflict => "conflict",
        _ => return None,
    };
    let values = [
        ("argument", argument),
        ("value", value.unwrap_or_default()),
        ("other", other.unwrap_or_default()),
    ];
    text(attribute, &values)
}

fn context(mistake: &clap::Error, kind: ContextKind) -> Option<String> {
    let text = mistake.get(kind)?.to_string();
    (!text.is_empty()).then_some(text)
}

fn text(attribute: &str, values: &[(&str, String)]) -> Option<String> {
    i18n::korean_help("mistakes", Some(attribute), values)
}
