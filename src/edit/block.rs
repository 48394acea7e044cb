//! A removable block of ours in a Markdown file.

use std::ops::Range;

use super::Refusal;
use crate::text::{line_at, newline_of};

const BEGIN: &str = "<!-- iris-setup: begin -->";
const END: &str = "<!-- iris-setup: end -->";

fn find(text: &str) -> Result<Option<Range<usize>>, Refusal> {
    let Some(start) = text.find(BEGIN) else { return Ok(None) };
    let unclosed =
        || Refusal::Invalid { line: line_at(text, start), cause: crate::i18n::t!("block-unclosed", end = END) };
    Ok(Some(start..start + text[start..].find(END).ok_or_else(unclosed)? + END.len()))
}

/// `text` with our block holding `body`, or without the block if there is none.
pub fn put(text: &str, body: Option<&str>) -> Result<String, Refusal> {
    let newline = newline_of(text);
    let block = body.map(|body| format!("{BEGIN}\n{}\n{END}", body.replace("<!--", "&lt;!--")).replace('\n', newline));
    Ok(match (find(text)?, block) {
        (None, None) => text.to_owned(),
        (None, Some(block)) => format!("{text}{}{block}{newline}", if text.is_empty() { "" } else { newline }),
        (Some(old), Some(block)) => format!("{}{block}{}", &text[..old.start], &text[old.end..]),
        (Some(old), None) => {
            let (before, after) = (&text[..old.start], &text[old.end..]);
            match after.strip_prefix(newline).unwrap_or(after) {
                "" => before.strip_suffix(newline).unwrap_or(before).to_owned(),
                after => format!("{before}{after}"),
            }
        }
    })
}
