//! Words: quoting, parameters and substitutions.

use super::ast::{List, Part, Word};
use super::escapes::decode_escapes;
use super::parser::{Halt, ParseResult, Parser, ends_word, identifier_length, name_length};

/// Each before those that it starts with.
const PARAMETER_OPERATORS: &[&str] = &[
    "[@]", "[*]", ":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Bare,
    DoubleQuotes,
    Document,
    /// After the operator in `${name:-operand}`.
    Operand {
        quoted: bool,
    },
    /// Inside `@(a|b)`.
    Pattern,
}

impl Context {
    fn quoted(self) -> bool {
        matches!(
            self,
            Context::DoubleQuotes | Context::Document | Context::Operand { quoted: true }
        )
    }

    fn ends_at(self, byte: u8) -> bool {
        match self {
            Context::Bare => ends_word(byte),
            Context::DoubleQuotes => byte == b'"',
            Context::Document => false,
            Context::Operand { .. } => byte == b'}',
            Context::Pattern => byte == b')' || byte == b'(',
        }
    }
}

fn push_text(word: &mut Word, more: &str, quoted: bool) {
    match word.last_mut() {
        Some(Part::Text { text, quoted: same }) if *same == quoted => text.push_str(more),
        _ => word.push(Part::Text {
            text: more.to_owned(),
            quoted,
        }),
    }
}

impl<'a> Parser<'a> {
    pub(super) fn at_word(&self) -> bool {
        matches!(self.rest(), [b'<' | b'>', b'(', ..])
            || self.peek().is_some_and(|byte| !ends_word(byte))
    }

    pub(super) fn required_word(&mut self) -> ParseResult<Word> {
        self.skip_blanks();
        if self.at_word() {
            self.word()
        } else {
            Err(Halt::Syntax)
        }
    }

    pub(super) fn word(&mut self) -> ParseResult<Word> {
        let start = self.at;
        let mut word = Word::new();
        loop {
            self.parts(Context::Bare, &mut word)?;
            if self.text[start..self.at].contains('*') {
                self.skip_glob_qualifiers();
            }
            match self.rest() {
                [direction @ (b'<' | b'>'), b'(', ..] => {
                    self.at += 2;
                    word.push(Part::Process {
                        body: self.substitution()?.into(),
                        output: *direction == b'>',
                    });
                }
                [b'(', next, ..]
                    if *next != b')'
                        && self.text[start..self.at].ends_with(['?', '*', '+', '@', '!']) =>
                {
                    self.pattern_group(&mut word)?;
                }
                _ => return Ok(word),
            }
        }
    }

    /// The `(D)` that ends zsh's `~/*(D)`. It picks among the matches, all of which are taken.
    fn skip_glob_qualifiers(&mut self) {
        let rest = self.rest().strip_prefix(b"(").unwrap_or_default();
        let is_qualifier = |byte: &&u8| byte.is_ascii_alphanumeric() || b"./@^+-,[]".contains(byte);
        let length = rest.iter().take_while(is_qualifier).count();
        let ends_there = rest.get(length + 1).is_none_or(|byte| ends_word(*byte));
        if length > 0 && rest.get(length) == Some(&b')') && ends_there {
            self.at += length + 2;
        }
    }

