//! Valid YAML that PyYAML cannot load. Hermes then ignores the whole config.

use std::collections::HashSet;

use granit_parser::{ScalarStyle, Scanner, StrInput, TokenType};

use crate::edit::refusal::Refusal;
use crate::i18n::t;
use crate::text::line_at;

const SAFE_TAGS: &[&str] = &[
    "null",
    "bool",
    "int",
    "float",
    "binary",
    "timestamp",
    "omap",
    "pairs",
    "set",
    "str",
    "seq",
    "map",
    "merge",
];

pub fn check(text: &str) -> Result<(), Refusal> {
    let mut anchors = HashSet::new();
    let mut is_key = false;
    let mut is_tagged = false;
    for (span, token) in Scanner::new(StrInput::new(text))
        .map_while(Result::ok)
        .map(|token| token.into_parts())
    {
        let problem = match &token {
            TokenType::Anchor { name, .. } if !anchors.insert(name.to_string()) => {
                Some("yaml-anchor-twice")
            }
            TokenType::Tag { handle, suffix, .. }
                if handle == "!!" && !SAFE_TAGS.contains(&&**suffix) =>
            {
                Some("yaml-tag")
            }
            TokenType::Scalar {
                style: ScalarStyle::Plain { .. },
                value,
                ..
            } if !is_tagged => {
                let is_operator = !is_key && (value == "=" || value == "<<");
                (is_operator || is_impossible_date(value)).then_some("yaml-needs-quotes")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            let line = span
                .byte_range()
                .map_or(1, |range| line_at(text, range.start));
            return Err(Refusal::Invalid {
                line,
                cause: t!(problem),
            });
        }
        is_key = matches!(token, TokenType::Key { .. });
        is_tagged = matches!(token, TokenType::Tag { .. });
    }
    Ok(())
}

fn is_impossible_date(value: &str) -> bool {
    let shape = value
        .bytes()
        .map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    shape.eq(*b"0000-00-00")
        && !value
            .parse::<jiff::civil::Date>()
            .is_ok_and(|date| date.year() > 0)
}
