//! What the library functions that matter do.

use super::tokens::Language;
use super::{Items, Reader, Value, is_environment};
use crate::gate::effect::Change;
use crate::gate::marks::{self, BREAK, UNKNOWN};

#[derive(Clone, Copy)]
enum Meaning {
    Shell,
    Evaluate,
    RemoveTree,
    Remove,
    Open,
    Read,
    Write,
    Copy,
    Move,
    Chmod,
    Chdir,
    Request,
    Home,
    ExpandHome,
    Join,
    Getenv,
    Print,
    /// Returns its receiver or argument as good as unchanged.
    Same,
    /// Returns nothing of its arguments.
    Digest,
}

impl Meaning {
    /// By its name alone.
    fn of(function: &str) -> Option<Meaning> {
        Some(match function {
            "system"
            | "popen"
            | "Popen"
            | "check_call"
            | "check_output"
            | "getoutput"
            | "getstatusoutput"
            | "create_subprocess_shell"
            | "execSync"
            | "execFile"
            | "execFileSync"
            | "spawn"
            | "spawnSync"
            | "shell_exec"
            | "passthru"
            | "terminal"
            | "execute" => Meaning::Shell,
            "eval" | "exec" | "Function" => Meaning::Evaluate,
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "rimraf" => Meaning::RemoveTree,
            "remove" | "unlink" | "unlinkSync" | "rm" | "rmSync" | "rmdirSync" => Meaning::Remove,
            "open" => Meaning::Open,
            "read_text" | "read_bytes" | "readFile" | "readFileSync" | "createReadStream" | "file_get_contents"
            | "dotenv_values" | "read_file" => Meaning::Read,
            "write_text" | "write_bytes" | "writeFile" | "writeFileSync" | "appendFileSync" | "file_put_contents"
            | "write_file" | "truncate" => Meaning::Write,
            "copy" | "copy2" | "copyfile" | "copytree" | "copyFileSync" => Meaning::Copy,
            "move" | "rename" | "renameSync" => Meaning::Move,
            "chmod" | "chmodSync" => Meaning::Chmod,
            "chdir" => Meaning::Chdir,
            "post" | "put" | "patch" | "request" | "Request" | "urlopen" | "urlretrieve" | "fetch" | "send"
            | "sendall" | "sendto" | "sendmail" | "storbinary" | "recv" => Meaning::Request,
            "home" | "homedir" => Meaning::Home,
            "expanduser" | "expand_path" | "expandvars" => Meaning::ExpandHome,
            "join" | "joinpath" | "Path" | "PosixPath" => Meaning::Join,
            "getenv" => Meaning::Getenv,
            "print" | "log" | "puts" => Meaning::Print,
            "str" | "resolve" | "abspath" | "realpath" | "absolute" | "strip" | "encode" | "decode" | "read"
            | "toString" | "text" | "bytes" => Meaning::Same,
            "len" | "sha256" | "sha1" | "md5" | "hash" | "bool" | "exists" | "isfile" => Meaning::Digest,
            _ => return None,
        })
    }
}

impl Reader<'_, '_> {
    fn meaning(&self, owner: &str, function: &str, first: &str) -> Option<Meaning> {
        let meaning = Meaning::of(function);
        match (function, meaning) {
            ("run" | "call", _) => matches!(owner, "subprocess" | "").then_some(Meaning::Shell),
            ("exec", _) if self.language != Language::Python => Some(Meaning::Shell),
            ("execute", _) => meaning.filter(|_| owner == "os"),
            ("get" | "fetch", _) if is_environment(owner) => Some(Meaning::Getenv),
            ("get", _) if matches!(owner, "requests" | "httpx" | "axios") || first.starts_with("http") => {
                Some(Meaning::Request)
            }
            (_, Some(Meaning::Read | Meaning::Open)) if first.starts_with("http") && first.contains("://") => {
                Some(Meaning::Request)
            }
            (_, Some(Meaning::Request)) => meaning.filter(|_| self.uses_network),
            ("remove" | "copy" | "move", _) => {
                meaning.filter(|_| matches!(owner, "os" | "shutil" | "fs" | "FileUtils"))
            }
            _ => meaning,
        }
    }

