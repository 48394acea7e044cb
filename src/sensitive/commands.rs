//! Secrets on a command line, which only the program gives away.

use std::ops::Range;

use memchr::memmem;

use super::headers::find_cookies;
use super::hit::Hit;
use super::literals::{Extent, Literal};
use super::names::{Role, role_of};
use super::scan::span_of;
use super::scan::{is_quote, is_word_byte, line_after, line_before, run_start, short_run_end};
use super::values::{Form, is_secret};
use super::words::is_lower_word;

/// An option that takes a password, after any of these words.
#[rustfmt::skip]
const PASSWORD_OPTIONS: &[(&str, &[&str])] = &[
    ("-p", &[
        "login", "sshpass", "twine", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport",
        "mongoimport", "cqlsh", "cypher-shell", "xfreerdp", "rdesktop", "rabbitmqadmin",
    ]),
    ("-P", &["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"]),
    ("-a", &["redis-cli", "valkey-cli", "redis-benchmark"]),
    ("-w", &["ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "add-generic-password"]),
    ("-N", &["ssh-keygen"]),
    ("-k", &["openssl"]),
];
/// These take a password only when it touches `-p`.
#[rustfmt::skip]
const ATTACHED: &[&str] = &[
    "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z", "7za",
    "unrar", "sshpass", "login",
];

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    for space in memmem::find_iter(bytes, " -") {
        let end = short_run_end(bytes, space + 1, 12, is_word_byte);
        let value = end + usize::from(bytes.get(end) == Some(&b' '));
        let span = match &text[space + 1..end] {
            "-b" => {
                find_cookies(text, short_run_end(bytes, value, 1, is_quote), hits);
                None
            }
            "-u" | "-U" | "--user" | "--proxy-user" | "--auth" => login(text, value),
            "-a" => login(text, value)
                .filter(|password| text[..password.start].ends_with(':'))
                .or_else(|| password_option(text, space + 1)),
            _ => password_option(text, space + 1),
        };
        hits.extend(span.map(Hit::credential));
    }
    for pipe in memmem::find_iter(bytes, " | ") {
        hits.extend(piped(text, pipe).map(Hit::credential));
    }
}

/// The password in `user:password`, or the key in `key:`.
fn login(text: &str, start: usize) -> Option<Range<usize>> {
    let literal = Literal::at(text, start, Extent::Word, Form::Data)?;
    let (user, password) = text[literal.span].split_once([':', '%', ','])?;
    // `docker run -u 1000:1000` and `-u app:staff` name a user and a group.
    let is_word = is_lower_word(password);
    let is_group = user == password
        || user.len() < 2
        || password.starts_with("//")
        || password.parse::<u16>().is_ok();
    let form = if is_word { Form::Bare } else { Form::Data };
    if !is_group && is_secret(password, Role::Password, form) {
        return Some(span_of(text, password));
    }
    is_secret(user, Role::Key, Form::Data).then(|| span_of(text, user))
}

fn password_option(text: &str, start: usize) -> Option<Range<usize>> {
    let option = text.get(start..start + 2)?;
    let (_, programs) = PASSWORD_OPTIONS.iter().find(|(name, _)| *name == option)?;
    let (programs, value) = match text.as_bytes().get(start + 2)? {
        b' ' | b'=' => (*programs, start + 3),
        _ if option == "-p" => (ATTACHED, start + 2),
        _ => return None,
    };
    let password =
        Literal::at(text, value, Extent::Word, Form::Data)?.secret(text, Role::Password)?;
    if text[value..].starts_with("--") || text[password.clone()].parse::<u16>().is_ok() {
        return None;
    }
    let command = command_before(text, start);
    // Whatever the program, `-p` straight after a user's name is a password.
    let follows_user = matches!(
        command.rsplit(' ').nth(2),
        Some("-u" | "-U" | "--user" | "--username")
    );
    // MySQL's clients ask for the password then, and what follows is a database.
    let asks = || command.contains("mysql") || command.contains("mariadb");
    if follows_user
        && !asks()
        && option.eq_ignore_ascii_case("-p")
        && is_secret(&text[password.clone()], Role::Secret, Form::Bare)
    {
        return Some(password);
    }
    let mut words = command.rsplit([' ', '/', '"', '\'', '`', '(']);
    // `ssh -p` after `sshpass` is a port.
    let program = words.find(|word| programs.contains(word) || matches!(*word, "ssh" | "scp"))?;
    programs.contains(&program).then_some(password)
}

/// The command up to `end`, with the lines that it is continued from.
fn command_before(text: &str, end: usize) -> &str {
    let bytes = text.as_bytes();
    let mut start = end;
    while end - start < 300 {
        start = run_start(bytes, start, 300, |byte| {
            byte.is_ascii() && !b"\n;|&".contains(&byte)
        });
        let mut continuations = ["\\\n", "\\\r\n"].into_iter();
        match continuations.find(|ending| text[..start].ends_with(ending)) {
            Some(ending) => start -= ending.len(),
            None => break,
        }
    }
    &text[start..end]
}

/// `echo … | docker login --password-stdin`, and whatever else reads a secret from a pipe.
fn piped(text: &str, pipe: usize) -> Option<Range<usize>> {
    let before = line_before(text, pipe, 240);
    let (_, arguments) = before
        .rsplit_once("echo ")
        .or_else(|| before.rsplit_once("printf "))?;
    let argument = ["-n ", "'%s' ", "\"%s\" ", "%s "]
        .iter()
        .find_map(|option| arguments.strip_prefix(option))
        .unwrap_or(arguments);
    let start = span_of(text, argument).start;
    let literal = Literal::at(text, start, Extent::Word, Form::Bare)?;
    if literal.span.len() < 6 || literal.span.end + 1 < pipe {
        return None;
    }
    let mut reader = line_after(text, pipe + 3, 160).split(' ');
    let tells = |word: &&str| {
        matches!(*word, "chpasswd" | "--password-stdin" | "-S") || role_of(word).is_some()
    };
    match reader.find(tells)? {
        "chpasswd" => login(text, start),
        "--password-stdin" | "-S" => literal.secret(text, Role::Password),
        name => literal.secret(text, role_of(name)?.min(Role::Secret)),
    }
}
