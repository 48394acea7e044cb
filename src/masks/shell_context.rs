//! Which layers of quoting surround a place in a command. A probe that each kind of quoting reads
//! differently is put there, and the command is parsed.

use super::quoting::Quoting;
use crate::shell::ast::{Command, CommandKind, List, Part, RedirectKind, Word};
use crate::shell::{self, MAX_NESTING};

/// Stands at the place in question.
pub const PLACE: &str = "IRISxPLACEx";
const PROBE: &str = r#"\$\t\"''"#;
const PROBE_END: &str = "xENDx";
const READINGS: [(&str, Quoting); 6] = [
    ("$t\"", Quoting::Bare),
    (r#"\$\t\""#, Quoting::Single),
    (r#"$\t"''"#, Quoting::Double),
    ("\\$\t\"", Quoting::Escapes),
    (r#"$\t\"''"#, Quoting::HereDocument),
    (PROBE, Quoting::QuotedHereDocument),
];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", "su"];
const OTHER_LANGUAGES: &[&str] = &["awk", "gawk", "node", "ruby", "php"];

/// The word or the input that holds the place.
struct Holder {
    text: String,
    /// The words of its command that come before it.
    after: Vec<String>,
    is_input: bool,
}

/// The readers of `PLACE` in a command, outermost first. `None` if that cannot be told.
pub fn readers(command: &str) -> Option<Vec<Quoting>> {
    let mut readers = Vec::new();
    let mut script = command.to_owned();
    while readers.len() < MAX_NESTING {
        let probed = holder(&script.replace(PLACE, &[PLACE, PROBE, PROBE_END].concat()))?;
        let (reading, _) = probed.text.split_once(PLACE)?.1.split_once(PROBE_END)?;
        let (_, quoting) = READINGS.into_iter().find(|(known, _)| *known == reading)?;
        readers.push(quoting);
        let holder = holder(&script)?;
        if !holder.is_shell_script() {
            readers.extend(holder.other_reader());
            return Some(readers);
        }
        script = holder.text;
    }
    None
}

impl Holder {
    /// The words between the last such program and the holder, if it follows one.
    fn after_program(&self, is_program: impl Fn(&str) -> bool) -> Option<&[String]> {
        let name = |word: &String| word.rsplit('/').next().is_some_and(&is_program);
        Some(&self.after[self.after.iter().rposition(name)? + 1..])
    }

    /// Whether it is what `-c` takes, or the input, of such a program that is given no script.
    fn is_code_of(&self, is_program: impl Fn(&str) -> bool) -> bool {
        let Some(words) = self.after_program(is_program) else {
            return false;
        };
        let takes_code =
            |word: &String| word.starts_with('-') && !word.starts_with("--") && word.ends_with('c');
        let has_script = words
            .iter()
            .any(|word| word.contains(['.', '/']) || word == "-m");
        !has_script && (self.is_input || words.last().is_some_and(takes_code))
    }

    fn is_shell_script(&self) -> bool {
        // `ssh` and `eval` join their words and parse them again. `ssh host cat` reads data.
        let joins = |name: &str| name == "ssh" || name == "eval";
        let is_joined = !self.is_input && self.after_program(joins).is_some();
        is_joined || self.is_code_of(|name| SHELLS.contains(&name))
    }

    fn other_reader(&self) -> Option<Quoting> {
        let (before, _) = self.text.split_once(PLACE)?;
        if self.is_code_of(|name| name.starts_with("python")) {
            return Some(Quoting::in_python(before));
        }
        let options = |programs: &[&str]| {
            self.after_program(|name| programs.contains(&name))
                .filter(|_| !self.is_input)
        };
        if options(&["printf"]).is_some_and(<[_]>::is_empty) {
            return Some(Quoting::Format);
        }
        if options(&["sed"]).is_some() {
            return Some(substitution(before, "&"));
        }
        if options(&["perl"]).is_some() {
            return Some(substitution(before, "$@"));
        }
        options(OTHER_LANGUAGES).map(|_| Quoting::Unknown)
    }
}

/// Only the second half of `s/old/new/` is text. The rest is a pattern, or code.
fn substitution(before: &str, special: &str) -> Quoting {
    for delimiter in "/|#,@!:;%~".chars() {
        let unescaped = before.replace(&format!("\\{delimiter}"), "");
        let mut parts = unescaped.rsplit(delimiter);
        if parts.nth(2).is_some_and(|command| command.ends_with('s')) {
            return Quoting::Replacement(format!("{special}{delimiter}"));
        }
    }
    Quoting::Unknown
}

fn holder(script: &str) -> Option<Holder> {
    in_list(&shell::parse(script, 0).ok()?.commands)
}

fn in_list(list: &List) -> Option<Holder> {
    let mut commands = list.iter().flat_map(|pipeline| &pipeline.commands);
    commands.find_map(in_command)
}

fn in_command(command: &Command) -> Option<Holder> {
    let mut words: Vec<&Word> = Vec::new();
    let mut body = None;
    match &command.kind {
        CommandKind::Simple {
            assignments,
            words: arguments,
        } => {
            words.extend(assignments.iter().map(|assignment| &assignment.value));
            words.extend(arguments);
        }
        CommandKind::Subshell(list) => body = Some(list),
        CommandKind::Block {
            words: expanded,
            body: list,
            arms,
        } => {
            if let Some(holder) = arms.iter().find_map(in_list) {
                return Some(holder);
            }
            words.extend(expanded);
            body = Some(list);
        }
        CommandKind::Loop {
            items, body: list, ..
        } => {
            words.extend(items.iter().flatten());
            body = Some(list);
        }
        CommandKind::Function { body, .. } => return in_command(body),
    }
    let mut after = Vec::new();
    for word in words {
        if let Some(holder) = in_word(word, &after, false) {
            return Some(holder);
        }
        after.push(text_of(word));
    }
    let mut redirects = command.redirects.iter();
    let in_redirect = redirects.find_map(|redirect| match &redirect.kind {
        RedirectKind::HereString(word) => in_word(word, &after, true),
        RedirectKind::HereDocument(word) => in_word(word.get()?, &after, true),
        RedirectKind::Read(word)
        | RedirectKind::Write(word)
        | RedirectKind::Append(word)
        | RedirectKind::Duplicate { target: word, .. } => in_word(word, &[], false),
    });
    in_redirect.or_else(|| in_list(body?))
}

fn in_word(word: &Word, after: &[String], is_input: bool) -> Option<Holder> {
    let text = text_of(word);
    if text.contains(PLACE) {
        return Some(Holder {
            text,
            after: after.to_vec(),
            is_input,
        });
    }
    word.iter().find_map(|part| match part {
        Part::Text { .. } | Part::Arithmetic(_) => None,
        Part::Parameter { operand, .. } => in_word(operand, &[], false),
        Part::Substitution { body, .. } => in_list(body),
        Part::Process { body, .. } => in_list(body),
        Part::Array(words) => words.iter().find_map(|word| in_word(word, &[], false)),
    })
}

/// The word without its quotes, and with `_` for each expansion.
fn text_of(word: &Word) -> String {
    let pieces = word.iter().map(|part| match part {
        Part::Text { text, .. } => text.as_str(),
        _ => "_",
    });
    pieces.collect()
}
