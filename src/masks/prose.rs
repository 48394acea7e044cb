//! Telling a mask that is talked about from one that stands where its value should.

use std::ops::Range;

use super::mask::{self, Mask};
use super::quoting::Language;
use crate::sensitive::DataKind;

const WORDS_OF_A_SENTENCE: usize = 3;
/// Characters to either side that can belong to the mask's sentence.
const REACH: usize = 200;
#[rustfmt::skip]
const ABOUT_MASKS: &[&str] = &[
    "mask", "redact", "placeholder", "iris", "hidden", "hides", "shown as", "shows as", "appear",
    "마스킹", "마스크", "가려", "가린", "가림", "표시",
];

/// The first of our masks in a text that stands for a value.
pub fn first_value(text: &str, language: Language) -> Option<&str> {
    let mask = mask::find(text).find(|mask| !is_prose(text, mask, language))?;
    Some(&text[mask.span])
}

pub fn is_prose(text: &str, mask: &Mask, language: Language) -> bool {
    let is_personal = DataKind::from_name(mask.kind).is_some_and(DataKind::is_personal);
    // A number or an address belongs in a sentence, and a mask with an id has had a value.
    let needs_mention = is_personal || !mask.id.is_empty();
    is_talked_about(text, &mask.span, language, needs_mention)
}

/// Whether the span is a word of a sentence that, if need be, says something about masks.
pub fn is_talked_about(
    text: &str,
    span: &Range<usize>,
    language: Language,
    needs_mention: bool,
) -> bool {
    let earlier = text[..span.start].char_indices().nth_back(REACH);
    let later = text[span.end..].char_indices().nth(REACH);
    let start = earlier.map_or(0, |(offset, _)| offset);
    let end = later.map_or(text.len(), |(offset, _)| span.end + offset);
    let mut before = text[start..span.start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let mut after = text[span.end..end].split('\n').next().unwrap_or_default();
    // In a command only what is quoted with it, or a later line such as a heredoc's, is a sentence.
    if language != Language::Plain {
        let quotes = ['"', '\''];
        let is_open = before.matches(quotes).count() % 2 == 1;
        match (before.rsplit_once(quotes), after.split_once(quotes)) {
            (Some((_, opening)), Some((closing, _))) if is_open => {
                (before, after) = (opening, closing)
            }
            _ if before.trim_start().starts_with('#') || text[..span.start].contains("<<") => {}
            _ => return false,
        }
    }
    let lead = before.trim_end_matches(['`', '"', '\'', '(', '*']);
    let stands_alone = lead.is_empty() || lead.ends_with(char::is_whitespace);
    let is_assigned = lead.trim_end().ends_with(['=', ':']) || lead.ends_with("Bearer ");
    let is_word = |word: &&str| {
        let word = word.trim_end_matches([',', '.']);
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let words = before.split_whitespace().chain(after.split_whitespace());
    let words: Vec<_> = words.filter(is_word).collect();
    let sentence = words.join(" ").to_lowercase();
    let mentions_masks = ABOUT_MASKS.iter().any(|word| sentence.contains(word));
    stands_alone
        && words.len() >= WORDS_OF_A_SENTENCE
        && (mentions_masks || !(needs_mention || is_assigned))
}
