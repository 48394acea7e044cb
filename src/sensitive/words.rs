//! Telling words, and names made of them, from what a machine drew at random.

use super::scan::is_among;

/// For each letter, those that commonly follow it in English words and in identifiers.
#[rustfmt::skip]
const FOLLOWERS: [u32; 26] = letter_sets([
    "bcdfgiklmnprstuvwxy", "aceijlorsuy", "acehiklmorstuy", "abdeilorstu", "abcdefgilmnpqrstvwxy",
    "aefilorstu", "aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "eosu", "aeis", "adefilopstuy",
    "abdeilmopstu", "acdefgiklnopstuvy", "abcdfgiklmnoprstuvw", "adehiloprstuy", "u",
    "acdefgiklmnoprstuvy", "acehikloprstuwy", "acdefhilmoprstuwy", "abcdefgilmnprst", "aeio",
    "aehinors", "ceipt", "emnpst", "e",
]);

const fn letter_sets(lists: [&str; 26]) -> [u32; 26] {
    let mut sets = [0; 26];
    let mut letter = 0;
    while letter < sets.len() {
        let mut followers = lists[letter].as_bytes();
        while let [follower, rest @ ..] = followers {
            sets[letter] |= 1 << (*follower - b'a');
            followers = rest;
        }
        letter += 1;
    }
    sets
}

/// The words and numbers in a name: `myAPIKey_v2` has `my`, `API`, `Key`, `v` and `2`.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> + Clone {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + 1;
        while end < bytes.len() && continues_piece(bytes, end) {
            end += 1;
        }
        Some(&text[start..end])
    })
}

/// Whether a name's last word is one of these, in any case.
pub fn ends_in(name: &str, last_words: &[&str]) -> bool {
    let last = pieces(name).last();
    last.is_some_and(|last| is_among(last, last_words))
}

fn continues_piece(bytes: &[u8], at: usize) -> bool {
    match (bytes[at - 1], bytes[at]) {
        (b'0'..=b'9', next) => next.is_ascii_digit(),
        (_, b'a'..=b'z') => true,
        (b'A'..=b'Z', b'A'..=b'Z') => !bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        _ => false,
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is all small ASCII letters.
pub fn is_lower_word(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase())
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether it has an `=` other than the padding of Base64.
pub fn has_equals_sign(text: &str) -> bool {
    text.trim_end_matches('=').contains('=')
}

pub fn has_both_cases(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_lowercase())
        && text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Hexadecimal digits, perhaps grouped as in a UUID.
pub fn is_hex(text: &str) -> bool {
    let is_hex_byte = |byte: u8| byte.is_ascii_hexdigit() || byte == b'-';
    text.bytes().all(is_hex_byte)
        && has_digit(text)
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether the text, or a long stretch of it, is unlike words.
pub fn looks_random(text: &str) -> bool {
    has_random_stretch(text) || is_unlike_words(text)
}

/// Whether 16 letters and digits in a row are unlike words, whatever stands round them.
pub fn has_random_stretch(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|stretch| stretch.len() >= 16 && is_unlike_words(stretch))
}

/// Each pair of neighbours scores. Words average about -0.6 a pair, and random text about 0.8.
fn is_unlike_words(text: &str) -> bool {
    let pairs = text.as_bytes().windows(2);
    let mut score: isize = pairs.map(|pair| oddness(pair[0], pair[1])).sum();
    if has_both_cases(text) {
        // Names in mixed case have few runs of capitals, and few pieces of a letter or two.
        let is_odd = |piece: &&str| piece.len() <= 2 || !piece.contains(char::is_lowercase);
        let odd_pieces = pieces(text)
            .filter(|piece| !is_number(piece))
            .filter(is_odd);
        score += odd_pieces.skip(1).count() as isize;
    }
    let has_letter = text.bytes().any(|byte| byte.is_ascii_alphabetic());
    is_hex(text) || (has_letter && score * 5 >= text.len() as isize)
}

fn oddness(first: u8, second: u8) -> isize {
    let index = |letter: u8| letter.to_ascii_lowercase() - b'a';
    match (first, second) {
        (b'a'..=b'z', b'A'..=b'Z') => 1,
        _ if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => {
            let is_common = FOLLOWERS[usize::from(index(first))] & (1 << index(second)) != 0;
            if is_common { -1 } else { 2 }
        }
        (b'0'..=b'9', b'0'..=b'9') => 0,
        (b'_' | b'-' | b'.' | b'/' | b':' | b' ', _) => 0,
        (_, b'_' | b'-' | b'.' | b'/' | b':' | b' ') => 0,
        _ => 1,
    }
}

/// Whether someone ran along the keyboard or held a key down: `123456`, `abcdef`, `1111`.
pub fn is_sequence(text: &str) -> bool {
    const ROWS: [&str; 4] = [
        "01234567890123456789012345678901234567890",
        "9876543210",
        "abcdefghijklmnopqrstuvwxyz",
        "qwertyuiop asdfghjkl",
    ];
    let bytes = text.as_bytes();
    let is_in = |row: &str| {
        let mut windows = row.as_bytes().windows(bytes.len());
        windows.any(|window| window.eq_ignore_ascii_case(bytes))
    };
    bytes.iter().all(|byte| *byte == bytes[0]) || ROWS.into_iter().any(is_in)
}