    fn pattern_group(&mut self, word: &mut Word) -> ParseResult<()> {
        let mut open = 0;
        loop {
            let opening = self.peek().ok_or(Halt::Syntax)? == b'(';
            open += if opening { 1 } else { -1 };
            push_text(word, self.take(1), false);
            if open == 0 {
                return Ok(());
            }
            self.parts(Context::Pattern, word)?;
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    /// Reads parts up to whatever ends `context`, or the end of the text.
    pub(super) fn parts(&mut self, context: Context, word: &mut Word) -> ParseResult<()> {
        let quoted = context.quoted();
        let quotes_act = !matches!(context, Context::DoubleQuotes | Context::Document);
        while let Some(byte) = self.peek().filter(|byte| !context.ends_at(*byte)) {
            match byte {
                b'\\' => self.escape(context, word),
                b'$' => self.dollar(context, word)?,
                b'`' => word.push(Part::Substitution {
                    body: self.backquoted(quoted)?,
                    quoted,
                }),
                b'"' if quotes_act => self.double_quoted(word)?,
                b'\'' if quotes_act => {
                    let length = memchr::memchr(b'\'', &self.rest()[1..])
                        .ok_or_else(|| self.unfinished())?;
                    let inner = &self.take(length + 2)[1..=length];
                    // In "${x:-'$(a)'}" the single quotes hide a brace but stop no expansion.
                    if quoted {
                        word.extend(self.expansions_in(inner)?)
                    } else {
                        push_text(word, inner, true)
                    }
                }
                _ => {
                    let plain = |byte: &&u8| !b"\\$`\"'".contains(byte) && !context.ends_at(**byte);
                    let length = 1 + self.rest()[1..].iter().take_while(plain).count();
                    push_text(word, self.take(length), quoted);
                }
            }
        }
        Ok(())
    }

    /// An open quote swallows the rest of the text.
    fn unfinished(&mut self) -> Halt {
        self.at = self.text.len();
        Halt::Syntax
    }

    fn escape(&mut self, context: Context, word: &mut Word) {
        self.at += 1;
        match self.text[self.at..].chars().next() {
            Some('\n') => self.at += 1,
            Some(c)
                if !context.quoted()
                    || "$`\\".contains(c)
                    || (c.is_ascii() && context.ends_at(c as u8)) =>
            {
                push_text(word, self.take(c.len_utf8()), true);
            }
            Some('"' | '\'') if matches!(context, Context::Operand { .. }) => {
                push_text(word, self.take(1), true)
            }
            _ => push_text(word, "\\", true),
        }
    }

    fn double_quoted(&mut self, word: &mut Word) -> ParseResult<()> {
        self.at += 1;
        if self.peek() == Some(b'"') {
            push_text(word, "", true);
        }
        self.parts(Context::DoubleQuotes, word)?;
        self.expect("\"")
    }

    fn dollar(&mut self, context: Context, word: &mut Word) -> ParseResult<()> {
        self.at += 1;
        let quoted = context.quoted();
        let simple = |name: &str| Part::Parameter {
            name: name.to_owned(),
            operator: String::new(),
            operand: Word::new(),
            quoted,
        };
        match self.peek() {
            Some(b'(') => word.push(match self.nested(Self::arithmetic)? {
                Some(arithmetic) => arithmetic,
                None => {
                    self.at += 1;
                    Part::Substitution {
                        body: self.substitution()?,
                        quoted,
                    }
                }
            }),
            Some(b'{') => word.push(self.nested(|parser| parser.braced_parameter(quoted))?),
            Some(b'\'') if !quoted => {
                let text = self.escaped_until(b'\'')?;
                push_text(word, &decode_escapes(text), true);
            }
            Some(b'"') if !quoted => {}
            Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => {
                word.push(simple(self.take(1)))
            }
            _ => match name_length(self.rest()) {
                0 => push_text(word, "$", quoted),
                length => word.push(simple(self.take(length))),
            },
        }
        Ok(())
    }

    fn braced_parameter(&mut self, quoted: bool) -> ParseResult<Part> {
        self.at += 1;
        let indirect = matches!(self.rest(), [b'#' | b'!', next, ..] if *next != b'}');
        let mut operator = if indirect {
            format!("prefix{}", self.take(1))
        } else {
            String::new()
        };
        let length = match self.peek() {
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => identifier_length(self.rest()),
        };
        let name = self.take(length).to_owned();
        let known = PARAMETER_OPERATORS.iter().find(|known| self.eat(known));
        operator.extend(known.copied());
        let mut operand = Word::new();
        self.parts(Context::Operand { quoted }, &mut operand)?;
        self.expect("}")?;
        Ok(Part::Parameter {
            name,
            operator,
            operand,
            quoted,
        })
    }

    /// The commands after `$(` or `<(`, and the closing parenthesis.
    fn substitution(&mut self) -> ParseResult<List> {
        let outer_documents = std::mem::take(&mut self.documents);
        let outer = std::mem::replace(&mut self.in_substitution, true);
        let outcome = self.nested(Self::list);
        self.in_substitution = outer;
        let unread = std::mem::replace(&mut self.documents, outer_documents);
        self.documents.extend(unread);
        let body = outcome?;
        self.expect(")")?;
        Ok(body)
    }

    /// The text between the quote here and the next one that no backslash hides.
    fn escaped_until(&mut self, quote: u8) -> ParseResult<&'a str> {
        let rest = self.rest();
        let mut end = 1;
        while *rest.get(end).ok_or_else(|| self.unfinished())? != quote {
            end += if rest[end] == b'\\' { 2 } else { 1 };
        }
        Ok(&self.take(end + 1)[1..end])
    }

    fn backquoted(&mut self, quoted: bool) -> ParseResult<List> {
        let start = self.at;
        let mut chars = self.escaped_until(b'`')?.chars().peekable();
        let mut text = String::new();
        while let Some(c) = chars.next() {
            let hidden = chars
                .next_if(|next| c == '\\' && ("$`\\".contains(*next) || (quoted && *next == '"')));
            text.push(hidden.unwrap_or(c));
        }
        self.nested(|outer| {
            let mut inner = Parser::new(&text, outer.depth, outer.command_count);
            let (mut body, _) = inner.lines().map_err(Halt::Limit)?;
            outer.command_count = inner.command_count;
            // The inner offsets are into the unescaped copy, so point at the whole substitution.
            for command in body.iter_mut().flat_map(|pipeline| &mut pipeline.commands) {
                command.span = start..outer.at;
            }
            Ok(body)
        })
    }

    /// `((expression))`, unless the parentheses turn out to be two subshells.
    pub(super) fn arithmetic(&mut self) -> ParseResult<Option<Part>> {
        let Some(rest) = self.rest().strip_prefix(b"((") else {
            return Ok(None);
        };
        let mut open = 0_usize;
        let closes = |byte: &u8| {
            let closing = *byte == b')' && open == 0;
            open = match byte {
                b'(' => open + 1,
                b')' => open.saturating_sub(1),
                _ => open,
            };
            closing
        };
        let end = rest.iter().position(closes);
        let Some(length) = end.filter(|end| rest.get(end + 1) == Some(&b')')) else {
            return Ok(None);
        };
        let inner = &self.take(length + 4)[2..length + 2];
        Ok(Some(Part::Arithmetic(self.expansions_in(inner)?)))
    }
}
