//! The backslash escapes of `$'...'`, `printf` and `echo -e`, which string literals in most
//! languages share.

use std::ops::RangeInclusive;

/// Private-use characters that the caller may give a meaning of its own. No escape yields one.
pub const RESERVED: RangeInclusive<char> = '\u{F0000}'..='\u{FFFFD}';
/// Takes the place of a reserved character, and is as long.
pub const STAND_IN: char = '\u{10FFFD}';

pub fn decode_escapes(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        let (c, length) = decode_one(after).unwrap_or(('\\', 0));
        decoded.push(if RESERVED.contains(&c) { STAND_IN } else { c });
        rest = &after[length..];
    }
    decoded + rest
}

/// The character meant by what follows a backslash, and how many bytes say so.
fn decode_one(text: &str) -> Option<(char, usize)> {
    let numeric = |skip: usize, most: usize, radix: u32| {
        let digits = text[skip..].chars().take(most);
        let end = skip + digits.take_while(|c| c.is_digit(radix)).count();
        let code = u32::from_str_radix(&text[skip..end], radix).ok()?;
        Some((char::from_u32(code)?, end))
    };
    match text.chars().next()? {
        'n' => Some(('\n', 1)),
        't' => Some(('\t', 1)),
        'r' => Some(('\r', 1)),
        c @ ('\\' | '\'' | '"') => Some((c, 1)),
        'x' => numeric(1, 2, 16),
        'u' => numeric(1, 4, 16),
        'U' => numeric(1, 8, 16),
        '0'..='7' => numeric(0, 3, 8),
        _ => None,
    }
}
