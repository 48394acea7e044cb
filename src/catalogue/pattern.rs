//! The one language for "this command line": in `data/programs`, in a host's layout and in
//! `[[gate.deny]]`.
//!
//! `^volume rm|remove --force !--dry-run` is four terms. Operands come in their order, an option
//! may be anywhere, and what follows `!` must be nowhere. `|` separates alternatives, and `*` and
//! `?` are wildcards. After `^`, no other operand may come before or between, and none after `$`.

use crate::text;

pub struct CommandPattern<'a> {
    is_pinned: bool,
    is_closed: bool,
    terms: Vec<Term<'a>>,
}

struct Term<'a> {
    text: &'a str,
    position: Position,
    /// It is a person's one pattern: `|` is a plain character, and `-f` is not found in `-fd`.
    is_literal: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Operand,
    Anywhere,
    Nowhere,
}

impl Term<'_> {
    fn fits(&self, word: &str) -> bool {
        if self.is_literal {
            return text::fits(self.text, word);
        }
        let word = word.strip_suffix("=true").unwrap_or(word);
        let is_cluster = word.starts_with('-') && !word.starts_with("--") && word.len() <= 4;
        self.text.split('|').any(|wanted| match wanted.as_bytes() {
            [b'-', letter] if is_cluster => word.as_bytes().contains(letter),
            _ => text::fits(wanted, word),
        })
    }
}

impl<'a> CommandPattern<'a> {
    pub fn new(pattern: &'a str) -> CommandPattern<'a> {
        let term = |text: &'a str| Term {
            text: text.trim_start_matches('!'),
            position: match text.as_bytes()[0] {
                b'!' => Position::Nowhere,
                b'-' => Position::Anywhere,
                _ => Position::Operand,
            },
            is_literal: false,
        };
        CommandPattern {
            is_pinned: pattern.starts_with('^'),
            is_closed: pattern.ends_with('$'),
            terms: pattern
                .trim_start_matches('^')
                .trim_end_matches('$')
                .split_whitespace()
                .map(term)
                .collect(),
        }
    }

    /// That of a `[[gate.deny]]`: its first operands, and words that may be anywhere.
    pub fn denying(subcommand: &'a [String], args: &'a [String]) -> CommandPattern<'a> {
        let terms = |texts: &'a [String], position| {
            texts.iter().map(move |text| Term {
                text,
                position,
                is_literal: true,
            })
        };
        CommandPattern {
            is_pinned: true,
            is_closed: false,
            terms: terms(subcommand, Position::Operand)
                .chain(terms(args, Position::Anywhere))
                .collect(),
        }
    }

    /// If a program's arguments match, the index that follows the last word matched. What comes
    /// after an option that `takes_value` is passed over.
    pub fn find(
        &self,
        words: &[impl AsRef<str>],
        takes_value: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let word = |at: usize| words[at].as_ref();
        let places = || (0..words.len()).filter(|at| *at == 0 || !takes_value(word(at - 1)));
        let is_option = |at: usize| word(at).starts_with(['-', '+']);
        // After an option that we do not know, a word may be its value.
        let may_be_value = |at: usize| at > 0 && is_option(at - 1) && !word(at - 1).contains('=');
        let mut operands = places().filter(|at| !is_option(*at));
        let mut end = 0;
        for term in &self.terms {
            let fits = |at: &usize| term.fits(word(*at));
            let found = match term.position {
                Position::Nowhere if places().any(|at| fits(&at)) => return None,
                Position::Nowhere => continue,
                Position::Anywhere => places().find(fits)?,
                Position::Operand => {
                    let ends_search =
                        |at: &usize| fits(at) || (self.is_pinned && !may_be_value(*at));
                    operands.find(ends_search).filter(fits)?
                }
            };
            end = end.max(found + 1);
        }
        (!self.is_closed || operands.next().is_none()).then_some(end)
    }

    /// For words among which no option is known to take a value.
    pub fn matches(&self, words: &[impl AsRef<str>]) -> bool {
        self.find(words, |_| false).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_the_language() {
        for (pattern, line, end) in [
            ("rm|remove", "volume remove a", Some(2)),
            ("^rm|remove", "volume remove a", None),
            ("^s3 cp", "--profile work s3 -q cp a b", Some(5)),
            ("^s3 cp", "--profile=work x s3 cp", None),
            ("db reset", "reset db", None),
            ("down -v", "-fv down", Some(2)),
            ("down --all", "down --all=true", Some(2)),
            ("down --all", "down --all=false", None),
            ("delete-* !help", "ec2 delete-vpc help", None),
            ("delete-* !help", "-n help delete-vpc", Some(3)),
            ("delete", "-n delete get", None),
            ("migrate down $", "migrate down -n 1", Some(2)),
            ("migrate down $", "migrate down 1", None),
            ("", "anything", Some(0)),
        ] {
            let words = Vec::from_iter(line.split(' '));
            let found = CommandPattern::new(pattern).find(&words, |option| option == "-n");
            assert_eq!(found, end, "{pattern} on {line}");
        }
    }
}
