//! Telling a mask that is talked about from one that stands where its value should.

use std::ops::Range;

use super::mask::Mask;
use super::quoting::Language;
use crate::sensitive::DataKind;

const WORDS_OF_A_SENTENCE: usize = 3;
/// Characters to either side that can belong to the mask's sentence.
const REACH: usize = 200;
const NAMING_MASKS: &[&str] = &["mask", "redact", "마스킹"];
#[rustfmt::skip]
const ABOUT_MASKS: &[&str] = &[
    "placeholder", "iris", "hidden", "hides", "shown as", "shows as", "appear", "마스크", "가려",
    "가린", "가림", "표시",
];

pub fn is_prose(text: &str, mask: &Mask, language: Language) -> bool {
    let is_personal = DataKind::from_name(mask.kind).is_some_and(DataKind::is_personal);
    // A number or an address belongs in a sentence, and a mask with an id has had a value.
    let needs_mention = is_personal || !mask.id.is_empty();
    is_talked_about(text, &mask.span, language, needs_mention)
}

/// Whether a secret's mask is meant as a mask, as in a commit message or a note.
pub fn is_named_as_a_mask(text: &str, mask: &Mask, language: Language) -> bool {
    sentence_round(text, &mask.span, language)
        .is_some_and(|sentence| !sentence.assigns && sentence.mentions(NAMING_MASKS))
}

/// Whether the span is searched for, or is a word of a sentence that, if need be, says something
/// about masks.
pub fn is_talked_about(
    text: &str,
    span: &Range<usize>,
    language: Language,
    needs_mention: bool,
) -> bool {
    let is_prose = |sentence: Sentence| {
        sentence.mentions(NAMING_MASKS)
            || sentence.mentions(ABOUT_MASKS)
            || !(needs_mention || sentence.assigns)
    };
    (language == Language::Shell && is_searched_for(&text[..span.start]))
        || sentence_round(text, span, language).is_some_and(is_prose)
}

fn is_searched_for(before: &str) -> bool {
    let command = before
        .rsplit(['|', ';', '&', '\n', '('])
        .next()
        .unwrap_or_default();
    let mut words = command.split_whitespace().take(2);
    words.any(|word| matches!(word, "grep" | "egrep" | "fgrep" | "rg"))
}

struct Sentence {
    words: String,
    /// The span follows a name and a colon, or the like.
    assigns: bool,
}

impl Sentence {
    fn mentions(&self, any_of: &[&str]) -> bool {
        any_of.iter().any(|word| self.words.contains(word))
    }
}

fn sentence_round(text: &str, span: &Range<usize>, language: Language) -> Option<Sentence> {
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
            _ => return None,
        }
    }
    let lead = before.trim_end_matches(['`', '"', '\'', '(', '*']);
    let stands_alone = lead.is_empty() || lead.ends_with(char::is_whitespace);
    let is_word = |word: &&str| {
        let word = word.trim_matches([',', '.', '(', ')']);
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let words = before.split_whitespace().chain(after.split_whitespace());
    let words: Vec<_> = words.filter(is_word).collect();
    let is_sentence =
        stands_alone && !lead.trim_end().ends_with('=') && words.len() >= WORDS_OF_A_SENTENCE;
    is_sentence.then(|| Sentence {
        words: words.join(" ").to_lowercase(),
        assigns: lead.trim_end().ends_with(':') || lead.ends_with("Bearer "),
    })
}
