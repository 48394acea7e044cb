//! Splits source into names, string literals and signs, leaving out comments.

use crate::gate::marks::Marked;
use crate::shell::decode_escapes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
    Perl,
    /// Ruby, PHP and the rest, in which backquotes run a shell.
    Other,
}

impl Language {
    pub fn of(interpreter: &str) -> Language {
        match interpreter {
            "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => Language::JavaScript,
            name if name.contains("py") => Language::Python,
            name if name.starts_with("perl") => Language::Perl,
            _ => Language::Other,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Lexeme {
    Name(Marked),
    Text(Marked),
    /// A string with expressions in braces.
    Template(Marked),
    /// Shell text in backquotes.
    Command(Marked),
    Sign(char),
}

/// In reverse, so that the next one is last, and beside them where each starts.
pub fn split(source: &str, language: Language) -> (Vec<Lexeme>, Vec<usize>) {
    let mut offsets = Vec::new();
    let mut lexemes = Vec::new();
    let mut rest = source;
    let comment = if language == Language::JavaScript {
        "//"
    } else {
        "#"
    };
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(c) = rest.chars().next() {
        let name = &rest[..rest.find(|c| !is_name(c)).unwrap_or(rest.len())];
        let prefixed = language == Language::Python
            && name.len() <= 2
            && name.chars().all(|c| "rbfuRBFU".contains(c));
        let length = if rest.starts_with(comment) {
            rest.find('\n').unwrap_or(rest.len())
        } else if (name.is_empty() || prefixed) && rest[name.len()..].starts_with(['"', '\'', '`'])
        {
            let (lexeme, length) =
                string(&rest[name.len()..], &name.to_ascii_lowercase(), language);
            lexemes.push(lexeme);
            name.len() + length
        } else if !name.is_empty() {
            lexemes.push(Lexeme::Name(Marked::new(name)));
            name.len()
        } else if let Some("::" | "->") = rest.get(..2) {
            lexemes.push(Lexeme::Sign('.'));
            2
        } else if let Some("==" | "!=" | "<=" | ">=" | "=>") = rest.get(..2) {
            lexemes.push(Lexeme::Sign('?'));
            2
        } else {
            if c == '\n' || !(c.is_whitespace() || c == '$') {
                lexemes.push(Lexeme::Sign(c));
            }
            c.len_utf8()
        };
        offsets.resize(lexemes.len(), source.len() - rest.len());
        rest = &rest[length..];
    }
    lexemes.reverse();
    offsets.reverse();
    (lexemes, offsets)
}

/// The literal at the start of `text`, and its length.
fn string(text: &str, prefix: &str, language: Language) -> (Lexeme, usize) {
    let triple =
        language == Language::Python && (text.starts_with("\"\"\"") || text.starts_with("'''"));
    let quote = &text[..if triple { 3 } else { 1 }];
    let body = &text.as_bytes()[quote.len()..];
    let one_line = !triple && quote != "`";
    let mut end = 0;
    while end < body.len()
        && !body[end..].starts_with(quote.as_bytes())
        && !(one_line && body[end] == b'\n')
    {
        end += if body[end] == b'\\' { 2 } else { 1 };
    }
    let end = quote.len() + end.min(body.len());
    let written = &text[quote.len()..end];
    let value = Marked::new(if prefix.contains('r') {
        written.to_owned()
    } else {
        decode_escapes(written)
    });
    let lexeme = match (quote, language) {
        ("`", Language::JavaScript) => Lexeme::Template(value),
        ("`", Language::Perl | Language::Other) => Lexeme::Command(value),
        _ if prefix.contains('f') => Lexeme::Template(value),
        _ => Lexeme::Text(value),
    };
    (lexeme, text.len().min(end + quote.len()))
}
