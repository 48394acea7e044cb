//! A secret that only its position among a command's arguments gives away.

use std::ops::Range;

use memchr::memmem;

use super::hit::Hit;
use super::literals::{Extent, Literal};
use super::names::Role;
use super::scan::{is_quote, line_after, span_of};
use super::values::Form;

const REACH: usize = 240;
/// What the secret follows, and how many arguments that are not options stand between them.
const COMMANDS: &[(&str, usize, Role)] = &[
    ("net user ", 1, Role::Password),
    ("ctl add_user ", 1, Role::Password),
    ("ctl change_password ", 1, Role::Password),
    ("AUTH ", 1, Role::Secret),
    (".pfx /p ", 0, Role::Password),
    ("vault login ", 0, Role::Key),
];

/// With `-b` these take the password last. Without it they ask, and the last word is the user.
const BATCH_COMMANDS: &[&str] = &["htpasswd", "mosquitto_passwd"];

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    for start in memmem::find_iter(text.as_bytes(), "passwd -") {
        let end = start + "passwd".len();
        if BATCH_COMMANDS.iter().any(|it| text[..end].ends_with(it)) {
            hits.extend(last_in_batch(text, line_after(text, end, REACH)).map(Hit::credential));
        }
    }
    for (command, position, role) in COMMANDS {
        for start in memmem::find_iter(text.as_bytes(), command) {
            let line = line_after(text, start + command.len(), REACH);
            let is_word = !text[..start].ends_with(['_', '.']);
            if is_word {
                hits.extend(argument(text, line, *position, *role).map(Hit::credential));
            }
        }
    }
}

/// The words up to the end of the command.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace()
        .take_while(|word| !word.starts_with(['|', '>', '&', '#']))
}

fn last_in_batch(text: &str, line: &str) -> Option<Range<usize>> {
    words(line).find(|word| word.starts_with('-') && word.contains('b'))?;
    let last = words(line).skip(2).last()?;
    let literal = Literal::at(text, span_of(text, last).start, Extent::Field, Form::Bare)?;
    literal.secret(text, Role::Password)
}

fn argument(text: &str, line: &str, position: usize, role: Role) -> Option<Range<usize>> {
    let mut arguments = words(line).filter(|word| !word.starts_with('-'));
    let word = arguments.nth(position)?;
    // A sentence about the command goes on where the command would end.
    let goes_on = position > 0 && arguments.any(|rest| !rest.starts_with('/'));
    if goes_on && !is_quote(word.as_bytes()[0]) {
        return None;
    }
    Literal::at(text, span_of(text, word).start, Extent::Word, Form::Bare)?.secret(text, role)
}
