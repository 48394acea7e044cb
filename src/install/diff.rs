//! What changes in a file, and nothing of what does not: other lines can hold keys.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::plan::{FileKind, Step};
use crate::host::Shown;
use crate::sensitive::{Detector, is_secret_name};
use crate::text;

/// The changes of a step in a file that a person edits.
pub fn of_step(step: &Step) -> Vec<String> {
    let (Some(after), FileKind::Config(shown)) = (step.written(), step.kind) else {
        return Vec::new();
    };
    let before = String::from_utf8_lossy(step.before.as_deref().unwrap_or_default());
    let changes = settings(&before, &String::from_utf8_lossy(after));
    let visible = |line: String| match shown {
        Shown::All => Some(line),
        Shown::LinesWith(word) | Shown::ValuesWith(word) if line.contains(word) => Some(line),
        Shown::LinesWith(_) => None,
        Shown::ValuesWith(_) => Some(hide_values(&line, &[])),
        Shown::ValuesOf(names) => Some(hide_values(&line, names)),
    };
    changes.into_iter().filter_map(visible).collect()
}

/// The lines that differ, starting with `-` or `+`.
pub fn lines(before: &str, after: &str) -> Vec<String> {
    differences(before, after, |_| false)
}

/// The same for a config. Of a line with several settings only the changed words are shown, after a
/// `~`.
pub fn settings(before: &str, after: &str) -> Vec<String> {
    differences(before, after, |line| {
        line.contains(['{', '[']) && line.matches([':', '=']).count() > 1
    })
}

fn differences(before: &str, after: &str, is_crowded: fn(&str) -> bool) -> Vec<String> {
    let [old, new] =
        [before, after].map(|text| text::without_bom(text).lines().collect::<Vec<_>>());
    // A comma that JSON needs before a new neighbour is no change to its line.
    let [old_keys, new_keys] = [&old, &new]
        .map(|lines| Vec::from_iter(lines.iter().map(|line| line.trim_end_matches(','))));
    let mut shown = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, removed, added) = operation.as_tag_tuple();
        let removed = &old[removed];
        let added = &new[added];
        if removed.iter().any(|line| is_crowded(line)) && tag == DiffTag::Replace {
            let words = changed_words(&removed.join("\n"), &added.join("\n"));
            shown.push(format!("~ {}", hide_secrets(&words)));
        } else if tag != DiffTag::Equal {
            for (sign, lines) in [('-', removed), ('+', added)] {
                for line in lines {
                    shown.push(format!("{sign} {}", hide_secrets(line)));
                }
            }
        }
    }
    shown
}

fn changed_words(before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| {
        text.split_inclusive([' ', '\n', ',', '{', '}', '[', ']', '"'])
            .flat_map(split_off_sign)
            .collect::<Vec<_>>()
    });
    let mut shown = String::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            shown.push('…');
            continue;
        }
        for (sign, words) in [('-', old[removed].concat()), ('+', new[added].concat())] {
            if !words.trim().is_empty() {
                shown += &format!("⟨{sign}{words}⟩");
            }
        }
    }
    text::one_line(&shown)
}

/// Splits `true,` into `true` and `,`, so that a new comma is no change to the value.
fn split_off_sign(word: &str) -> [&str; 2] {
    word.split_at(word.char_indices().last().map_or(0, |(at, _)| at))
        .into()
}

/// Here even a value that looks harmless is hidden if its name is a secret's.
fn hide_secrets(line: &str) -> String {
    match line.split_once([':', '=']) {
        Some((name, value))
            if !value.trim().is_empty()
                && is_secret_name(name.rsplit(' ').next().unwrap_or(name).trim_matches('"')) =>
        {
            format!("{}***", &line[..line.len() - value.trim_start().len()])
        }
        _ => Detector::default().excerpt(line, 2_000),
    }
}

/// A line of a diff without its value, unless it sets one of `names`.
fn hide_values(change: &str, names: &[&str]) -> String {
    let setting = change
        .trim_start_matches(['+', '-', '~', ' '])
        .trim_start_matches("export ");
    let (name, value) = match setting.split_once([':', '=']) {
        Some((name, value)) if is_name(name.trim_end()) => (name, value.trim_start()),
        _ => (setting, setting),
    };
    let is_punctuation = value.chars().all(|c| "{}[],".contains(c));
    let is_table = name == value && inside(value, '[', ']').is_some_and(is_bare_name);
    if is_punctuation || is_table || (names.contains(&name) && !value.contains(['{', '['])) {
        return change.to_owned();
    }
    format!("{}***", &change[..change.len() - value.len()])
}

fn is_name(text: &str) -> bool {
    is_bare_name(inside(text, '"', '"').unwrap_or(text))
}

fn is_bare_name(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

fn inside(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

#[cfg(test)]
mod tests {
    use super::settings;

    #[test]
    fn unrelated_settings_are_not_shown() {
        assert_eq!(settings("key: abc", "key: abc\r\nhooks:\r\n"), ["+ hooks:"]);
        assert_eq!(
            settings(
                "{\n \"k\": \"abc\"\n}",
                "{\n \"k\": \"abc\",\n \"hooks\": 1\n}"
            ),
            ["+  \"hooks\": 1"]
        );
        assert_eq!(
            settings("{a: 1, k: abc}", "{a: 1, k: abc, hooks: 1}"),
            ["~ …⟨+, hooks: 1⟩…"]
        );
        assert_eq!(
            settings("", "  api_key: abc\nX_TOKEN=abc"),
            ["+   api_key: ***", "+ X_TOKEN=***"]
        );
    }
}
