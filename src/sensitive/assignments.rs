//! Secrets that are known by what stands before them: a name, an option, a header or a URL's user.

use std::ops::Range;

use memchr::{memchr2_iter, memmem};

use super::hit::{DataKind, Hit, MASK_PREFIX};
use super::names::{is_everyday_word, is_placeholder, is_secret_name};
use super::scan::{is_word_byte, run_end, run_start};

const LONGEST_VALUE: usize = 2_048;

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    let mut add =
        |kind, span: Option<Range<usize>>| hits.extend(span.map(|span| Hit { kind, span }));
    for sign in memchr2_iter(b'=', b':', bytes) {
        if bytes[sign..].starts_with(b"://") {
            add(DataKind::UrlPassword, url_password(text, sign + 3));
        } else {
            add(DataKind::Credential, assigned_value(text, sign));
        }
    }
    for scheme in ["Bearer ", "Basic ", ": token ", ": Token ", ": Bot "] {
        for start in memmem::find_iter(bytes, scheme) {
            add(
                DataKind::Credential,
                issued_value(text, start + scheme.len()),
            );
        }
    }
    for word in ["assword", "ASSWORD", "비밀번호", "비번"] {
        for start in memmem::find_iter(bytes, word) {
            add(
                DataKind::Credential,
                stated_password(text, start + word.len()),
            );
        }
    }
    for start in memmem::find_iter(bytes, "value: ") {
        add(DataKind::Credential, value_under_name(text, start));
    }
    for start in memmem::find_iter(bytes, " -") {
        add(DataKind::Credential, option_value(text, start + 1));
    }
}

/// Whether a JSON field is a credential by its name.
pub fn is_credential_field(name: &str, value: &str) -> bool {
    value.len() <= LONGEST_VALUE && is_secret_name(name) && is_literal(value, true)
}

fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let end = run_end(text.as_bytes(), start, |byte| {
        byte > b' ' && !b"/\"'<>\\".contains(&byte)
    });
    let at = start + text[start..end].rfind('@')?;
    // The colon in a masked user is no separator.
    let user = start
        + text[start..at]
            .strip_prefix(MASK_PREFIX)
            .map_or(0, |_| MASK_PREFIX.len());
    let password = user + text[user..at].find(':')? + 1..at;
    let value = &text[password.clone()];
    (value.len() >= 3 && !is_stand_in(value)).then_some(password)
}

fn assigned_value(text: &str, sign: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let name_end = run_start(bytes, sign, 4, |byte| {
        matches!(byte, b' ' | b'"' | b'\'' | b'\\' | b']')
    });
    let name = &text[run_start(bytes, name_end, 64, is_word_byte)..name_end];
    let names_a_secret = if name.is_empty() {
        ["비밀번호", "비번", "암호", "패스워드"]
            .iter()
            .any(|word| text[..name_end].ends_with(word))
    } else {
        let is_abbreviated = name.eq_ignore_ascii_case("pw") || name.eq_ignore_ascii_case("pwd");
        is_abbreviated || (name.len() >= 3 && is_secret_name(name))
    };
    if !names_a_secret {
        return None;
    }
    let start = run_end(bytes, sign + 1, |byte| byte == b' ' || byte == b'>');
    let (span, quoted) = value_at(text, start)?;
    // `NAME=value` is how environment files hold data; with spaces or a colon it may be code.
    let environment = bytes[sign] == b'='
        && name_end == sign
        && start == sign + 1
        && name == name.to_ascii_uppercase();
    is_literal(&text[span.clone()], quoted || environment).then_some(span)
}

/// The value after the word "password" with no sign between: in a sentence, SQL, Gradle or XML.
fn stated_password(text: &str, word_end: usize) -> Option<Range<usize>> {
    let rest = &text.as_bytes()[word_end..text.len().min(word_end + 60)];
    let link = [">", " is ", "는 ", "은 "]
        .into_iter()
        .find(|link| rest.starts_with(link.as_bytes()));
    let length = match (link, rest) {
        (Some(link), _) => link.len(),
        (_, [b' ', b'"' | b'\'', ..]) => 1,
        _ if rest.starts_with(b" for ") => memmem::find(rest, b" is ")? + 4,
        _ => return None,
    };
    let (span, quoted) = value_at(text, word_end + length)?;
    let value = text[span.clone()].split("</").next()?;
    is_literal(value, quoted).then_some(span.start..span.start + value.len())
}

