//! Expanding words: parameters, substitutions, braces, tildes, splitting and wildcards.

use super::builtins::declares;
use super::state::Flow;
use crate::gate::marks::{self, BREAK, CLOSE, COMMA, KEEP, Marked, OPEN, TILDE};
use crate::shell::Limit;
use crate::shell::ast::{Part, Word};

/// Words that one word's braces may become.
const MAX_ALTERNATIVES: usize = 1_024;
/// Members of `{1..1000000}` that are looked at. The others count as one unknown member.
const SEQUENCE_SAMPLE: usize = 3;

impl Flow<'_> {
    /// The words that a program would get.
    pub(super) fn fields_of(&mut self, words: &[Word], stdin: &Marked) -> Vec<Marked> {
        let mut fields: Vec<Marked> = Vec::with_capacity(words.len());
        for word in words {
            let declares = fields.first().is_some_and(|name| declares(name));
            if declares
                && matches!(word.first(), Some(Part::Text { text, .. }) if text.contains('='))
            {
                fields.push(self.string_of(word, stdin));
                continue;
            }
            let marked = self.expand(word, true, stdin);
            if !marked.is_empty() && !marks::has_any(&marked) {
                fields.push(marked);
                continue;
            }
            for alternative in self.alternatives(marked) {
                for field in alternative.split(BREAK).filter(|field| !field.is_empty()) {
                    fields.push(self.finish(field));
                }
            }
        }
        self.budget.spend(fields.len() / 8, 0);
        fields
    }

    /// A word's value where it is not split, as in an assignment.
    pub(super) fn string_of(&mut self, word: &Word, stdin: &Marked) -> Marked {
        let marked = self.expand(word, false, stdin);
        if marks::has_any(&marked) {
            self.finish(&marked)
        } else {
            marked
        }
    }

    fn expand(&mut self, word: &Word, split: bool, stdin: &Marked) -> Marked {
        let mut marked = Marked::default();
        for part in word {
            let value = self.value_of(part, split, stdin);
            let is_split = matches!(
                part,
                Part::Parameter { quoted: false, .. } | Part::Substitution { quoted: false, .. }
            );
            let may_vanish = matches!(part, Part::Parameter { name, .. } if name == "@");
            if split && is_split {
                let is_space = |c: char| c.is_ascii_whitespace();
                marked += &Marked::new(
                    marks::with_wildcards(&value).replace(is_space, BREAK.encode_utf8(&mut [0; 4])),
                );
            } else if split && value.is_empty() && !may_vanish {
                marked = marked.with(KEEP);
            } else {
                marked += &value;
            }
        }
        marked
    }

    fn value_of(&mut self, part: &Part, split: bool, stdin: &Marked) -> Marked {
        match part {
            Part::Text { text, quoted: true } if text.is_empty() => Marked::new(KEEP),
            Part::Text { text, quoted: true } => Marked::new(text),
            Part::Text { text, .. } => mark_syntax(text, split),
            Part::Parameter {
                name,
                operator,
                operand,
                ..
            } => self.parameter(name, operator, operand, stdin),
            Part::Substitution { body, .. } => {
                Marked::new(self.substitute(body, stdin).trim_end_matches('\n'))
            }
            Part::Process { body, output } => self.process_substitution(body, *output, stdin),
            Part::Arithmetic(inner) => {
                self.expand(inner, false, stdin);
                Marked::unknown()
            }
            Part::Array(items) => Marked::of_words(&self.fields_of(items, stdin)),
        }
    }

    fn parameter(&mut self, name: &str, operator: &str, operand: &Word, stdin: &Marked) -> Marked {
        if matches!(operator, ":?" | "?") {
            self.rule_out_empty(name);
        }
        let value = self.known_variable(name);
        let operand = self.string_of(operand, stdin);
        match (operator, value) {
            (":-" | ":=" | "-" | "=", value) => {
                let value = value.filter(|value| !value.is_empty()).unwrap_or(operand);
                if operator.ends_with('=') {
                    self.shell.variables.set(name, value.clone());
                }
                value
            }
            (":+" | "+", _) => operand,
            ("prefix!", Some(target)) if operand.is_empty() && !marks::has_any(&target) => {
                self.variable(&target)
            }
            _ if operator.starts_with("prefix") => Marked::unknown(),
            ("", None) if operand.is_empty() => self.inherited(name),
            (_, None) => self.inherited(name).with(marks::UNKNOWN),
            (":?" | "?" | "[@]" | "[*]", Some(value)) => value,
            ("", Some(value)) if operand.is_empty() => value,
            ("%" | "%%" | "#" | "##", Some(value)) if value.len() <= 512 && operand.len() <= 64 => {
                trim(&value, operator, &operand)
            }
            ("", Some(value)) => {
                element(&value, &operand).map_or_else(|| marks::derived_from(&value), Marked::new)
            }
            (_, Some(value)) => self.derived(&value),
        }
    }

    /// Resolves a tilde that starts the word or follows `=`, and drops the marks that have done
    /// their work.
    fn finish(&mut self, field: &str) -> Marked {
        let mut finished = String::with_capacity(field.len());
        for (index, piece) in field.split(TILDE).enumerate() {
            let user = piece.split(['/', ':']).next().unwrap_or_default();
            let expands = index > 0 && (finished.is_empty() || finished.ends_with(['=', '@']));
            let mut rest = piece;
            let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-+".contains(&byte);
            if expands && user.bytes().all(is_in_name) {
                rest = &piece[user.len()..];
                finished += &match user {
                    "" => self.variable("HOME"),
                    "+" => self.variable("PWD"),
                    "-" => self.variable("OLDPWD"),
                    "root" => Marked::new("/root"),
                    user => Marked::new(format!("/home/{user}")),
                };
            } else if index > 0 {
                finished.push('~');
            }
            finished.extend(rest.chars().filter(|c| *c != KEEP).map(unmark_brace));
        }
        Marked::new(finished)
    }

    /// Expands braces. A word with too many alternatives yields each member once, with the other
    /// braces at their first.
    fn alternatives(&mut self, marked: Marked) -> Vec<Marked> {
        let mut done = Vec::new();
        let mut open = vec![(marked, true)];
        while let Some((word, fully)) = open.pop() {
            let Some((start, members, end)) = first_braces(&word) else {
                done.push(word);
                continue;
            };
            if !self.budget.spend(0, (word.len() + 16) * members.len() * 4)
                || done.len() > 16 * MAX_ALTERNATIVES
            {
                self.budget.exceed(Limit::Work);
                break;
            }
            let room = done.len() + open.len() < MAX_ALTERNATIVES;
            let count = if fully { members.len() } else { 1 };
            for (index, member) in members.iter().enumerate().take(count).rev() {
                let word = Marked::new([&word[..start], member, &word[end..]].concat());
                open.push((word, fully && (room || index == 0)));
            }
        }
        done
    }
}

