//! Interpreters, and files that are run as programs.

use super::launch::owned;
use super::state::{Flow, Launch};
use crate::catalogue::{Opt, Purpose, programs};
use crate::gate::marks::{Marked, NOTHING};

const NO_ARGUMENTS: &[&str] = &[];

impl Flow<'_> {
    /// The contents of a program that this same call wrote.
    pub(super) fn written_program(&self, command: &str) -> Option<Marked> {
        if self.known.files.is_empty() {
            return None;
        }
        if command.contains('/') || interpreter_by_ending(command).is_some() {
            return self.known.files.get(&self.place(command).path).cloned();
        }
        let home = self.surroundings.home.as_str();
        let directories = [
            "/usr/local/bin",
            "/usr/bin",
            &format!("{home}/.local/bin"),
            &format!("{home}/bin"),
        ];
        let mut paths = directories
            .iter()
            .map(|directory| format!("{directory}/{command}"));
        paths.find_map(|path| self.known.files.get(&*path)).cloned()
    }

    pub(super) fn run_script(
        &mut self,
        name: &str,
        script: &Marked,
        args: &[Marked],
        stdin: &Marked,
    ) -> Marked {
        self.check_program_text(name, script);
        self.in_subshell(|flow| {
            flow.shell.set_arguments(args);
            flow.run_source(script, |flow, text| match interpreter_of(name, text) {
                Some(interpreter) => flow.follow_code(interpreter, text, stdin),
                None => flow.walk_text(text, stdin),
            })
        })
    }

    pub(super) fn interpreter(&mut self, call: &Launch) -> Marked {
        let inline: Vec<_> = call.args.values(Opt::Code).collect();
        let operands = &call.args.operands;
        if let Some(module) = call.args.value(Opt::Module) {
            let mut hosts = self.surroundings.layouts.iter();
            let is_in = |package| module.starts_with(package);
            let host = hosts.find(|host| host.python_package.is_some_and(is_in));
            let program = host.map_or(module, |host| host.program);
            if host.is_none() && programs::usage(module, NO_ARGUMENTS).is_none() {
                let file = format!("{}.py", module.replace('.', "/"));
                let source = self.read(&file, &NOTHING, false);
                self.run_code(call.name, &source, call.stdin);
            }
            let argv = owned(&[&[program], &operands[..]].concat());
            return self.deeper(|flow| flow.run(&argv, call.stdin));
        }
        if let Some(address) = call.args.value(Opt::Listen) {
            let is_local = address.starts_with("localhost") || address.starts_with("127.");
            self.serve_directory(
                call.name,
                call.args.value(Opt::Chdir).unwrap_or("."),
                is_local,
            );
        } else if inline == ["httpd"] {
            self.serve_directory(call.name, operands.first().unwrap_or(&"."), false);
        } else if matches!(call.name, "pwsh" | "powershell") {
            self.windows_text(&[&inline[..], operands].concat().join(" "));
        }
        if call.args.has(Opt::InPlace) {
            let script = Marked::new(inline.join("\n"));
            for file in operands {
                self.filter_in_place(file, call.name, &script);
            }
        }
        let (source, stdin) = match operands.first() {
            _ if !inline.is_empty() => (Marked::new(inline.join("\n")), call.stdin),
            Some(url) if url.starts_with("http") && url.contains("://") => {
                (self.download(call.name, url), call.stdin)
            }
            Some(script) if !script.starts_with('-') => {
                (self.read(script, call.stdin, false), call.stdin)
            }
            _ => (call.stdin.clone(), &NOTHING),
        };
        let output = self.in_subshell(|flow| {
            flow.shell
                .set_arguments(operands.get(1..).unwrap_or_default());
            flow.run_code(call.name, &source, stdin)
        });
        output + &self.derived(stdin)
    }
}

/// The program that runs a script, by its `#!` line or else its name. `None` for a shell script.
fn interpreter_of<'a>(name: &str, script: &'a str) -> Option<&'a str> {
    let Some(shebang) = script.strip_prefix("#!").and_then(|it| it.lines().next()) else {
        return interpreter_by_ending(name).filter(|program| *program != "sh");
    };
    let mut words = shebang
        .split([' ', '/'])
        .map(|word| if word == "uv" { "python" } else { word });
    words.find(|word| {
        let found = programs::usage(word, NO_ARGUMENTS);
        found.is_some_and(|(usage, _)| usage.purpose == Purpose::Interpreter)
    })
}

/// For a file that a launcher such as `uv run` is handed.
pub(super) fn interpreter_by_ending(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "sh" | "bash" | "zsh" => Some("sh"),
        "py" => Some("python"),
        "js" | "mjs" | "cjs" | "ts" => Some("node"),
        "rb" => Some("ruby"),
        "pl" => Some("perl"),
        _ => None,
    }
}
