//! Text that is known to come from a secret store, where a value needs no name or shape.

use super::hit::Hit;
use super::names::{Role, is_aspect, role_of};
use super::placeholders::{is_keyword, is_placeholder, is_reference};
use super::scan::{is_among, is_dotted_byte, span_of, without_line_number};
use super::values::{Form, is_secret};
use super::words::{has_digit, has_random_stretch, is_hex, is_number, pieces};

/// Beside `is_aspect`, how the names of ordinary settings end.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "model", "region", "zone", "tz", "timezone", "locale", "lang", "bucket", "image", "tag",
    "branch", "database", "db", "schema", "login", "email", "project", "level", "port", "server",
    "hostname", "cluster", "namespace", "context", "date", "time", "account", "from",
];
/// What commands print on a line of its own.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "done", "okay", "success", "failed", "error", "exists", "found", "finished", "aborted",
    "killed", "terminated", "root", "main", "master", "linux", "darwin",
];

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let lines = text.lines().map(without_line_number);
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let mut is_first = true;
    while let Some(line) = lines.next() {
        // A store prints the secret first: alone, or before lines such as `login: kim`.
        let is_leading = is_first
            && lines
                .peek()
                .is_none_or(|next| next.contains(": ") || is_among(next, REMARKS));
        let secret = match setting(line) {
            _ if line.starts_with("# ") || line.starts_with("//") => None,
            _ if is_pgpass_entry(line) => line.splitn(5, ':').last(),
            Some((name, value)) if is_secret_setting(name, value) => Some(value),
            Some(_) if !is_leading || line.contains(' ') => netrc_password(line),
            Some((name, _)) if !has_digit(name) => None,
            _ if is_bare_secret(line, is_leading) => Some(line),
            _ => netrc_password(line),
        };
        hits.extend(secret.map(|value| Hit::credential(span_of(text, value))));
        is_first = false;
    }
}

/// The name and the value in a line of an environment file, INI, YAML or JSON.
fn setting(line: &str) -> Option<(&str, &str)> {
    let mut leads = ["export ", "declare -x ", "- ", "#"].into_iter();
    let line = leads
        .find_map(|lead| line.strip_prefix(lead))
        .unwrap_or(line);
    let (name, value) = line.split_once(['=', ':'])?;
    // `grep` puts the file's name and the line's number first.
    if line[name.len()..].starts_with(':')
        && name.contains(['.', '/'])
        && !value.starts_with([' ', '/'])
    {
        let inner = without_line_number(value);
        let is_setting = inner
            .split_once('=')
            .is_some_and(|(name, _)| !name.contains(':'));
        return setting(inner).filter(|_| is_setting);
    }
    let name = name.trim().trim_matches(['"', '\'']);
    let is_name = name.bytes().all(is_dotted_byte);
    let is_padding = line.ends_with('=') && value.len() <= 1 && has_random_stretch(name);
    let is_jumble = has_digit(name) && is_secret(name, Role::Key, Form::Data);
    if name.is_empty() || !is_name || is_padding || is_jumble || value.starts_with("//") {
        return None;
    }
    Some((name, without_quotes_and_comment(value.trim())))
}

fn without_quotes_and_comment(value: &str) -> &str {
    let before = |text, end: &str| str::split_once(text, end).map_or(text, |(start, _)| start);
    let Some(quote @ ('"' | '\'')) = value.chars().next() else {
        return before(before(value, " #"), "\t#").trim_end_matches([' ', '\t', ',']);
    };
    match value[1..].rsplit_once(quote) {
        Some((inside, _)) => before(inside, &format!("{quote} #")),
        None => &value[1..],
    }
}

fn is_secret_setting(name: &str, value: &str) -> bool {
    let last = pieces(name).last().unwrap_or_default();
    let is_structure = !value.contains(char::is_alphanumeric);
    if is_structure || is_keyword(value) || is_placeholder(value) || value.starts_with("${") {
        return false;
    }
    // A URL is a secret if it holds one, as a webhook's does; `find` takes a password out of it.
    if value.contains("://") {
        return !value.contains('@')
            && has_random_stretch(value)
            && name.to_ascii_lowercase().contains("hook");
    }
    let role = role_of(name).or(is_among(last, &["pin", "otp", "seed"]).then_some(Role::Password));
    match role {
        _ if is_reference(value) => false,
        Some(Role::Password | Role::Secret) => value.len() >= 3,
        Some(Role::Key) if is_among(last, &["key", "salt", "pepper"]) => value.len() >= 4,
        _ if is_aspect(last) || is_among(last, SETTINGS) => {
            is_secret(value, Role::Vague, Form::Data)
        }
        _ => is_odd(value),
    }
}

/// Random, or a word that was made into a password.
fn is_odd(value: &str) -> bool {
    let is_listing = value.matches(['-', '.', '_', '/', ':', ',']).count() >= 2;
    let role = if is_listing { Role::Key } else { Role::Secret };
    is_secret(value, role, Form::Quoted)
}

fn is_bare_secret(line: &str, is_leading: bool) -> bool {
    if !is_leading {
        let is_commit = is_hex(line) && line.len() < 16;
        let is_file =
            line.contains('.') && !has_random_stretch(line) && line.bytes().all(is_dotted_byte);
        return !(line.contains(' ') || is_commit || is_file) && is_odd(line);
    }
    if line.contains(' ') {
        return is_secret(line, Role::Password, Form::Quoted);
    }
    let is_markup = line.starts_with(['[', '{', '<']) && line.ends_with([']', '}', '>']);
    line.len() >= if is_number(line) { 6 } else { 4 }
        && line.contains(char::is_alphanumeric)
        && !(is_markup || is_keyword(line) || is_placeholder(line) || is_reference(line))
        && !is_among(line.trim_end_matches(['.', '!']), REMARKS)
}

fn is_pgpass_entry(line: &str) -> bool {
    let fields: Vec<_> = line.splitn(5, ':').collect();
    match fields[..] {
        [_, port, database, user, _] => {
            let is_port = port == "*" || (is_number(port) && port.len() >= 4);
            is_port && !is_number(database) && !line[..span_of(line, user).end].contains([' ', '='])
        }
        _ => false,
    }
}

fn netrc_password(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let first = words.clone().next()?;
    let is_entry = is_among(first, &["machine", "default", "login", "password"]);
    words.find(|word| *word == "password")?;
    let password = words.next()?.trim_matches('"');
    let is_last = words
        .next()
        .is_none_or(|next| is_among(next, &["account", "login", "machine"]));
    (is_entry && is_last).then_some(password)
}
