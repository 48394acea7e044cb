//! Secrets that a name gives away. This finds the names, and asks what could hold their values.

use std::iter::successors;
use std::ops::Range;

use super::hit::Hit;
use super::links::Site;
use super::literals::{Extent, Literal};
use super::names::{Role, is_qualifier, role_of, role_of_korean};
use super::scan::{
    Stems, contains_any, is_dotted_byte, is_key_byte, line_after, line_before, run_start,
    short_run_end, skip_spaces,
};
use super::values::{Form, is_secret};
use super::{fields, headers, logins, nearby, settings, tables};

/// Every name of interest holds one of these. A word that begins with three common letters, such
/// as `connect` or `secret`, is listed by its end.
#[rustfmt::skip]
static STEMS: Stems = Stems::new(&[
    "key", "token", "pass", "ecret", "auth", "cred", "pwd", "_pw", ".pw", "pw:", "pw=", "pw\"",
    "pw ", "_pat", "pat:", "pat ", "pat=", "psk", "jwt", "salt", "pepper", "mnemonic", "bearer",
    "sic ", "kakaoak", "cookie", "sess", "sig=", "ified ", "비밀번호", "비밀 번호", "비밀키",
    "비번", "암호", "패스워드", "토큰", "시크릿", "인증키", "키", "gin(", "gin ", "nnect(",
    "nnection(", "pdo(", "계정", "mmunity",
]);
const LONGEST_NAME: usize = 64;

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let mut at = 0;
    let mut tables_end = 0;
    while let Some(stem) = STEMS.next(text.as_bytes(), at) {
        let name = name_around(text, stem.clone());
        at = name.end.max(stem.start + 1);
        let found = hits.len();
        headers::find(text, name.clone(), hits);
        if hits.len() == found {
            let site = role_at(text, name.clone()).map(|role| Site {
                text,
                name: name.clone(),
                role,
            });
            let value = logins::in_pair(text, name.clone())
                .or_else(|| site.as_ref().and_then(value_of))
                .or_else(|| logins::in_call(text, name.clone()));
            match value {
                Some(_) if is_in_badge(text, name.clone()) => {}
                Some(span) => {
                    let list = successors(Some(span), |span| next_in_list(text, span.end));
                    hits.extend(list.map(Hit::credential));
                }
                None if name.start >= tables_end && site.is_some() => {
                    tables_end = tables::find(text, name, hits);
                    continue;
                }
                None => {}
            }
        }
        at = hits[found..]
            .iter()
            .fold(at, |at, hit| at.max(hit.span.end));
    }
}

fn value_of(site: &Site) -> Option<Range<usize>> {
    site.value()
        .or_else(|| settings::hex_key(site.text, site.name.clone()))
        .or_else(|| fields::value_of(site))
        .or_else(|| nearby::value_of(site))
}

/// The key after this one in `["…", "…"]`.
fn next_in_list(text: &str, end: usize) -> Option<Range<usize>> {
    let rest = text[end..].strip_prefix(['"', '\''])?.strip_prefix(',')?;
    let start = skip_spaces(text, text.len() - rest.len(), 80);
    let literal = Literal::at(text, start, Extent::Field, Form::Bare)?;
    let is_item =
        literal.form == Form::Quoted && !text[literal.span.end..].get(1..)?.starts_with(':');
    literal.secret(text, Role::Vague).filter(|_| is_item)
}

/// Whether a JSON field is a credential by its name.
pub fn is_credential_field(name: &str, value: &str) -> bool {
    let role = role_of(name).or_else(|| role_of_korean(name));
    !value.contains('\n') && role.is_some_and(|role| is_secret(value, role, Form::Quoted))
}

fn name_around(text: &str, stem: Range<usize>) -> Range<usize> {
    let bytes = text.as_bytes();
    if !bytes[stem.start].is_ascii() {
        return stem;
    }

    let mut start = run_start(bytes, stem.start, LONGEST_NAME, is_dotted_byte);
    let mut end = short_run_end(bytes, stem.start, LONGEST_NAME, is_dotted_byte);
    // In JSON and in URLs the tail of an escape touches the name.
    if start < stem.start && bytes[..start].ends_with(b"\\") && b"nrt".contains(&bytes[start]) {
        start += 1;
    }
    if start + 2 <= stem.start && bytes[..start].ends_with(b"%") {
        start += 2;
    }
    while matches!(bytes[end - 1], b'.' | b'-') {
        end -= 1;
    }
    // A label goes on after a space: "Password staging".
    if bytes.get(end) == Some(&b' ') {
        let next = short_run_end(bytes, end + 1, 12, is_dotted_byte);
        let is_whole = bytes
            .get(next)
            .is_some_and(|byte| b" :|<*\t".contains(byte));
        if is_whole && next - end > 3 && is_qualifier(&text[end + 1..next]) {
            end = next;
        }
    }
    start..end
}

fn role_at(text: &str, name: Range<usize>) -> Option<Role> {
    let bytes = text.as_bytes();
    let word = &text[name.clone()];
    if !word.is_ascii() {
        return role_of_korean(word).filter(|_| !is_in_korean_word(text, name));
    }
    // SQL's `IDENTIFIED BY`, and SNMP's name for a password.
    if word.eq_ignore_ascii_case("identified")
        || (word == "community" && line_before(text, name.start, 40).contains("snmp"))
    {
        return Some(Role::Password);
    }
    let role = role_of(word)?;
    if role != Role::Vague {
        return Some(role);
    }
    // Prose and labels write a name as two words: "API key".
    let before = &bytes[..name.start];
    if before.ends_with(b" ") && word[..3].eq_ignore_ascii_case("key") {
        let start = run_start(bytes, name.start - 1, 24, |byte| byte.is_ascii_alphabetic());
        let role = role_of(&text[start..name.end]);
        if role != Some(Role::Vague) {
            return role;
        }
    }
    // These are the commonest names by far, and are left at once unless a long word follows.
    let value = short_run_end(bytes, name.end, 24, |byte| !byte.is_ascii_alphanumeric());
    if short_run_end(bytes, value, 12, is_key_byte) - value < 12 {
        return None;
    }
    let is_parameter = before.ends_with(b"?") || before.ends_with(b"&") || word.starts_with("--");
    let is_key = is_parameter && word.ends_with("key");
    Some(if is_key { Role::Key } else { role })
}

/// 암호화 and 키보드 only begin like a name. A particle may follow one.
fn is_in_korean_word(text: &str, name: Range<usize>) -> bool {
    let is_syllable = |c: &char| ('가'..='힣').contains(c);
    let next = text[name.end..].chars().next().filter(is_syllable);
    next.is_some_and(|next| !"는은가이를을도로으요값인랑와과".contains(next))
}

/// A badge's token only draws the badge, and is published with it.
fn is_in_badge(text: &str, name: Range<usize>) -> bool {
    let before = line_before(text, name.start, 200);
    let url = before.rsplit([' ', '(', '"']).next().unwrap_or_default();
    before.ends_with(['?', '&'])
        && line_after(text, name.start, 6) == "token="
        && contains_any(url, &["badge", ".svg", "shields.io"])
}
