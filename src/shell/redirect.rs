//! Redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::ast::{Part, Redirect, RedirectKind, Word};
use super::parser::{Halt, ParseResult, Parser, name_length};
use super::word::Context;

pub(super) struct PendingDocument {
    delimiter: String,
    quoted: bool,
    strip_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

/// Each before those that it starts with.
const OPERATORS: &[&str] = &[
    "<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">",
];

impl Parser<'_> {
    pub(super) fn redirect(&mut self) -> ParseResult<Option<Redirect>> {
        let rest = self.rest();
        let prefix = match rest {
            [b'{', name @ ..] if name.get(name_length(name)) == Some(&b'}') => {
                name_length(name) + 2
            }
            _ => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        };
        let after = &rest[prefix..];
        if !matches!(after, [b'<' | b'>' | b'&', ..])
            || matches!(after, [_, b'(', ..])
            || (prefix > 0 && after[0] == b'&')
        {
            return Ok(None);
        }
        let is_next = |operator: &&str| after.starts_with(operator.as_bytes());
        let Some(operator) = OPERATORS.iter().copied().find(is_next) else {
            return Ok(None);
        };
        // A named descriptor is some number from 10 up.
        let descriptor =
            (prefix > 0).then(|| self.text[self.at..self.at + prefix].parse().unwrap_or(10));
        self.at += prefix + operator.len();
        self.skip_blanks();
        let start = self.at;
        let target = self.required_word()?;
        let kind = match operator {
            "<<" | "<<-" => self.expect_document(&self.text[start..self.at], operator == "<<-"),
            "<<<" => RedirectKind::HereString(target),
            "<" | "<>" => RedirectKind::Read(target),
            "<&" | ">&" => RedirectKind::Duplicate {
                target,
                output: operator == ">&",
            },
            ">>" | "&>>" => RedirectKind::Append(target),
            _ => RedirectKind::Write(target),
        };
        Ok(Some(Redirect { descriptor, kind }))
    }

    fn expect_document(&mut self, written: &str, strip_tabs: bool) -> RedirectKind {
        let quoted = written.contains(['\'', '"', '\\']);
        let without_dollar = written
            .strip_prefix('$')
            .filter(|rest| rest.starts_with(['\'', '"']));
        let delimiter =
            if quoted && let Some(words) = shlex::split(without_dollar.unwrap_or(written)) {
                words.concat()
            } else {
                written.to_owned()
            };
        let body = Rc::new(OnceCell::new());
        self.documents.push(PendingDocument {
            delimiter,
            quoted,
            strip_tabs,
            body: body.clone(),
        });
        RedirectKind::HereDocument(body)
    }

    /// Reads the bodies that the line just ended has announced. One that never ends runs to the
    /// end, as in bash.
    pub(super) fn read_documents(&mut self) -> ParseResult<()> {
        for document in std::mem::take(&mut self.documents) {
            let text = self.document_text(&document);
            let word = if document.quoted {
                vec![Part::Text { text, quoted: true }]
            } else {
                self.expansions_in(&text)?
            };
            document.body.get_or_init(|| word);
        }
        Ok(())
    }

    fn document_text(&mut self, document: &PendingDocument) -> String {
        let mut text = String::new();
        while self.peek().is_some() {
            while document.strip_tabs && self.eat("\t") {}
            let start = self.at;
            self.skip_to_line_end();
            let line = &self.text[start..self.at];
            self.eat("\n");
            match line.strip_prefix(&document.delimiter) {
                Some("") => return text,
                Some(rest) if self.in_substitution && rest.starts_with(')') => {
                    self.at = start + document.delimiter.len();
                    return text;
                }
                _ => text.extend([line, "\n"]),
            }
        }
        self.ran_out = true;
        text
    }

    /// The parts of text in which only `$` and backquotes act. What comes before a mistake is
    /// still expanded.
    pub(super) fn expansions_in(&mut self, text: &str) -> ParseResult<Word> {
        let mut inner = Parser::new(text, self.depth, self.command_count);
        let mut word = Word::new();
        let outcome = inner.parts(Context::Document, &mut word);
        self.command_count = inner.command_count;
        match outcome {
            Err(Halt::Limit(limit)) => Err(Halt::Limit(limit)),
            _ => Ok(word),
        }
    }
}
