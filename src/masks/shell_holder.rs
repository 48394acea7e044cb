//! Finding the word of a shell script that holds a place, and where its command's output goes.

use crate::shell;
use crate::shell::ast::{Command, CommandKind, List, Part, RedirectKind, Word};

/// Stands at the place in question.
pub const PLACE: &str = "IRISxPLACEx";

/// The word or the input that holds the place. Its texts have no quotes, and `_` for an expansion.
#[derive(Default)]
pub struct Holder {
    pub text: String,
    /// The words of its command before it, and after it. All come before an input.
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub is_input: bool,
    pub is_in_backticks: bool,
    /// The file that its command's output is written to.
    pub file: Option<String>,
    /// The words of each command that the output is piped through.
    pub piped_to: Vec<Vec<String>>,
    /// Where the output takes the place of `$(…)` or `<(…)`: the words before that.
    pub substituted_after: Option<Vec<String>>,
}

pub fn holder(script: &str) -> Option<Holder> {
    Search { script }.in_list(&shell::parse(script, 0).ok()?.commands)
}

struct Search<'a> {
    script: &'a str,
}

impl Search<'_> {
    fn in_list(&self, list: &List) -> Option<Holder> {
        list.iter().find_map(|pipeline| {
            let mut commands = pipeline.commands.iter();
            let mut holder = commands.find_map(|command| self.in_command(command))?;
            for command in commands.take_while(|_| holder.substituted_after.is_none()) {
                if holder.file.is_none() {
                    holder.piped_to.push(words_of(command));
                    holder.file = output_file(command);
                }
            }
            Some(holder)
        })
    }

    fn in_command(&self, command: &Command) -> Option<Holder> {
        let mut holder = (self.in_body(&command.kind)).or_else(|| self.in_redirects(command))?;
        // The parser gives a command in backticks the span of the whole substitution.
        holder.is_in_backticks |= self.script.as_bytes().get(command.span.start) == Some(&b'`');
        if holder.file.is_none() && holder.substituted_after.is_none() {
            holder.file = output_file(command);
        }
        Some(holder)
    }

    fn in_body(&self, kind: &CommandKind) -> Option<Holder> {
        let alone = |word| self.in_word(word, &[], &[]);
        match kind {
            CommandKind::Simple { assignments, words } => {
                let texts = Vec::from_iter(words.iter().map(text_of));
                let in_place = |(at, word)| self.in_word(word, &texts[..at], &texts[at + 1..]);
                let mut values = assignments.iter().map(|assignment| &assignment.value);
                (values.find_map(alone)).or_else(|| words.iter().enumerate().find_map(in_place))
            }
            CommandKind::Subshell(body) => self.in_list(body),
            CommandKind::Block {
                words, body, arms, ..
            } => {
                let mut lists = arms.iter().chain([body]);
                (lists.find_map(|list| self.in_list(list))).or_else(|| words.iter().find_map(alone))
            }
            CommandKind::Loop { items, body, .. } => {
                (items.iter().flatten().find_map(alone)).or_else(|| self.in_list(body))
            }
            CommandKind::Function { body, .. } => self.in_command(body),
        }
    }

    fn in_redirects(&self, command: &Command) -> Option<Holder> {
        let input = |word| {
            let mut holder = self.in_word(word, &words_of(command), &[])?;
            holder.is_input |= holder.substituted_after.is_none();
            Some(holder)
        };
        let mut redirects = command.redirects.iter();
        redirects.find_map(|redirect| match &redirect.kind {
            RedirectKind::HereString(word) => input(word),
            RedirectKind::HereDocument(word) => input(word.get()?),
            RedirectKind::Read(word)
            | RedirectKind::Write(word)
            | RedirectKind::Append(word)
            | RedirectKind::Duplicate { target: word, .. } => self.in_word(word, &[], &[]),
        })
    }

    fn in_word(&self, word: &Word, before: &[String], after: &[String]) -> Option<Holder> {
        let text = text_of(word);
        if text.contains(PLACE) {
            return Some(Holder {
                text,
                before: before.to_vec(),
                after: after.to_vec(),
                ..Holder::default()
            });
        }
        let substituted = |body| {
            let mut holder = self.in_list(body)?;
            holder.substituted_after = Some(before.to_vec());
            Some(holder)
        };
        word.iter().find_map(|part| match part {
            Part::Text { .. } | Part::Arithmetic(_) => None,
            Part::Parameter { operand, .. } => self.in_word(operand, &[], &[]),
            Part::Substitution { body, .. } => substituted(body),
            Part::Process { body, .. } => substituted(body),
            Part::Array(words) => words.iter().find_map(|word| self.in_word(word, &[], &[])),
        })
    }
}

fn words_of(command: &Command) -> Vec<String> {
    match &command.kind {
        CommandKind::Simple { words, .. } => words.iter().map(text_of).collect(),
        _ => Vec::new(),
    }
}

fn output_file(command: &Command) -> Option<String> {
    let mut redirects = command.redirects.iter();
    redirects.find_map(|redirect| match (&redirect.kind, redirect.descriptor) {
        (RedirectKind::Write(word) | RedirectKind::Append(word), None | Some(1)) => {
            Some(text_of(word))
        }
        _ => None,
    })
}

fn text_of(word: &Word) -> String {
    let pieces = word.iter().map(|part| match part {
        Part::Text { text, .. } => text.as_str(),
        _ => "_",
    });
    pieces.collect()
}
