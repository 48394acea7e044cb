//! Tokens that are known by their shape.

use std::ops::Range;

use super::hit::{DataKind, Hit};
use super::placeholders::is_placeholder;
use super::scan::{KEY_BYTES, TRIGRAMS, next_long_run, starts_with, starts_with_any, trigram};
use super::scan::{is_base64, is_dotted_byte, is_word_byte, run_end, run_start, short_run_end};
use super::words::looks_random;
use super::words::{has_both_cases, has_digit, has_random_stretch, is_hex, is_number};
use super::{shapes, unlisted};
use crate::catalogue::services::{PREFIXES, Prefix, WEBHOOKS, prefixes_of};

const SHORTEST: usize = 16;
/// A longer token is judged by its start.
const JUDGED: usize = 120;

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let mut at = 0;
    while let Some(run) = next_long_run(text.as_bytes(), at, SHORTEST, &KEY_BYTES) {
        at = find_in_run(text, run.clone(), hits).max(run.end);
    }
}

/// Tries each place in the run where a token could begin. Returns where the last one ends.
fn find_in_run(text: &str, run: Range<usize>, hits: &mut Vec<Hit>) -> usize {
    let bytes = text.as_bytes();
    let mut at = run.start;
    // In JSON and in URLs the tail of an escape touches the token.
    match bytes[..at].last() {
        Some(b'\\') if b"nrt".contains(&bytes[at]) => at += 1,
        Some(b'%') => at += 2,
        _ => {}
    }
    // Inside a long stretch of Base64 any prefix turns up by chance.
    let is_blob = run.len() > 400 && !text[run.clone()].contains(['.', '_', '-']);
    let is_odd = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_uppercase();
    let is_mixed = bytes[run.clone()].iter().any(is_odd);
    if is_mixed
        && let Some(span) = shapes::token_across(text, run.start)
        && !is_placeholder(&text[span.clone()])
    {
        at = span.end;
        hits.push(Hit::new(DataKind::Token, span));
    }
    while at + SHORTEST <= run.end {
        let token = match prefixed(text, at) {
            Some(span) => wrapped_json_web_token(text, at)
                .filter(|whole| whole.end > span.end)
                .or(Some(span)),
            None if is_mixed => webhook(text, at).or_else(|| unprefixed(text, at)),
            None => None,
        };
        let is_digest = || text[..at].ends_with("256=") || text[..at].ends_with("512=");
        match token {
            Some(span) if is_placeholder(&text[span.clone()]) || is_digest() => at = span.end,
            Some(span) => {
                at = span.end;
                hits.push(Hit::new(DataKind::Token, span));
            }
            None if is_blob => at = run_end(&bytes[..run.end], at, |byte| byte != b'=') + 1,
            None => {
                let word = short_run_end(bytes, at, 1, |byte| byte != b'-');
                let word_end = run_end(bytes, word, |byte| word > at && is_word_byte(byte));
                if is_mixed && unlisted::is_likely_token(text, at..word_end) {
                    hits.push(Hit::credential(at..word_end));
                }
                at = word_end + 1;
            }
        }
    }
    at.min(bytes.len())
}

fn prefixed(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    if !may_begin_a_prefix(&bytes[start..]) {
        return None;
    }
    prefixes_of(&bytes[start..]).find_map(|listed| {
        let (prefix, shortest) = (listed.text, listed.shortest);
        let is_part = |byte| is_word_byte(byte) || listed.also.as_bytes().contains(&byte);
        let body = start + prefix.len();
        let rest = &text[body..short_run_end(bytes, body, JUDGED, is_part)];
        if rest.len() < shortest || !is_issued(listed, rest) {
            return None;
        }
        let token = text[start..run_end(bytes, body, is_part)].trim_end_matches('.');
        // Such a prefix is as likely to begin some other Base64 or an id.
        let is_weak = prefix.len() == 3 && prefix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_in_more = matches!(bytes.get(start + token.len()), Some(b'+' | b'/' | b'='))
            || matches!(bytes[..start].last(), Some(b'+' | b'/'));
        let is_usual_length = token.len() <= shortest + 8 || shortest >= 60;
        (!is_weak || (is_usual_length && !is_in_more)).then_some(start..start + token.len())
    })
}

/// A filter on the first three bytes, built by the compiler.
fn may_begin_a_prefix(head: &[u8]) -> bool {
    static FILTER: [u8; TRIGRAMS / 8] = {
        let mut filter = [0; TRIGRAMS / 8];
        let mut prefixes = PREFIXES;
        while let [prefix, later @ ..] = prefixes {
            let slot = trigram(prefix.text.as_bytes());
            filter[slot / 8] |= 1 << (slot % 8);
            prefixes = later;
        }
        filter
    };
    FILTER[trigram(head) / 8] & (1 << (trigram(head) % 8)) != 0
}

/// `sk-learn-is-a-library-for-python` and `npm_config_registry_of_choice` are words.
fn is_issued(listed: &Prefix, rest: &str) -> bool {
    let prefix = listed.text;
    let parts = || rest.split(['-', '_', '.']);
    if listed.is_a_word {
        let is_cache_key = prefix == "key-" && !(rest.len() == 32 && is_hex(rest));
        let is_mixed = has_digit(rest) || has_both_cases(rest);
        return is_mixed && !is_cache_key && has_random_stretch(rest);
    }
    if has_random_stretch(rest) {
        return true;
    }
    // A name is joined from parts that each keep to one case.
    let is_name_part = |part: &str| !has_both_cases(part) && !is_number(part) && !is_hex(part);
    // URL-safe Base64 has the same separators by chance.
    let is_drawn = |part: &str| part.len() >= 8 && has_both_cases(part) && looks_random(part);
    let is_name = parts().count() >= 3
        && parts().filter(|part| !is_name_part(part)).count() <= 1
        && !parts().any(is_drawn);
    let is_distinctive = prefix.len() >= 5 || prefix.starts_with("gh");
    let is_odd = |part: &str| part.len() >= 30 || (part.len() >= 6 && has_digit(part));
    !is_name && (looks_random(rest) || (is_distinctive && parts().any(is_odd)))
}

