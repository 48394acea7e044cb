//! A removable block of ours in a Markdown file.

use std::ops::Range;

use super::refusal::Refusal;
use crate::i18n::t;
use crate::text::{line_at, newline_of};

const BEGIN: &str = "<!-- iris-setup: begin -->";
const END: &str = "<!-- iris-setup: end -->";

fn find(text: &str) -> Result<Option<Range<usize>>, Refusal> {
    let Some(start) = text.find(BEGIN) else {
        return Ok(None);
    };
    match text[start..].find(END) {
        Some(length) => Ok(Some(start..start + length + END.len())),
        None => Err(Refusal::Invalid {
            line: line_at(text, start),
            cause: t!("block-unclosed", end = END),
        }),
    }
}

/// `text` with our block holding `body`, or without the block if there is none.
pub fn put(text: &str, body: Option<&str>) -> Result<String, Refusal> {
    let newline = newline_of(text);
    let block = body.map(|body| {
        format!("{BEGIN}\n{}\n{END}", body.replace("<!--", "&lt;!--")).replace('\n', newline)
    });
    Ok(match (find(text)?, block) {
        (None, None) => text.to_owned(),
        (None, Some(block)) if text.is_empty() => block + newline,
        (None, Some(block)) => format!("{text}{newline}{block}{newline}"),
        (Some(old), Some(block)) => format!("{}{block}{}", &text[..old.start], &text[old.end..]),
        (Some(old), None) => {
            let before = &text[..old.start];
            let after = &text[old.end..];
            match after.strip_prefix(newline).unwrap_or(after) {
                "" => before.strip_suffix(newline).unwrap_or(before).to_owned(),
                after => format!("{before}{after}"),
            }
        }
    })
}
