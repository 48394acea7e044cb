//! The state of reading one program.

use std::collections::HashMap;

use super::lexemes::{Language, Lexeme};
use crate::gate::flow::Flow;
use crate::gate::marks::Marked;

/// An expression's value as marked text, and the dotted name that it was reached by.
#[derive(Clone, Default)]
pub struct Term {
    pub text: Marked,
    pub name: String,
}

impl Term {
    pub fn of(text: Marked) -> Term {
        Term {
            text,
            name: String::new(),
        }
    }
}

/// A call's or a literal's items, each with its keyword or key if it has one.
pub type Items = Vec<(Option<Marked>, Marked)>;

pub struct CodeReader<'r, 'f> {
    pub flow: &'r mut Flow<'f>,
    pub via: &'r str,
    pub language: Language,
    pub stdin: &'r Marked,
    /// Whether the program mentions a library that talks to the network.
    pub uses_network: bool,
    /// It names the client of a database server.
    pub uses_database: bool,
    /// Reversed, so that the next one is last.
    pub lexemes: Vec<Lexeme>,
    /// Where each of the whole program's lexemes starts, in the same order.
    pub offsets: Vec<usize>,
    pub variables: HashMap<Marked, Term>,
    pub depth: usize,
    pub printed: Marked,
    /// Where a request goes that names no host of its own.
    pub address: Marked,
    /// What has been added to a session or a request, and goes out with the next one.
    pub headers: Marked,
}

impl CodeReader<'_, '_> {
    pub fn eat(&mut self, sign: char) -> bool {
        self.lexemes
            .pop_if(|lexeme| *lexeme == Lexeme::Sign(sign))
            .is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.lexemes
            .pop_if(|lexeme| matches!(lexeme, Lexeme::Name(name) if name == word))
            .is_some()
    }

    /// The name after a keyword, if the keyword is next.
    pub fn name_after(&mut self, keyword: &str) -> Option<Marked> {
        self.eat_word(keyword).then(|| self.name())?
    }

    pub fn name(&mut self) -> Option<Marked> {
        let is_name = |lexeme: &mut Lexeme| matches!(lexeme, Lexeme::Name(_));
        match self.lexemes.pop_if(is_name)? {
            Lexeme::Name(name) => Some(name),
            _ => None,
        }
    }
}

pub fn is_environment(name: &str) -> bool {
    matches!(name, "os.environ" | "environ" | "process.env" | "ENV")
}

/// An item as `key=value`, or its value alone.
pub fn with_key((key, value): &(Option<Marked>, Marked)) -> Marked {
    match key {
        Some(key) => key.clone().with('=') + value,
        None => value.clone(),
    }
}
