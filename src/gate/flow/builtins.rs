//! Commands that act on the shell itself.

use super::print::operands;
use super::shell_state::ARGUMENTS;
use super::state::Flow;
use crate::gate::marks::{self, BREAK, Marked, NOTHING};
use crate::gate::paths::Place;

pub fn declares(name: &str) -> bool {
    matches!(
        name,
        "export" | "declare" | "typeset" | "local" | "readonly"
    )
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Flow<'_> {
    /// What the command prints, or `None` if it is not a builtin.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        args: &[Marked],
        stdin: &Marked,
    ) -> Option<Marked> {
        match name {
            "cd" | "pushd" => {
                let target = operands(args).next().map(Marked::new);
                let target = target.unwrap_or_else(|| self.variable("HOME"));
                self.change_directory(&target);
            }
            "popd" => self.change_directory("-"),
            "set" if args.is_empty() => return Some(self.environment()),
            "set" if &args[0] == "--" || !args[0].starts_with(['-', '+']) => {
                self.shell.set_arguments(without_dashes(args));
            }
            "set" => {
                let stops_at_unset =
                    |arg: &Marked| arg == "nounset" || (arg.starts_with('-') && arg.contains('u'));
                self.shell.hides_variables |= args.iter().any(stops_at_unset);
            }
            "shift" => {
                let all = self.variable(ARGUMENTS);
                let rest = all
                    .split_once(BREAK)
                    .map_or_else(Marked::unknown, |(_, rest)| Marked::new(rest));
                self.shell.variables.set(ARGUMENTS, rest);
            }
            "unset" => {
                operands(args).for_each(|name| self.shell.variables.set(name, Marked::default()))
            }
            "read" | "mapfile" | "readarray" => self.read_into_variables(args, stdin),
            "eval" => {
                let text = Marked::new(without_dashes(args).join(" "));
                return Some(self.run_in_this_shell(name, &text, stdin));
            }
            "source" | "." => {
                let script = self.read(operands(args).next()?, stdin, false);
                return Some(self.run_in_this_shell("source", &script, &NOTHING));
            }
            "trap" => {
                let handler = Marked::new(operands(args).next().unwrap_or_default());
                self.run_shell(name, &handler, &NOTHING);
            }
            "true" | "false" | ":" | "test" | "[" | "exit" | "return" | "wait" | "sleep" => {}
            _ if declares(name) => return Some(self.declare(name, args)),
            _ => return self.printing_builtin(name, args),
        }
        Some(Marked::default())
    }

    /// For `eval` and `source`. Unknown text may set any variable. A sourced file is taken to do
    /// so only once it has ended.
    fn run_in_this_shell(&mut self, via: &str, text: &Marked, stdin: &Marked) -> Marked {
        let is_unknown = marks::has_unknown(text);
        self.shell.hides_variables |= is_unknown && self.file_in(text.trim()).is_none();
        let output = self.run_text(via, text, stdin);
        self.shell.hides_variables |= is_unknown;
        output
    }

    pub fn change_directory(&mut self, target: &str) {
        let previous = self.working_directory();
        self.shell.cwd = match (target, self.shell.variables.get("OLDPWD")) {
            ("-", Some(old)) => self.place(old),
            ("-", None) => Place::exact(&Marked::unknown()),
            _ => self.place(target),
        };
        self.shell.variables.set("OLDPWD", previous);
    }

    fn declare(&mut self, name: &str, args: &[Marked]) -> Marked {
        if operands(args).next().is_none() {
            return self.environment();
        }
        let prints = args.iter().any(|arg| arg == "-p");
        let exports = !prints && (name == "export" || &args[0] == "-x");
        let mut printed = Marked::default();
        for operand in operands(args) {
            let (variable, value) = match operand.split_once('=') {
                Some((variable, value)) => (variable, Marked::new(value)),
                None => (operand, self.variable(operand)),
            };
            if prints {
                printed += &marks::derived_from(&value);
            }
            if exports {
                self.known.exported.insert(Marked::new(variable));
                self.export(variable, value);
            } else {
                self.shell.variables.set(variable, value);
            }
        }
        printed
    }

    /// A `while read` loop is walked once, so its variable holds every line, each as a word.
    fn read_into_variables(&mut self, args: &[Marked], stdin: &Marked) {
        let mut names: Vec<_> = operands(args).filter(|name| is_identifier(name)).collect();
        if names.is_empty() {
            names.push("REPLY");
        }
        let lines: Vec<_> = stdin
            .split(['\n', '\0'])
            .filter(|line| !line.is_empty())
            .collect();
        let value = if names.len() > 1 || lines.is_empty() {
            marks::derived_from(stdin)
        } else {
            Marked::of_words(&lines)
        };
        for name in names {
            let value = self.budget.afford(value.clone());
            self.shell.variables.set(name, value);
        }
    }
}

fn without_dashes(args: &[Marked]) -> &[Marked] {
    match args {
        [first, rest @ ..] if first == "--" => rest,
        _ => args,
    }
}
