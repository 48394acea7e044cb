//! Small operations on text that keep it from being taken for something else.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use sha2::{Digest, Sha256};

pub const BOM: &str = "\u{feff}";

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The line ending that a file uses.
pub fn newline_of(text: &str) -> &'static str {
    if text
        .split_inclusive('\n')
        .next()
        .is_some_and(|line| line.ends_with("\r\n"))
    {
        "\r\n"
    } else {
        "\n"
    }
}

/// Lines as Python reads them, where a lone carriage return ends one too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The 1-based line of a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
}

/// At most `limit` characters, the last an ellipsis if any were cut.
pub fn clip(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(limit.saturating_sub(1))
        .chain(['…'])
        .collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Escapes what a terminal would obey, or use to reorder the line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && c != '\n' && c != '\t') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// One shell word. Hangul needs no quotes, and gets none.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "/._-+:@,".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}

pub fn shell_path(path: &Path) -> String {
    shell_word(&path.to_string_lossy()).into_owned()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)
        .iter()
        .fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// A checksum that does not depend on the order of keys.
pub fn json_checksum(value: &serde_json::Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sha256(sorted.to_string())
}

/// A file name for an id that a host or its clients chose. An id that is not a plain name is
/// hashed.
pub fn file_name_for(id: &str) -> String {
    let plain = (1..=128).contains(&id.len())
        && !id.starts_with(['.', '-'])
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    if plain { id.to_owned() } else { sha256(id) }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// In the pattern, `*` stands for any text and `?` for any one character.
pub fn fits(pattern: &str, name: &str) -> bool {
    fits_wildcards(pattern, name, ['*', '?'])
}

/// The same, with other characters for those two.
pub fn fits_wildcards(pattern: &str, name: &str, [star, any_one]: [char; 2]) -> bool {
    let mut wanted = pattern.chars();
    let mut given = name.chars();
    let mut last_star = None;
    loop {
        let next = wanted.next();
        if next == Some(star) {
            last_star = Some((wanted.clone(), given.clone()));
            continue;
        }
        match (next, given.next()) {
            (None, None) => return true,
            (Some(a), Some(b)) if a == b || a == any_one => continue,
            _ => {}
        }
        // The last star takes one character more.
        let Some((after_star, retry)) = &mut last_star else {
            return false;
        };
        if retry.next().is_none() {
            return false;
        }
        wanted = after_star.clone();
        given = retry.clone();
    }
}

/// A dotted version as numbers that compare correctly.
pub fn version_numbers(version: &str) -> Vec<u32> {
    version
        .split(['.', '-', '+', ' '])
        .map_while(|part| part.parse().ok())
        .collect()
}

/// `volumeDelete` and `delete_volume` are both "volume" and "delete".
pub fn words_of_name(name: &str) -> Vec<String> {
    let spaced = name
        .chars()
        .flat_map(|c| [c.is_ascii_uppercase().then_some(' '), Some(c)]);
    let spaced = String::from_iter(spaced.flatten()).to_ascii_lowercase();
    let words = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// JSON in which each character outside ASCII is an escape, unless it `is_kept`.
pub fn escaped_json(value: &serde_json::Value, is_kept: fn(char) -> bool) -> String {
    let mut json = String::new();
    for character in value.to_string().chars() {
        if character.is_ascii() || is_kept(character) {
            json.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            json += &format!("\\u{unit:04x}");
        }
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_word_splits_back_to_itself() {
        for text in ["/a/b", "/홈/x", "it's a \"home\"", "$HOME", "a\\b", "~", ""] {
            assert_eq!(shlex::split(&shell_word(text)), Some(vec![text.to_owned()]));
        }
    }

    #[test]
    fn an_id_cannot_leave_its_directory() {
        assert_eq!(
            file_name_for("20260102_030405_d2fdd0"),
            "20260102_030405_d2fdd0"
        );
        for id in ["../x", "a/b", "", ".", "-rf", "세션"] {
            assert_eq!(file_name_for(id), sha256(id));
        }
    }

    #[test]
    fn escapes_do_not_reach_the_terminal() {
        assert_eq!(
            printable("a\x1b[2J\r\u{202e}한\n"),
            "a\\u{1b}[2J\\r\\u{202e}한\n"
        );
    }
}
