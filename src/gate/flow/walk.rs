//! Walking the syntax tree. Each step returns what it prints.

use std::cell::Cell;
use std::rc::Rc;

use super::shell_state::{ARGUMENTS, Function};
use super::state::Flow;
use crate::gate::marks::{self, BREAK, Marked};
use crate::shell;
use crate::shell::ast::{Assignment, Command, CommandKind, List, Part, Pipeline, Word};

impl Flow<'_> {
    pub(super) fn walk_text(&mut self, text: &Marked, stdin: &Marked) -> Marked {
        match shell::parse(text, self.budget.depth) {
            Ok(parsed) => {
                self.budget.count_commands(parsed.command_count);
                self.budget.spend(0, text.len() * 8);
                self.list(&parsed.commands, stdin)
            }
            Err(limit) => {
                self.budget.exceed(limit);
                Marked::default()
            }
        }
    }

    pub(super) fn list(&mut self, list: &List, stdin: &Marked) -> Marked {
        let mut output = Marked::default();
        for chain in list.chunk_by(|_, next| next.chained) {
            output += &self.chain(chain, stdin);
        }
        output
    }

    pub(super) fn pipeline(&mut self, pipeline: &Pipeline, stdin: &Marked) -> Marked {
        let Some((first, rest)) = pipeline.commands.split_first() else {
            return Marked::default();
        };
        self.known.leaves_running |= pipeline.background;
        if rest.is_empty() && !pipeline.background {
            return self.command(first, stdin);
        }
        let output = self.in_subshell(|flow| flow.command(first, stdin));
        rest.iter().fold(output, |input, command| {
            self.in_subshell(|flow| flow.command(command, &input))
        })
    }

    fn command(&mut self, command: &Command, stdin: &Marked) -> Marked {
        match &command.kind {
            CommandKind::Simple { .. } | CommandKind::Loop { .. } => {
                self.with_each_value(|flow| flow.command_once(command, stdin))
            }
            _ => self.command_once(command, stdin),
        }
    }

    fn command_once(&mut self, command: &Command, stdin: &Marked) -> Marked {
        self.budget.refuel();
        if !self.budget.spend(1, stdin.len()) {
            return Marked::default();
        }
        let outer_span = self.span.clone();
        if !self.in_derived_text {
            self.span = command.span.clone();
        }
        let streams = self.open_streams(&command.redirects, stdin);
        let input = streams.input.as_ref().unwrap_or(stdin);
        let output = match &command.kind {
            CommandKind::Simple { assignments, words } => {
                let argv = self.fields_of(words, stdin);
                match argv.first().map(Marked::as_str) {
                    Some("exec") if argv.len() == 1 => self.keep_streams(&streams),
                    Some("[" | "test") => self.note_tested(words),
                    _ => {}
                }
                self.simple(assignments, &argv, input, streams.input.is_some())
            }
            CommandKind::Subshell(body) => self.substitute(body, input),
            CommandKind::Block {
                words,
                body,
                arms,
                tests,
            } => self.deeper(|flow| {
                flow.fields_of(words, input);
                flow.note_tested(words);
                let possible = flow.possible_arms(words, body, arms, tests);
                flow.list(body, input) + &flow.one_of(&possible, input)
            }),
            CommandKind::Loop {
                variable,
                items,
                body,
            } => self.deeper(|flow| flow.each(variable, items.as_deref(), body, input)),
            CommandKind::Function { name, body } => {
                let function = Function {
                    body: body.clone(),
                    defined_in_derived_text: self.in_derived_text,
                    script: self.running_scripts.last().cloned(),
                    called: Cell::new(false),
                    running: Cell::new(false),
                };
                self.shell
                    .functions
                    .insert(Marked::new(name), Rc::new(function));
                Marked::default()
            }
        };
        let output = self.close_streams(streams, output);
        self.span = outer_span;
        output
    }

    fn simple(
        &mut self,
        assignments: &[Assignment],
        argv: &[Marked],
        stdin: &Marked,
        redirected: bool,
    ) -> Marked {
        let checkpoint = self.shell.variables.checkpoint();
        for assignment in assignments {
            let mut value = self.string_of(&assignment.value, stdin);
            if assignment.append {
                let is_array = matches!(assignment.value[..], [Part::Array(_)]);
                let joined = match self.shell.variables.get(&assignment.name) {
                    Some(old) if is_array => old.clone().with(BREAK) + &value,
                    Some(old) => old.clone() + &value,
                    None => value,
                };
                value = self.budget.afford(joined);
            }
            if argv.is_empty() {
                self.shell.variables.set(&assignment.name, value);
            } else {
                self.export(&assignment.name, value);
            }
        }
        let Some(name) = argv.first() else {
            // `$(< file)` prints the file.
            return if redirected && assignments.is_empty() {
                stdin.clone()
            } else {
                Marked::default()
            };
        };
        let output = match self.shell.functions.get(name).cloned() {
            Some(function) if !function.running.get() => self.call(&function, &argv[1..], stdin),
            _ => self.run(argv, stdin),
        };
        // `IFS= read line` keeps its line.
        if !assignments.is_empty() && name != "read" {
            self.shell.variables.roll_back(checkpoint);
        }
        output
    }

    /// A function always runs the first time it is called; again only while there is fuel.
    fn call(&mut self, function: &Function, arguments: &[Marked], stdin: &Marked) -> Marked {
        let again = function.called.replace(true);
        if again && !self.budget.has_fuel() {
            return marks::derived_from(&(arguments.concat() + stdin));
        }
        let outer_arguments = self.variable(ARGUMENTS);
        self.shell.set_arguments(arguments);
        let was_repeating = self.budget.repeating;
        let was_derived = self.in_derived_text;
        self.budget.repeating |= again;
        self.in_derived_text |= function.defined_in_derived_text
            || function.script.as_ref() != self.running_scripts.last();
        function.running.set(true);
        let output = self.command(&function.body, stdin);
        function.running.set(false);
        self.budget.repeating = was_repeating;
        self.in_derived_text = was_derived;
        self.shell.variables.set(ARGUMENTS, outer_arguments);
        output
    }

    fn each(
        &mut self,
        variable: &str,
        items: Option<&[Word]>,
        body: &List,
        stdin: &Marked,
    ) -> Marked {
        let mut items = match items {
            Some(words) => self.fields_of(words, stdin),
            None => self.variable(ARGUMENTS).words(),
        };
        if items.is_empty() {
            items.push(Marked::unknown());
        }
        self.repeat(&items, |flow, item| {
            flow.shell.variables.set(variable, item.clone());
            flow.list(body, stdin)
        })
    }

    /// Does something for each item. When fuel runs out, the remaining items are taken together, as
    /// several words.
    pub(super) fn repeat(
        &mut self,
        items: &[Marked],
        mut step: impl FnMut(&mut Self, &Marked) -> Marked,
    ) -> Marked {
        let was_repeating = self.budget.repeating;
        let mut output = Marked::default();
        for (index, item) in items.iter().enumerate() {
            if !self.budget.has_fuel() {
                output += &step(self, &Marked::of_words(&items[index..]));
                break;
            }
            output += &step(self, item);
            self.budget.repeating = true;
        }
        self.budget.repeating = was_repeating;
        self.budget.afford(output)
    }
}
