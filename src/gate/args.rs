//! Sorting a program's arguments into options and operands, for the walk and for the rules.

use std::iter::Peekable;

use crate::catalogue::{Network, Opt, Purpose, Transform, Usage};
use crate::gate::marks::Marked;

/// How many letters of a cluster such as `-xzf` are read.
const LONGEST_CLUSTER: usize = 32;

#[derive(Default)]
pub struct Args<'a> {
    /// Each option as written, and its value. `-ypsophie` is `-yp` and `sophie`.
    pub options: Vec<(&'a str, &'a str)>,
    /// What the options mean to the program, each with its value.
    pub meanings: Vec<(Opt, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Args<'a> {
    /// Parses by what the catalogue says of the options.
    pub fn by_usage(usage: &Usage, words: &'a [Marked]) -> Args<'a> {
        let own_operands = match usage.purpose {
            Purpose::Wrapper { .. }
            | Purpose::BuiltinWrapper
            | Purpose::ShellText
            | Purpose::Shell
            | Purpose::Interpreter
            | Purpose::Xargs => 1,
            Purpose::Network(Network::Ssh) => 2,
            _ => usize::MAX,
        };
        let mut parser = ArgParser::new(words.iter().map(Marked::as_str), |option| {
            usage.meaning(option)
        });
        parser.plus_starts_option = usage.purpose == Purpose::Shell;
        let is_tar = usage.purpose == Purpose::Transform(Transform::Tar);
        if is_tar && let Some(letters) = parser.rest.next_if(|word| !word.starts_with('-')) {
            parser.cluster(letters);
        }
        parser.finish(own_operands)
    }

    /// Parses by a list of the options that take a value.
    pub fn parse(words: impl Iterator<Item = &'a str>, valued: &[&str]) -> Args<'a> {
        ArgParser::new(words, |option| {
            valued.contains(&option).then_some(Opt::Value)
        })
        .finish(usize::MAX)
    }

    /// The same, for the options before a subcommand. It and all that follows are the operands.
    pub fn parse_leading(words: impl Iterator<Item = &'a str>, valued: &[&str]) -> Args<'a> {
        ArgParser::new(words, |option| {
            valued.contains(&option).then_some(Opt::Value)
        })
        .finish(1)
    }

    pub fn values(&self, meaning: Opt) -> impl Iterator<Item = &'a str> {
        self.meanings
            .iter()
            .filter(move |(found, _)| *found == meaning)
            .map(|(_, value)| *value)
    }

    pub fn value(&self, meaning: Opt) -> Option<&'a str> {
        self.values(meaning).last()
    }

    pub fn has(&self, meaning: Opt) -> bool {
        self.values(meaning).next().is_some()
    }

    /// Whether any of these options is given, alone or in a cluster.
    pub fn has_option(&self, names: &[&str]) -> bool {
        let is_named = |written| {
            names.contains(&written) || letters(written).any(|letter| names_letter(names, letter))
        };
        self.options.iter().any(|(written, _)| is_named(written))
    }

    /// Whether no option but these is given.
    pub fn has_only(&self, names: &[&str]) -> bool {
        self.options.iter().all(|(written, _)| {
            names.contains(written)
                || (!written.starts_with("--")
                    && letters(written).all(|letter| names_letter(names, letter)))
        })
    }

    /// The values of a long option.
    pub fn values_of(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.options
            .iter()
            .filter(move |(written, _)| *written == name)
            .map(|(_, value)| *value)
    }

    pub fn has_operand(&self, words: &[&str]) -> bool {
        self.operands.iter().any(|operand| words.contains(operand))
    }
}

/// The short options that a cluster is made of.
fn letters(written: &str) -> impl Iterator<Item = u8> {
    let cluster = if written.starts_with("--") {
        ""
    } else {
        written
    };
    cluster.bytes().skip(1)
}

fn names_letter(names: &[&str], letter: u8) -> bool {
    names.iter().any(|name| name.as_bytes() == [b'-', letter])
}

struct ArgParser<'a, Words: Iterator, Meaning> {
    rest: Peekable<Words>,
    meaning: Meaning,
    /// As in `bash +e`.
    plus_starts_option: bool,
    args: Args<'a>,
}

impl<'a, Words: Iterator<Item = &'a str>, Meaning: Fn(&str) -> Option<Opt>>
    ArgParser<'a, Words, Meaning>
{
    fn new(words: Words, meaning: Meaning) -> Self {
        ArgParser {
            rest: words.peekable(),
            meaning,
            plus_starts_option: false,
            args: Args::default(),
        }
    }

    /// What follows the program's own operands belongs to another program, and is not read.
    fn finish(mut self, own_operands: usize) -> Args<'a> {
        while self.args.operands.len() < own_operands
            && let Some(word) = self.rest.next()
        {
            let signed =
                word.starts_with('-') || (self.plus_starts_option && word.starts_with('+'));
            if signed && word.len() > 1 {
                self.option(word);
            } else {
                self.args.operands.push(word);
            }
            if word == "--" || matches!(self.args.meanings.last(), Some((Opt::Module, _))) {
                break;
            }
        }
        self.args.operands.extend(self.rest);
        self.args
    }

    fn option(&mut self, word: &'a str) {
        let (name, attached) = word.split_once('=').unzip();
        let name = name.unwrap_or(word);
        if name.len() > 2
            && let Some(meaning) = (self.meaning)(name)
        {
            let value = self.add_meaning(meaning, attached);
            self.args.options.push((name, value));
        } else if word.starts_with("--") {
            self.args.options.push((name, attached.unwrap_or_default()));
        } else {
            self.cluster(word);
        }
    }

    /// Reads `-abc`. A letter that takes a value takes the rest of the word, or else the next one.
    fn cluster(&mut self, word: &'a str) {
        let start = word.len() - word.trim_start_matches(['-', '+']).len();
        let mut option = word.split_once('=').unwrap_or((word, ""));
        let letters = word.char_indices().skip(start).take(LONGEST_CLUSTER);
        for (at, letter) in letters.take_while(|(_, letter)| letter.is_ascii_graphic()) {
            let Some(meaning) = (self.meaning)(&format!("-{letter}")) else {
                continue;
            };
            let (written, after) = word.split_at(at + 1);
            // In tar's old style, `tar cfz NAME`, values always follow.
            let is_attached = meaning.takes_value() && !after.is_empty() && start > 0;
            option.1 = self.add_meaning(meaning, is_attached.then_some(after));
            if is_attached || (meaning == Opt::InPlace && after.starts_with('.')) {
                option.0 = written;
                break;
            }
        }
        self.args.options.push(option);
    }

    /// Returns the option's value.
    fn add_meaning(&mut self, meaning: Opt, attached: Option<&'a str>) -> &'a str {
        let value = match attached {
            Some(value) => value,
            None if meaning.takes_value() => self.rest.next().unwrap_or_default(),
            None => "",
        };
        self.args.meanings.push(match meaning {
            Opt::NamedData => (Opt::Data, self.rest.next().unwrap_or_default()),
            Opt::NamedInput => (Opt::Input, self.rest.next().unwrap_or_default()),
            _ => (meaning, value),
        });
        value
    }
}
