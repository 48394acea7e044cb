//! The syntax tree. It keeps what decides which commands run with which words, and no more.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub type List = Vec<Pipeline>;

#[derive(Debug)]
pub struct Pipeline {
    pub commands: Vec<Command>,
    /// Follows `||`.
    pub fallback: bool,
    /// Follows `&&` or `||`.
    pub chained: bool,
    pub background: bool,
    /// Follows `!`.
    pub is_negated: bool,
}

#[derive(Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub redirects: Vec<Redirect>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum CommandKind {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    Subshell(List),
    /// The parts of `{ }`, `if`, `while`, `case`, `[[ ]]` or `(( ))`: words that are tested,
    /// commands that run, and then the arms of which one runs. An arm may be empty.
    Block {
        words: Vec<Word>,
        body: List,
        arms: Vec<List>,
        /// For the first arms of a `case`, their patterns among `words`. For those of an `if`,
        /// their conditions in `body`.
        tests: Vec<Range<usize>>,
    },
    /// `for` and `select`. Without `in`, the items are the arguments.
    Loop {
        variable: String,
        items: Option<Vec<Word>>,
        body: List,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
}

impl CommandKind {
    pub(super) fn block(words: Vec<Word>, body: List, arms: Vec<List>) -> CommandKind {
        CommandKind::Block {
            words,
            body,
            arms,
            tests: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub append: bool,
    pub value: Word,
}

#[derive(Debug)]
pub struct Redirect {
    pub descriptor: Option<u32>,
    pub kind: RedirectKind,
}

#[derive(Debug)]
pub enum RedirectKind {
    /// `<` or `<>`.
    Read(Word),
    Write(Word),
    Append(Word),
    /// `<&` or `>&`.
    Duplicate {
        target: Word,
        output: bool,
    },
    HereString(Word),
    /// Filled in when the parser reaches the body, on a later line.
    HereDocument(Rc<OnceCell<Word>>),
}

pub type Word = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    Text {
        text: String,
        quoted: bool,
    },
    /// `$name`, or `${name<operator><operand>}`.
    Parameter {
        name: String,
        operator: String,
        operand: Word,
        quoted: bool,
    },
    Substitution {
        body: List,
        quoted: bool,
    },
    /// `<( )`, or `>( )` if `output`.
    Process {
        body: Rc<List>,
        output: bool,
    },
    Arithmetic(Word),
    /// The `(a b)` of `name=(a b)`.
    Array(Vec<Word>),
}
