//! HTTP's own carriers of credentials: cookies, and `Authorization`.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::hit::Hit;
use super::literals::{Extent, Literal};
use super::names::{Role, role_of};
use super::placeholders::{is_placeholder, is_sample};
use super::scan::short_run_end;
use super::scan::{is_among, is_blank, is_key_byte, is_quote, is_word_byte};
use super::values::{Form, JUDGED};
use super::words::{ends_in, has_equals_sign};

const COOKIE_NAMES: &[&str] = &["cookie", "set-cookie", "--cookie", "document.cookie"];

/// Finds what follows the name, if it is one of HTTP's.
pub fn find(text: &str, name: Range<usize>, hits: &mut Vec<Hit>) {
    let word = &text[name.clone()];
    let is_link = |byte| is_blank(byte) || is_quote(byte) || b":=,\\]>".contains(&byte);
    let start = || short_run_end(text.as_bytes(), name.end, 8, is_link);
    if is_among(word, &["basic", "auth", "_auth"]) {
        hits.extend(encoded_login(text, start()).map(Hit::credential));
    } else if ends_in(word, &["authorization"]) {
        hits.extend(after_scheme(text, start()).map(Hit::credential));
    } else if is_among(word, COOKIE_NAMES) {
        find_cookies(text, start(), hits);
    }
}

/// The values in `a=1; b=2` that could be a session.
pub fn find_cookies(text: &str, mut at: usize, hits: &mut Vec<Hit>) {
    const MOST_COOKIES: usize = 64;
    let bytes = text.as_bytes();
    for _ in 0..MOST_COOKIES {
        let sign = short_run_end(bytes, at, 80, |byte| is_word_byte(byte) || byte == b'.');
        if sign == at || bytes.get(sign) != Some(&b'=') {
            return;
        }
        let end = short_run_end(bytes, sign + 1, JUDGED, |byte| {
            byte.is_ascii_graphic() && !is_quote(byte) && !b";,\\".contains(&byte)
        });
        let name = text[at..sign].to_ascii_lowercase();
        let is_login = name.contains("sess") || name.ends_with("sid") || role_of(&name).is_some();
        let role = if is_login { Role::Secret } else { Role::Key };
        let is_attribute = matches!(&*name, "path" | "domain" | "expires");
        let literal = Literal::new(sign + 1..end, Form::Quoted);
        let secret = literal.secret(text, role).filter(|_| !is_attribute);
        let end = secret.as_ref().map_or(end, |span| span.end);
        hits.extend(secret.map(Hit::credential));
        if bytes.get(end) != Some(&b';') {
            return;
        }
        at = short_run_end(bytes, end + 1, 2, is_blank);
    }
}

/// The credential after any scheme. One that is a list of fields is left to their names.
fn after_scheme(text: &str, scheme: usize) -> Option<Range<usize>> {
    let space = short_run_end(text.as_bytes(), scheme, 24, is_word_byte);
    if !text[space..].starts_with(' ') || text[scheme..space].eq_ignore_ascii_case("basic") {
        return None;
    }
    let literal = Literal::at(text, space + 1, Extent::Field, Form::Bare)?;
    let has_fields = has_equals_sign(&text[literal.span.clone()]);
    let is_field =
        text[literal.span.end..].starts_with('"') && text[..literal.span.end].ends_with('=');
    let role = if is_field || space == scheme {
        Role::Key
    } else {
        Role::Secret
    };
    literal.secret(text, role).filter(|_| !has_fields)
}

/// `user:password` in Base64.
fn encoded_login(text: &str, start: usize) -> Option<Range<usize>> {
    let end = short_run_end(text.as_bytes(), start, 400, |byte| {
        is_key_byte(byte) && byte != b'.'
    });
    let login = String::from_utf8(STANDARD.decode(&text[start..end]).ok()?).ok()?;
    let (user, password) = login.split_once(':')?;
    let secret = if password.is_empty() { user } else { password };
    (login.len() >= 6 && !is_sample(secret) && !is_placeholder(secret)).then_some(start..end)
}