/// Marks the characters of unquoted text that the shell gives a meaning.
fn mark_syntax(text: &str, split: bool) -> Marked {
    if !text.bytes().any(|byte| b"~{,}*?[".contains(&byte)) {
        return Marked::new(text);
    }
    let mark = |c| match c {
        '~' => TILDE,
        '{' if split => OPEN,
        ',' if split => COMMA,
        '}' if split => CLOSE,
        c => c,
    };
    let text = if split {
        marks::with_wildcards(text)
    } else {
        text.into()
    };
    Marked::new(text.chars().map(mark).collect::<String>())
}

fn unmark_brace(c: char) -> char {
    match c {
        OPEN => '{',
        COMMA => ',',
        CLOSE => '}',
        c => c,
    }
}

/// The first innermost pair of braces that expands: its start, its members and its end.
fn first_braces(word: &str) -> Option<(usize, Vec<String>, usize)> {
    let mut start = None;
    for (at, c) in word.match_indices([OPEN, CLOSE]) {
        if c.starts_with(OPEN) {
            start = Some(at);
        } else if let Some(start) = start.take() {
            let inner = &word[start + OPEN.len_utf8()..at];
            let members = if inner.contains(COMMA) {
                Some(inner.split(COMMA).map(str::to_owned).collect())
            } else {
                sequence(inner)
            };
            if let Some(members) = members {
                return Some((start, members, at + CLOSE.len_utf8()));
            }
        }
    }
    None
}

fn sequence(inner: &str) -> Option<Vec<String>> {
    let mut bounds = inner.split("..");
    let first = bounds.next()?;
    let last = bounds.next()?;
    if let (Ok(first), Ok(last)) = (first.parse::<i64>(), last.parse::<i64>()) {
        let mut numbers = (first.min(last)..=first.max(last)).map(|number| number.to_string());
        let mut members = Vec::from_iter(numbers.by_ref().take(SEQUENCE_SAMPLE));
        let keeps_zeros = inner.starts_with('0') && !inner.starts_with("0.");
        let has_more = numbers.next().is_some() || keeps_zeros;
        members.extend(has_more.then(|| marks::UNKNOWN.to_string()));
        return Some(members);
    }
    let first: char = first.parse().ok()?;
    let last: char = last.parse().ok()?;
    let letters = (first.min(last)..=first.max(last)).map(String::from);
    (first.is_ascii() && last.is_ascii()).then(|| letters.collect())
}

/// `${array[2]}`.
fn element<'a>(array: &'a str, subscript: &str) -> Option<&'a str> {
    let index = subscript.strip_prefix('[')?.strip_suffix(']')?;
    array.split(BREAK).nth(index.parse().ok()?)
}

/// `${value%pattern}` and its kin.
fn trim(value: &str, operator: &str, pattern: &str) -> Marked {
    let pattern = marks::with_wildcards(pattern);
    let mut cuts: Vec<_> = (0..=value.len())
        .filter(|at| value.is_char_boundary(*at))
        .map(|at| value.split_at(at))
        .collect();
    if matches!(operator, "%" | "##") {
        cuts.reverse();
    }
    let kept = cuts.into_iter().find_map(|(start, end)| match operator {
        "#" | "##" => marks::matches(&pattern, start).then_some(end),
        _ => marks::matches(&pattern, end).then_some(start),
    });
    let trimmed = Marked::new(kept.unwrap_or(value));
    if trimmed.is_empty() && marks::has_unknown(value) {
        marks::derived_from(value)
    } else {
        trimmed
    }
}
