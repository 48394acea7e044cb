//! Commands whose output can be worked out from their arguments.

use super::state::Flow;
use crate::gate::marks::{self, Marked};
use crate::gate::paths;
use crate::shell::{self, decode_escapes};

/// A builtin's arguments that are not options.
pub fn operands(args: &[Marked]) -> impl Iterator<Item = &str> {
    args.iter()
        .map(Marked::as_str)
        .filter(|arg| !arg.starts_with('-') || *arg == "-")
}

impl Flow<'_> {
    pub(super) fn printing_builtin(&mut self, name: &str, args: &[Marked]) -> Option<Marked> {
        let first = operands(args).next().unwrap_or_default();
        let line = match name {
            "echo" => return Some(echo(args)),
            "printf" => return Some(self.printf(args)),
            "pwd" => self.working_directory(),
            "whoami" => self.variable("USER"),
            "which" => Marked::new(first),
            "command" if matches!(args, [arg, ..] if arg.eq_ignore_ascii_case("-v")) => {
                Marked::new(first)
            }
            "printenv" if first.is_empty() => self.environment(),
            "printenv" => {
                let values = Vec::from_iter(operands(args).map(|name| self.variable(name)));
                Marked::new(values.join("\n"))
            }
            // The step count makes each name different from the others.
            "mktemp" => Marked::new(format!("/tmp/tmp.{}", self.budget.steps)),
            "realpath" | "readlink" if !self.place(first).guessed => self.place(first).path,
            "realpath" | "readlink" => Marked::new(first),
            "basename" => Marked::new(paths::file_name(first)),
            "dirname" if first.starts_with(marks::GUESSED_CWD) => {
                self.place(&format!("{first}/..")).path
            }
            "dirname" => match first.trim_end_matches('/').rsplit_once('/') {
                _ if marks::has_unknown(paths::file_name(first)) => Marked::unknown(),
                Some(("", _)) => Marked::new("/"),
                Some((directory, _)) => Marked::new(directory),
                None => Marked::new("."),
            },
            // With a wildcard or `-d` it prints the paths that it was given.
            "ls" if first.contains(marks::is_wildcard) || args.iter().any(|arg| arg == "-d") => {
                Marked::new(operands(args).collect::<Vec<_>>().join("\n"))
            }
            "ls" if first.is_empty() && !args.iter().any(|arg| arg.contains(['l', 't'])) => {
                Marked::new(marks::STAR)
            }
            _ => return None,
        };
        Some(line.with('\n'))
    }

    fn printf(&mut self, args: &[Marked]) -> Marked {
        match args {
            [option, name, rest @ ..] if option == "-v" => {
                let value = self.budget.afford(format(rest));
                self.shell.variables.set(name, value);
                Marked::default()
            }
            [option, rest @ ..] if option == "--" => self.budget.afford(format(rest)),
            _ => self.budget.afford(format(args)),
        }
    }
}

fn echo(args: &[Marked]) -> Marked {
    let is_option = |arg: &&Marked| {
        arg.strip_prefix('-')
            .is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let options = options.concat();
    let mut line = words.join(" ");
    if options.contains('e') {
        line = decode_escapes(&line);
    }
    if !options.contains('n') {
        line.push('\n');
    }
    Marked::new(line)
}

/// What `printf` prints: the format, used again until the values run out.
fn format(args: &[Marked]) -> Marked {
    let Some((format, values)) = args.split_first() else {
        return Marked::default();
    };
    let format = decode_escapes(format);
    let mut values = values.iter();
    let mut printed = String::new();
    loop {
        let unused = values.len();
        let mut rest = format.as_str();
        while let Some((before, after)) = rest.split_once('%') {
            printed += before;
            let mut conversion = after
                .trim_start_matches(|c: char| c.is_ascii_digit() || "-+#. ".contains(c))
                .chars();
            match conversion.next() {
                Some('%') => printed.push('%'),
                Some('b') => printed.extend(values.next().map(|value| decode_escapes(value))),
                Some('q') => {
                    printed.extend(values.next().map(|value| crate::text::shell_word(value)))
                }
                _ => printed.extend(values.next().map(Marked::as_str)),
            }
            rest = conversion.as_str();
        }
        printed += rest;
        if values.len() == 0 || values.len() == unused || printed.len() > shell::MAX_BYTES {
            break;
        }
    }
    let marked = values.filter(|value| marks::has_any(value));
    Marked::new(printed) + &marked.map(|value| marks::derived_from(value)).collect()
}
