//! Groups, conditionals, loops and function definitions.

use std::rc::Rc;

use super::ast::{Command, CommandKind, List, Part, Pipeline, Word};
use super::parser::{Halt, ParseResult, Parser, name_length};

impl Parser<'_> {
    /// A compound command with its redirections, if one starts here.
    pub(super) fn compound_command(&mut self) -> ParseResult<Option<Command>> {
        let start = self.at;
        let Some(kind) = self.compound()? else {
            return Ok(None);
        };
        let mut command = Command {
            kind,
            redirects: Vec::new(),
            span: start..self.at,
        };
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            command.redirects.push(redirect);
            command.span.end = self.at;
            self.skip_blanks();
        }
        Ok(Some(command))
    }

    fn compound(&mut self) -> ParseResult<Option<CommandKind>> {
        let parse: fn(&mut Self) -> ParseResult<CommandKind> = if self.peek() == Some(b'(') {
            Self::parenthesised
        } else if self.eat_keyword("{") {
            Self::group
        } else if self.eat_keyword("if") {
            Self::conditional
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            Self::while_loop
        } else if self.eat_keyword("for") || self.eat_keyword("select") {
            Self::for_loop
        } else if self.eat_keyword("case") {
            Self::case
        } else if self.eat_keyword("[[") {
            Self::test
        } else if self.eat_keyword("function") {
            Self::named_function
        } else if self.eat_keyword("coproc") {
            Self::coprocess
        } else {
            return Ok(None);
        };
        self.nested(parse).map(Some)
    }

    fn list_until(&mut self, closing: &str) -> ParseResult<List> {
        let list = self.list()?;
        let is_closed = self.eat_keyword(closing);
        is_closed.then_some(list).ok_or(Halt::Syntax)
    }

    fn group(&mut self) -> ParseResult<CommandKind> {
        let body = self.list_until("}")?;
        Ok(CommandKind::block(Vec::new(), body, Vec::new()))
    }

    fn while_loop(&mut self) -> ParseResult<CommandKind> {
        let condition = self.list_until("do")?;
        let arms = vec![self.list_until("done")?, List::new()];
        Ok(CommandKind::block(Vec::new(), condition, arms))
    }

    fn parenthesised(&mut self) -> ParseResult<CommandKind> {
        if let Some(arithmetic) = self.arithmetic()? {
            let words = vec![vec![arithmetic]];
            return Ok(CommandKind::block(words, List::new(), Vec::new()));
        }
        self.expect("(")?;
        let body = self.list()?;
        self.expect(")")?;
        Ok(CommandKind::Subshell(body))
    }

    fn conditional(&mut self) -> ParseResult<CommandKind> {
        let mut conditions = self.list_until("then")?;
        let mut arms = vec![self.list()?];
        let mut tests = Vec::from_iter(Some(0..conditions.len()));
        while self.eat_keyword("elif") {
            let start = conditions.len();
            conditions.extend(self.list_until("then")?);
            tests.push(start..conditions.len());
            arms.push(self.list()?);
        }
        self.eat_keyword("else");
        arms.push(self.list_until("fi")?);
        Ok(CommandKind::Block {
            words: Vec::new(),
            body: conditions,
            arms,
            tests,
        })
    }

    fn for_loop(&mut self) -> ParseResult<CommandKind> {
        let mut variable = String::new();
        let mut items = None;
        if let Some(arithmetic) = self.arithmetic()? {
            items = Some(vec![vec![arithmetic]]);
        } else {
            variable = literal(&self.required_word()?);
            self.skip_lines()?;
            if self.eat_keyword("in") {
                let words = items.insert(Vec::new());
                while self.at_word() {
                    words.push(self.word()?);
                    self.skip_blanks();
                }
            }
        }
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        let closing = if self.eat_keyword("do") {
            "done"
        } else if self.eat_keyword("{") {
            "}"
        } else {
            return Err(Halt::Syntax);
        };
        Ok(CommandKind::Loop {
            variable,
            items,
            body: self.list_until(closing)?,
        })
    }

    fn case(&mut self) -> ParseResult<CommandKind> {
        let mut words = vec![self.required_word()?];
        let (mut arms, mut tests) = (Vec::new(), Vec::new());
        self.skip_lines()?;
        self.expect("in")?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                if words.last().is_none_or(|pattern| literal(pattern) != "*") {
                    arms.push(List::new());
                }
                return Ok(CommandKind::Block {
                    words,
                    body: List::new(),
                    arms,
                    tests,
                });
            }
            self.eat("(");
            let start = words.len();
            loop {
                words.push(self.required_word()?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            tests.push(start..words.len());
            arms.push(self.list()?);
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&") || self.at_keyword("esac")) {
                return Err(Halt::Syntax);
            }
        }
    }

    /// Inside `[[ ]]` the operators mean other things, but words still expand.
    fn test(&mut self) -> ParseResult<CommandKind> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(CommandKind::block(words, List::new(), Vec::new()));
            }
            // A `#` that touches an operator belongs to a pattern, as in `=~ (#|x)`.
            while !self.at_word() && self.peek().is_some_and(|byte| b"()|&<>;".contains(&byte)) {
                self.at += 1;
            }
            self.peek().ok_or(Halt::Syntax)?;
            if !self.at_keyword("]]") {
                words.push(self.word()?);
            }
        }
    }

    fn named_function(&mut self) -> ParseResult<CommandKind> {
        let name = self.required_word()?;
        self.skip_blanks();
        self.function(&name)
    }

    pub(super) fn function(&mut self, name: &Word) -> ParseResult<CommandKind> {
        let start = self.at;
        if self.eat("(") {
            self.skip_blanks();
            if !self.eat(")") {
                self.at = start;
            }
        }
        self.skip_lines()?;
        let body = self.compound_command()?.ok_or(Halt::Syntax)?;
        Ok(CommandKind::Function {
            name: literal(name),
            body: Rc::new(body),
        })
    }

    fn coprocess(&mut self) -> ParseResult<CommandKind> {
        let start = self.at;
        self.at += name_length(self.rest());
        self.skip_blanks();
        if !self.at_keyword("{") && self.peek() != Some(b'(') {
            self.at = start;
        }
        let commands = vec![self.command()?];
        Ok(CommandKind::Subshell(vec![Pipeline {
            commands,
            fallback: false,
            chained: false,
            background: true,
            is_negated: false,
        }]))
    }
}

fn literal(word: &Word) -> String {
    let texts = word.iter().map(|part| match part {
        Part::Text { text, .. } => text.as_str(),
        _ => "",
    });
    texts.collect()
}