    pub(super) fn call(&mut self, callee: Value, arguments: &Items) -> Value {
        let (owner, function) = callee.name.rsplit_once('.').unwrap_or(("", &callee.name));
        let keyword = |wanted: &str| {
            arguments.iter().find(|(key, _)| key.as_deref() == Some(wanted)).map(|(_, text)| text.as_str())
        };
        let all: Vec<&str> = arguments.iter().map(|(_, text)| text.as_str()).collect();
        let first = all.first().copied().unwrap_or_default();
        if matches!(function, "require" | "__import__") {
            return Value { text: UNKNOWN.into(), name: first.trim_start_matches("node:").to_owned() };
        }
        // A method of a path object has its path before its arguments.
        let receiver = Some(callee.text.as_str()).filter(|text| text.contains(|c| !marks::is_unknown(c)));
        let operands: Vec<&str> = receiver.into_iter().chain(all.iter().copied()).collect();
        let operand = |index: usize| operands.get(index).copied().unwrap_or_default();
        let derived = marks::derived_from(
            &(if is_environment(owner) && function == "keys" { String::new() } else { callee.text.clone() }
                + &all.concat()),
        );
        let Some(meaning) = self.meaning(owner, function, first) else { return Value::of(derived) };
        let (flow, via) = (&mut *self.flow, self.via);
        match meaning {
            Meaning::Shell => {
                return Value::of(self.run_command(&all, keyword("cwd").or(keyword("workdir")), keyword("input")));
            }
            Meaning::Evaluate => return Value::of(flow.run_code(via, first, "")),
            Meaning::RemoveTree => first.split(BREAK).for_each(|path| flow.delete(path, true)),
            Meaning::Remove => flow.delete(operand(0), operand(1).contains("recursive")),
            Meaning::Open => {
                let mode = keyword("mode").unwrap_or(operand(1));
                if mode.len() > 3 || !mode.contains(['w', 'a', 'x', '+']) {
                    return Value::of(marks::derived_from(&flow.read(operand(0), self.stdin, false)));
                }
                flow.write(operand(0), UNKNOWN.into(), false);
            }
            Meaning::Read => return Value::of(marks::derived_from(&flow.read(operand(0), self.stdin, false))),
            Meaning::Write => flow.write(&flow.expand_home(operand(0)), operand(1).to_owned(), false),
            Meaning::Copy | Meaning::Move => {
                let content = flow.read(operand(0), "", true);
                flow.copy_to(operand(0), content, operand(1));
                if matches!(meaning, Meaning::Move) {
                    flow.change(operand(0), Change::Displace);
                }
            }
            Meaning::Chmod => flow.change(operand(0), Change::Mode { mode: "0".to_owned(), recursive: false }),
            Meaning::Chdir => flow.change_directory(first),
            Meaning::Request => return Value::of(self.request(function, arguments)),
            Meaning::Home => return Value::of(flow.variable("HOME")),
            Meaning::ExpandHome => return Value::of(flow.expand_home(operand(0))),
            Meaning::Join if receiver.is_some() && function == "join" => return Value::of(first.replace(BREAK, " ")),
            Meaning::Join => return Value::of(operands.join("/")),
            Meaning::Getenv => return Value::of(flow.variable(first)),
            Meaning::Print => self.printed += &derived,
            Meaning::Same if owner == "File" => return Value::of(flow.read(first, "", false)),
            Meaning::Same => {
                return Value::of(if matches!(function, "str" | "abspath" | "realpath" | "bytes") {
                    first.to_owned()
                } else {
                    callee.text
                });
            }
            Meaning::Digest => {}
        }
        Value::of(UNKNOWN.into())
    }

    /// A list is a program and its arguments; a string is shell text.
    fn run_command(&mut self, arguments: &[&str], directory: Option<&str>, input: Option<&str>) -> String {
        let command = match arguments {
            [program, list, ..] if self.language != Language::Python && !program.contains(' ') => {
                format!("{program}{BREAK}{list}")
            }
            _ => arguments.first().copied().unwrap_or_default().to_owned(),
        };
        let (via, input) = (self.via, input.unwrap_or_default());
        let output = self.flow.in_subshell(|flow| {
            if let Some(directory) = directory {
                flow.change_directory(&flow.expand_home(directory));
            }
            if command.contains(BREAK) {
                flow.run(&command.split(BREAK).map(str::to_owned).collect::<Vec<_>>(), input)
            } else {
                flow.run_shell(via, &command, input)
            }
        });
        self.printed += &marks::derived_from(&output);
        output
    }

    fn request(&mut self, function: &str, arguments: &Items) -> String {
        let mut texts = arguments.iter().map(|(_, text)| text.as_str());
        let url = texts.clone().find(|text| text.contains("://")).unwrap_or_default();
        for (key, text) in arguments.iter().filter(|(key, _)| key.as_deref() != Some("verify")) {
            self.flow.send_request(
                self.via,
                &format!("{}{text}", key.as_ref().map(|key| format!("{key}=")).unwrap_or_default()),
                url,
            );
        }
        let reply = self.flow.download(self.via, url);
        if let Some(file) = texts.nth(1).filter(|_| function == "urlretrieve") {
            self.flow.write(file, reply.clone(), false);
        }
        reply
    }
}