/// Kubernetes and its kin write `name: DB_PASSWORD`, and `value: …` on the next line.
fn value_under_name(text: &str, label: usize) -> Option<Range<usize>> {
    let name_end = run_start(text.as_bytes(), label, 64, |byte| {
        b" \r\n\"'".contains(&byte)
    });
    let name_start = run_start(text.as_bytes(), name_end, 64, is_word_byte);
    let is_named = text[..name_start]
        .trim_end_matches(['"', '\''])
        .ends_with("name: ");
    let (span, _) = value_at(text, label + "value: ".len())?;
    (is_named
        && is_secret_name(&text[name_start..name_end])
        && is_literal(&text[span.clone()], true))
    .then_some(span)
}

/// The value after `--password`, `--token` and their kin, or the password in `-u user:password`.
fn option_value(text: &str, start: usize) -> Option<Range<usize>> {
    let end = run_end(text.as_bytes(), start, is_word_byte);
    let option = &text[start..end];
    if let Some(password) = short_password_option(text, start) {
        return Some(password);
    }
    let user = matches!(option, "-u" | "--user");
    if !text[end..].starts_with(' ')
        || !(user || (option.starts_with("--") && is_secret_name(&option[2..])))
    {
        return None;
    }
    let (mut span, quoted) = value_at(text, end + 1)?;
    if user {
        span.start += text[span.clone()].find(':')? + 1;
    }
    is_literal(&text[span.clone()], quoted || user).then_some(span)
}

/// The value of an option that is a password only for the program before it.
fn short_password_option(text: &str, start: usize) -> Option<Range<usize>> {
    let (programs, length): (&[&str], _) = match text.as_bytes()[start..] {
        [_, b'p', b' ', ..] => (&["sshpass"], 3),
        [_, b'p', ..] => (
            &["sshpass", "mysql", "mysqldump", "mysqladmin", "mariadb"],
            2,
        ),
        [_, b'a', b' ', ..] => (&["redis-cli", "valkey-cli"], 3),
        _ => return None,
    };
    let command = &text.as_bytes()[run_start(text.as_bytes(), start, 200, |byte| {
        !b"\n;|&".contains(&byte)
    })..start];
    let words = String::from_utf8_lossy(command);
    let program = words
        .split([' ', '/', '"'])
        .rfind(|word| programs.contains(word) || *word == "ssh")?;
    let (span, _) = value_at(text, start + length)?;
    (program != "ssh" && is_literal(&text[span.clone()], true)).then_some(span)
}

/// The value that starts here, and whether it is in quotes.
fn value_at(text: &str, start: usize) -> Option<(Range<usize>, bool)> {
    let bytes = &text.as_bytes()[..text.len().min(start + LONGEST_VALUE)];
    let opening = start + usize::from(bytes.get(start) == Some(&b'\\'));
    let (span, quoted) = match bytes.get(opening) {
        Some(quote @ (b'"' | b'\'')) => (
            opening + 1..run_end(bytes, opening + 1, |byte| {
                byte != *quote && byte != b'\n' && byte != b'\\'
            }),
            true,
        ),
        _ => (
            start..run_end(bytes, start, |byte| {
                byte.is_ascii_graphic() && !b"\"'`,;&\\".contains(&byte)
            }),
            false,
        ),
    };
    (!span.is_empty() && text.is_char_boundary(span.end)).then_some((span, quoted))
}

fn is_stand_in(value: &str) -> bool {
    let variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '('])
            || name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    });
    variable
        || value.starts_with(['{', '<', '%', '[', '*', '='])
        || is_placeholder(value)
        || is_everyday_word(value)
}

/// Whether a value is the credential itself, not code, a path or a name for one.
fn is_literal(value: &str, is_data: bool) -> bool {
    let elsewhere = value.starts_with(['/', '~', '.', '-', ':', '!', '@']) || value.contains("://");
    if value.len() < 6
        || elsewhere
        || value.contains([' ', '(', '[', '<'])
        || !value.is_ascii()
        || is_stand_in(value)
    {
        return false;
    }
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let identifier = value
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || b"_-.".contains(&byte));
    if identifier {
        return is_data && value.len() >= 8 && !value.contains(['_', '-', '.']);
    }
    let member_access = value
        .split('.')
        .skip(1)
        .any(|part| part.bytes().all(|byte| !byte.is_ascii_digit()));
    has(u8::is_ascii_alphabetic)
        && (is_data || (value.len() >= 8 && has(u8::is_ascii_digit) && !member_access))
}

/// The value after a header's scheme, if it looks like one that a service issued.
fn issued_value(text: &str, start: usize) -> Option<Range<usize>> {
    let (span, _) = value_at(text, start)?;
    let value = &text[span.clone()];
    let is_word = !value
        .bytes()
        .any(|byte| byte.is_ascii_digit() || byte == b'=');
    (value.len() >= 16 && !is_word && !is_stand_in(value)).then_some(span)
}