fn webhook(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let prefix = WEBHOOKS
        .iter()
        .find(|prefix| starts_with(&bytes[start..], prefix))?;
    let path = start + prefix.len();
    let end = short_run_end(bytes, path, 400, |byte| {
        is_word_byte(byte) || b"/@".contains(&byte)
    });
    let host = run_start(bytes, start, 64, is_dotted_byte);
    let scheme = text[..host].strip_suffix("https://").map_or(host, str::len);
    (end - path >= 14 && looks_random(&text[path..end])).then_some(scheme..end)
}

/// Tokens that have a structure or a marker, and those of services that are not listed.
fn unprefixed(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let word = &text[start..short_run_end(bytes, start, JUDGED, is_word_byte)];
    if word.starts_with("eyJ") {
        return json_web_token(text, start);
    }
    // The header's JSON may have a space or a line break after its brace.
    if starts_with_any(word, &["eyAi", "ewo", "ew0K"])
        && word.len() >= 20
        && looks_random(word)
        && let Some(span) = json_web_token(text, start)
    {
        return Some(span);
    }
    if let Some(span) = azure_secret(text, start).or_else(|| shapes::token_at(text, start)) {
        return Some(span);
    }
    if word.len() < 14 {
        return None;
    }
    if let Some(span) = wrapped_json_web_token(text, start) {
        return Some(span);
    }
    let end = start + word.len();
    if let Some(bot) = telegram_bot_start(bytes, start, word) {
        return Some(bot..end);
    }
    if is_fixed_shape(word) || unlisted::has_secret_prefix(word) {
        return Some(start..run_end(bytes, end, is_word_byte));
    }
    let dotted = &text[start..short_run_end(bytes, end, JUDGED, is_dotted_byte)];
    let dotted = dotted.trim_end_matches('.');
    is_discord_token(dotted).then_some(start..start + dotted.len())
}

/// `ghs_4821_eyJ…`: a service's prefix, and then a token whose dots are part of it.
fn wrapped_json_web_token(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST_PREFIX: usize = 40;
    let bytes = text.as_bytes();
    let head = &bytes[start..short_run_end(bytes, start, LONGEST_PREFIX, is_word_byte)];
    let is_header = |at: &usize| head[..*at].ends_with(b"_ey") || head[..*at].ends_with(b"-ey");
    let header = memchr::memchr_iter(b'J', head).find(is_header)? - "ey".len();
    json_web_token(text, start + header).map(|token| start..token.end)
}

fn json_web_token(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let header_end = run_end(bytes, start, is_word_byte);
    let mut end = header_end;
    let mut parts = 1;
    // A signed token has three parts, and an encrypted one five, of which one may be empty.
    while parts < 5 && bytes.get(end) == Some(&b'.') {
        end = run_end(bytes, end + 1, is_word_byte);
        parts += 1;
    }
    let token = text[start..end].trim_end_matches('.');
    let is_signed = token.matches('.').count() >= 2 && token.len() >= 40;
    // Cloudflare's tunnels have a token of one part, which begins `{"a":"`.
    let is_tunnel = token.starts_with("eyJhIjoi") && token.len() >= 120;
    (is_signed || is_tunnel).then_some(start..start + token.len())
}

/// Azure marks its secrets at a fixed offset.
fn azure_secret(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text.as_bytes()[start..];
    let has =
        |offset: usize, marker: &[u8]| rest.get(offset..offset + marker.len()) == Some(marker);
    let (length, lengths) = if has(4, b"Q~") || has(2, b"Q~") {
        let is_part = |byte| is_dotted_byte(byte) || byte == b'~';
        (short_run_end(rest, 0, 40, is_part), 37..=40)
    } else if has(52, b"JQQJ9") {
        (short_run_end(rest, 0, 90, is_base64), 84..=88)
    } else if has(76, b"+ASt") || has(76, b"ACDb") || has(76, b"+ABa") {
        (short_run_end(rest, 0, 90, is_base64), 88..=88)
    } else {
        return None;
    };
    lengths.contains(&length).then_some(start..start + length)
}

/// Telegram's tokens are the bot's number, a colon and 35 characters.
fn telegram_bot_start(bytes: &[u8], start: usize, word: &str) -> Option<usize> {
    if !(34..=35).contains(&word.len()) || !word.starts_with('A') {
        return None;
    }
    let colon = bytes[..start].strip_suffix(b":")?.len();
    let number = run_start(bytes, colon, 12, |byte| byte.is_ascii_digit());
    (colon - number >= 8).then_some(number)
}

/// The keys of AWS and Firebase.
fn is_fixed_shape(word: &str) -> bool {
    let is_aws = starts_with_any(word, &["AKIA", "ASIA", "ABIA", "ACCA"])
        && word.len() == 20
        && word
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    is_aws || (word.starts_with("APA91b") && word.len() == JUDGED)
}

fn is_discord_token(token: &str) -> bool {
    let mut parts = token.split('.');
    let (Some(id), Some(time), Some(secret), None) =
        (parts.next(), parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    id.starts_with(['M', 'N', 'O'])
        && (23..=28).contains(&id.len())
        && (6..=7).contains(&time.len())
        && secret.len() >= 27
        && looks_random(token)
}
