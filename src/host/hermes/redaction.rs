//! The marks that Hermes itself leaves in the place of a secret.

use std::ops::Range;

use crate::gate::{HostMask, MaskForm};
use crate::sensitive::is_secret_name;

const STARS: &str = "***";
const PRIVATE_KEY: &str = "[REDACTED PRIVATE KEY]";
/// A long token keeps six characters, then this, then four.
const GAP: &str = "...";
#[rustfmt::skip]
const TOKEN_STARTS: &[&str] = &[
    "sk-", "sk_", "rk_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "xox", "xapp-", "AIza", "AKIA",
    "eyJ", "hf_", "npm_", "ntn_", "gsk_", "xai-", "pplx-", "tvly-", "pypi-", "glpat-", "SG.",
];

pub fn masks_in(text: &str) -> Vec<HostMask> {
    let at = |mark| memchr::memmem::find_iter(text.as_bytes(), mark);
    let own = at("«redacted").filter_map(|start| sentinel(text, start));
    let lookalikes = at(GAP)
        .filter_map(|gap| shortened_token(text, gap))
        .chain(at(STARS).filter_map(|start| starred(text, start)))
        .chain(at(PRIVATE_KEY).map(|start| start..start + PRIVATE_KEY.len()));
    let common = at(STARS)
        .filter(|start| assigned_name(&text[..*start]).is_some_and(is_secret_name))
        .filter(|start| starred(text, *start).is_none())
        .map(|start| start..start + STARS.len());
    let mask = |form| move |span| HostMask { span, form };
    own.map(mask(MaskForm::Own))
        .chain(lookalikes.map(mask(MaskForm::Lookalike)))
        .chain(common.map(mask(MaskForm::Common)))
        .collect()
}

/// `«redacted:ghp_…»` and `«redacted-secret»`.
fn sentinel(text: &str, start: usize) -> Option<Range<usize>> {
    let (length, close) = text[start..]
        .char_indices()
        .take(40)
        .find(|(_, c)| *c == '»')?;
    Some(start..start + length + close.len_utf8())
}

fn is_token_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-".contains(c)
}

/// `ghp_AB...WXYZ`, and not `origin...main`.
fn shortened_token(text: &str, gap: usize) -> Option<Range<usize>> {
    let before = text[..gap].trim_end_matches(is_token_character);
    let head = &text[before.len()..gap];
    let rest = &text[gap + GAP.len()..];
    let tail_length = rest.len() - rest.trim_start_matches(is_token_character).len();
    let is_token = TOKEN_STARTS.iter().any(|start| head.starts_with(start))
        || before.ends_with("Bearer ")
        || assigned_name(before).is_some_and(is_secret_name);
    (head.len() == 6 && tail_length == 4 && is_token).then(|| before.len()..gap + GAP.len() + 4)
}

/// `://user:***@host`, `123456789:***`, `+821****5678`, and a line that is `SOME_KEY=***`.
fn starred(text: &str, start: usize) -> Option<Range<usize>> {
    let (before, after) = (&text[..start], &text[start + STARS.len()..]);
    let digits_before = |text: &str| text.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_masked = if let Some(host) = after.strip_prefix('@') {
        let user = before.strip_suffix(':')?;
        let address = user.trim_end_matches(|c: char| is_token_character(c) || ".%".contains(c));
        address.ends_with("://") && host.starts_with(|c: char| c.is_ascii_alphanumeric())
    } else if let Some(last_digits) = after.strip_prefix('*') {
        last_digits.starts_with(|c: char| c.is_ascii_digit())
            && before
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .ends_with('+')
    } else {
        is_starred_value(before, after)
            || before
                .strip_suffix(':')
                .is_some_and(|bot| digits_before(bot) >= 8)
    };
    is_masked.then(|| start..start + STARS.len())
}

/// In `sed 's/KEY=.*/KEY=***/'` the stars are the command's own, and something follows them.
fn is_starred_value(before: &str, after: &str) -> bool {
    let rest = after.strip_prefix(['"', '\'']).unwrap_or(after);
    if before.ends_with("Bearer ") {
        return rest.is_empty() || rest.starts_with(char::is_whitespace);
    }
    let line = before.rsplit('\n').next().unwrap_or_default();
    let line = line.trim_end_matches(['"', '\'']);
    let name = match line.strip_suffix('=') {
        Some(name) => name.trim_start().trim_start_matches("export "),
        // `hermes config set SOME_KEY ***`
        None => line
            .split_whitespace()
            .next_back()
            .filter(|word| word.contains('_'))
            .unwrap_or_default(),
    };
    let ends_line = rest.is_empty() || rest.starts_with(['\r', '\n']);
    ends_line && name.chars().all(is_token_character) && is_secret_name(name)
}

fn assigned_name(before: &str) -> Option<&str> {
    let is_padding = |c| c == ' ' || c == '"' || c == '\'';
    let assigned = before
        .trim_end_matches(is_padding)
        .strip_suffix(['=', ':'])?;
    let assigned = assigned.trim_end_matches(is_padding);
    Some(&assigned[assigned.trim_end_matches(is_token_character).len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_its_marks_is_found_and_look_alikes_are_not() {
        for text in [
            "TOKEN=«redacted:ghp_…»",
            "«redacted-secret»",
            "key: ghp_AB...WXYZ",
            "DB_PASSWORD=\"s3cr3t...9xYz\"",
            "url = postgres://app:***@db/shop",
            "A=1\nDB_PASSWORD=***\nB=2",
            "123456789:***",
            "export DB_PASSWORD=\"***\"",
            "+821****5678",
            "[REDACTED PRIVATE KEY]",
            "hermes config set NOTION_TOKEN '***'",
            "curl -H 'Authorization: Bearer ***' https://a.example",
        ] {
            assert_eq!(masks_in(text).len(), 1, "{text}");
        }
        for text in [
            "git diff origin...main",
            "sed 's/PASSWORD=.*/PASSWORD=***/' .env",
            "sed 's|://.*@|://user:***@|' log",
            "*** Begin Patch\n***bold***",
        ] {
            let is_common = |mask: &HostMask| mask.form == MaskForm::Common;
            assert!(masks_in(text).iter().all(is_common), "{text}");
        }
    }
}
