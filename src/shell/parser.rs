//! Lists, pipelines and simple commands.

use super::ast::{Assignment, Command, CommandKind, List, Part, Pipeline, Word};
use super::limits::{Limit, MAX_BYTES, MAX_COMMANDS, MAX_NESTING};
use super::redirect::PendingDocument;

/// A script stops at its first syntax error but an interactive shell goes on, so we go on too,
/// this many times.
const MAX_SYNTAX_ERRORS: usize = 64;
const CLOSING_WORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub struct Parsed {
    /// The lines that a shell would run.
    pub commands: List,
    pub command_count: usize,
    pub valid: bool,
    /// A shell would wait for another line: a quote, a block or a here-document is open.
    pub is_unfinished: bool,
}

pub(super) enum Halt {
    Syntax,
    Limit(Limit),
}

pub(super) type ParseResult<T> = Result<T, Halt>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub command_count: usize,
    pub documents: Vec<PendingDocument>,
    /// Inside `$( )`, where a here-document's delimiter may touch the closing parenthesis.
    pub in_substitution: bool,
    /// The text ended where more had to follow.
    pub ran_out: bool,
}

/// Parses text that is already nested `depth` deep.
pub fn parse(text: &str, depth: usize) -> Result<Parsed, Limit> {
    if text.len() > MAX_BYTES {
        return Err(Limit::Size);
    }
    let mut parser = Parser::new(text, depth, 0);
    let (commands, valid) = parser.lines()?;
    Ok(Parsed {
        commands,
        command_count: parser.command_count,
        valid,
        is_unfinished: parser.ran_out || !parser.documents.is_empty(),
    })
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, depth: usize, command_count: usize) -> Parser<'a> {
        Parser {
            text,
            at: 0,
            depth,
            command_count,
            documents: Vec::new(),
            in_substitution: false,
            ran_out: false,
        }
    }

    /// A shell runs each line before it reads the next, so an error loses only its own line.
    pub fn lines(&mut self) -> Result<(List, bool), Limit> {
        let mut commands = List::new();
        let mut errors = 0;
        while self.peek().is_some() && errors < MAX_SYNTAX_ERRORS {
            let complete = commands.len();
            match self.line(&mut commands) {
                Ok(()) => {}
                Err(Halt::Limit(limit)) => return Err(limit),
                Err(Halt::Syntax) => {
                    errors += 1;
                    self.ran_out = self.peek().is_none();
                    commands.truncate(complete);
                    self.documents.clear();
                    self.skip_to_line_end();
                }
            }
        }
        Ok((commands, errors == 0))
    }

    fn line(&mut self, commands: &mut List) -> ParseResult<()> {
        loop {
            self.skip_blanks();
            if self.peek().is_none() || self.newline()? {
                return Ok(());
            }
            if !self.and_or(commands)? && !matches!(self.peek(), None | Some(b'\n')) {
                return Err(Halt::Syntax);
            }
        }
    }

    /// Commands up to a closing word, `)` or `;;`, which is left for the caller.
    pub fn list(&mut self) -> ParseResult<List> {
        let mut commands = List::new();
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(b')' | b';')) || self.at_closing_word() {
                return Ok(commands);
            }
            if !self.and_or(&mut commands)? && self.peek() != Some(b'\n') {
                return Ok(commands);
            }
        }
    }

    fn at_closing_word(&self) -> bool {
        CLOSING_WORDS.iter().any(|word| self.at_keyword(word))
    }

    /// Pipelines joined by `&&` and `||`. Says whether a `;` or `&` ended them.
    fn and_or(&mut self, commands: &mut List) -> ParseResult<bool> {
        let first = commands.len();
        let mut fallback = false;
        loop {
            self.skip_blanks();
            commands.push(Pipeline {
                is_negated: self.at_keyword("!"),
                commands: self.pipeline()?,
                fallback,
                chained: commands.len() > first,
                background: false,
            });
            fallback = self.eat("||");
            if !fallback && !self.eat("&&") {
                break;
            }
            self.skip_lines()?;
        }
        if self.eat("&") {
            commands[first..]
                .iter_mut()
                .for_each(|pipeline| pipeline.background = true);
            return Ok(true);
        }
        Ok(!self.rest().starts_with(b";;") && !self.rest().starts_with(b";&") && self.eat(";"))
    }

    fn pipeline(&mut self) -> ParseResult<Vec<Command>> {
        let mut prefixed = false;
        while self.eat_keyword("!") || self.eat_time() {
            prefixed = true;
        }
        if prefixed && matches!(self.peek(), None | Some(b'\n' | b';')) {
            return Ok(Vec::new());
        }
        let mut commands = vec![self.command()?];
        while !self.rest().starts_with(b"||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    /// The keyword `time`. With other options than `-p` it is left to be read as a program.
    fn eat_time(&mut self) -> bool {
        let start = self.at;
        if self.eat_keyword("time") && (self.eat_keyword("-p") || self.peek() != Some(b'-')) {
            return true;
        }
        self.at = start;
        false
    }

    pub fn command(&mut self) -> ParseResult<Command> {
        self.skip_blanks();
        if self.at_closing_word() {
            return Err(Halt::Syntax);
        }
        match self.compound_command()? {
            Some(command) => Ok(command),
            None => self.simple_command(),
        }
    }

    fn simple_command(&mut self) -> ParseResult<Command> {
        let mut assignments = Vec::new();
        let mut words = Vec::new();
        let mut redirects = Vec::new();
        let mut span = self.at..self.at;
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.at_word() {
                break;
            } else if words.is_empty()
                && let Some((name, append)) = self.assignment_name()
            {
                assignments.push(Assignment {
                    name,
                    append,
                    value: self.value()?,
                });
            } else {
                let mut word = self.word()?;
                // As in `declare -a names=(a b)`.
                if !words.is_empty()
                    && self.peek() == Some(b'(')
                    && self.text[..self.at].ends_with('=')
                {
                    word.extend(self.value()?);
                }
                words.push(word);
            }
            span.end = self.at;
            self.skip_blanks();
        }
        if span.is_empty() {
            return Err(Halt::Syntax);
        }
        if let [name] = &words[..]
            && assignments.is_empty()
            && self.peek() == Some(b'(')
        {
            let kind = self.function(name)?;
            return Ok(Command {
                kind,
                redirects,
                span: span.start..self.at,
            });
        }
        self.command_count += 1;
        if self.command_count > MAX_COMMANDS {
            return Err(Halt::Limit(Limit::Commands));
        }
        Ok(Command {
            kind: CommandKind::Simple { assignments, words },
            redirects,
            span,
        })
    }

    /// Consumes `name=`, `name+=` or `name[index]=`. An element is taken as added to its array.
    fn assignment_name(&mut self) -> Option<(String, bool)> {
        let rest = self.rest();
        let length = name_length(rest);
        if length == 0 {
            return None;
        }
        let index = match rest.get(length) {
            Some(b'[') => {
                1 + rest[length..]
                    .iter()
                    .take(256)
                    .take_while(|b| !b"(`\n".contains(b))
                    .position(|b| *b == b']')?
            }
            _ => 0,
        };
        let sign = ["=", "+="]
            .into_iter()
            .find(|sign| rest[length + index..].starts_with(sign.as_bytes()))?;
        let name = self.text[self.at..self.at + length].to_owned();
        self.at += length + index + sign.len();
        Some((name, sign == "+=" || index > 0))
    }

    fn value(&mut self) -> ParseResult<Word> {
        if !self.eat("(") {
            return self.word();
        }
        let mut items = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat(")") {
                return Ok(vec![Part::Array(items)]);
            }
            items.push(self.required_word()?);
        }
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth >= MAX_NESTING {
            return Err(Halt::Limit(Limit::Nesting));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token.as_bytes());
        if found {
            self.at += token.len();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> ParseResult<()> {
        self.eat(token).then_some(()).ok_or(Halt::Syntax)
    }

    pub fn at_keyword(&self, word: &str) -> bool {
        self.rest()
            .strip_prefix(word.as_bytes())
            .is_some_and(|after| after.first().is_none_or(|b| ends_word(*b)))
    }

    pub fn eat_keyword(&mut self, word: &str) -> bool {
        let found = self.at_keyword(word) && self.eat(word);
        if found {
            self.skip_blanks();
        }
        found
    }

    /// Skips spaces, continuations and a comment.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.skip_to_line_end();
        }
    }

    pub fn skip_to_line_end(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    pub fn skip_lines(&mut self) -> ParseResult<()> {
        self.skip_blanks();
        while self.newline()? {
            self.skip_blanks();
        }
        Ok(())
    }

    fn newline(&mut self) -> ParseResult<bool> {
        let found = self.eat("\n");
        if found {
            self.read_documents()?;
        }
        Ok(found)
    }
}

pub(super) fn ends_word(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'
    )
}

pub(super) fn name_length(bytes: &[u8]) -> usize {
    if bytes.first().is_some_and(u8::is_ascii_digit) {
        return 0;
    }
    identifier_length(bytes)
}

/// Unlike a name, it may start with a digit, as in `${10}`.
pub(super) fn identifier_length(bytes: &[u8]) -> usize {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    bytes.iter().take_while(is_part).count()
}
