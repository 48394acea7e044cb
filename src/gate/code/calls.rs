//! What the library functions that matter do.

use super::lexemes::Language;
use super::reader::{CodeReader, Items, Term, is_environment, with_key};
use crate::gate::flow::is_credential_name;
use crate::gate::marks::{self, BREAK, Marked, NOTHING};
use crate::gate::throwaway;

#[derive(Clone, Copy)]
enum LibraryCall {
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
    Connect,
    AddHeader,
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

impl LibraryCall {
    /// By its name alone.
    fn of(function: &str) -> Option<LibraryCall> {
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
            | "do_shell_script"
            | "doShellScript"
            | "terminal" => LibraryCall::Shell,
            "eval" | "exec" | "Function" => LibraryCall::Evaluate,
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "rimraf" => LibraryCall::RemoveTree,
            "remove" | "unlink" | "unlinkSync" | "rm" | "rmSync" | "rmdirSync" => {
                LibraryCall::Remove
            }
            "open" => LibraryCall::Open,
            "read_text" | "read_bytes" | "readFile" | "readFileSync" | "createReadStream"
            | "file_get_contents" | "dotenv_values" | "read_file" => LibraryCall::Read,
            "write_text" | "write_bytes" | "writeFile" | "writeFileSync" | "appendFileSync"
            | "file_put_contents" | "write_file" | "truncate" => LibraryCall::Write,
            "copy" | "copy2" | "copyfile" | "copytree" | "copyFileSync" => LibraryCall::Copy,
            "move" | "rename" | "renameSync" => LibraryCall::Move,
            "chmod" | "chmodSync" => LibraryCall::Chmod,
            "chdir" => LibraryCall::Chdir,
            "post" | "put" | "patch" | "request" | "Request" | "urlopen" | "urlretrieve"
            | "fetch" | "send" | "sendall" | "sendto" | "sendmail" | "storbinary" | "recv" => {
                LibraryCall::Request
            }
            "HTTPConnection" | "HTTPSConnection" | "connect" | "create_connection" | "SMTP"
            | "SMTP_SSL" | "FTP" => LibraryCall::Connect,
            "add_header" | "putheader" | "setHeader" => LibraryCall::AddHeader,
            "home" | "homedir" => LibraryCall::Home,
            "expanduser" | "expand_path" | "expandvars" => LibraryCall::ExpandHome,
            "join" | "joinpath" | "Path" | "PosixPath" => LibraryCall::Join,
            "getenv" => LibraryCall::Getenv,
            "print" | "log" | "puts" => LibraryCall::Print,
            "str" | "resolve" | "abspath" | "realpath" | "absolute" | "strip" | "encode"
            | "decode" | "read" | "toString" | "text" | "bytes" => LibraryCall::Same,
            "len" | "sha256" | "sha1" | "md5" | "hash" | "bool" | "exists" | "isfile" => {
                LibraryCall::Digest
            }
            _ => return None,
        })
    }
}

impl CodeReader<'_, '_> {
    fn meaning(&self, owner: &str, function: &str, first: &str) -> Option<LibraryCall> {
        let is_url = first.starts_with("http") && first.contains("://");
        let fetches = matches!(owner, "requests" | "httpx" | "axios") || first.starts_with("http");
        match function {
            "run" | "call" if matches!(owner, "subprocess" | "") => Some(LibraryCall::Shell),
            "exec" if self.language != Language::Python => Some(LibraryCall::Shell),
            "execute" if owner == "os" => Some(LibraryCall::Shell),
            "get" | "fetch" if is_environment(owner) => Some(LibraryCall::Getenv),
            "update" if owner.ends_with("headers") => Some(LibraryCall::AddHeader),
            "get" | "delete" if fetches => Some(LibraryCall::Request),
            "remove" | "copy" | "move"
                if !matches!(owner, "os" | "shutil" | "fs" | "FileUtils") =>
            {
                None
            }
            _ => match LibraryCall::of(function)? {
                LibraryCall::Read | LibraryCall::Open if is_url => Some(LibraryCall::Request),
                LibraryCall::Request if !self.uses_network => None,
                meaning => Some(meaning),
            },
        }
    }

    pub(super) fn call(&mut self, callee: Term, arguments: &Items) -> Term {
        if let Some("require" | "__import__") = callee.name.rsplit('.').next() {
            let module = arguments
                .first()
                .map_or("", |(_, text)| text.trim_start_matches("node:"));
            return Term {
                text: Marked::unknown(),
                name: module.to_owned(),
            };
        }
        Term::of(self.result_of(callee, arguments))
    }

    fn result_of(&mut self, callee: Term, arguments: &Items) -> Marked {
        let (owner, function) = callee.name.rsplit_once('.').unwrap_or(("", &callee.name));
        let keyword = |wanted: &str| {
            arguments
                .iter()
                .find(|(key, _)| key.as_deref() == Some(wanted))
                .map(|(_, text)| text.as_str())
        };
        let all: Vec<&str> = arguments.iter().map(|(_, text)| text.as_str()).collect();
        let first = all.first().copied().unwrap_or_default();
        // A method of a path object has its path before its arguments.
        let has_receiver = callee.text.contains(|c| !marks::is_unknown(c));
        let receiver = has_receiver.then_some(callee.text.as_str());
        let operands: Vec<&str> = receiver.into_iter().chain(all.iter().copied()).collect();
        let operand = |index: usize| operands.get(index).copied().unwrap_or_default();
        let lists_names = is_environment(owner) && function == "keys";
        let source = if lists_names { "" } else { &callee.text };
        if let Some(file) = self.flow.opened_file(&[source, &all.concat()].concat()) {
            return self.use_of_open_file(&file, function, &all);
        }
        let derived = self.flow.derived(&[source, " ", &all.join(" ")].concat());
        self.note_database_call(&callee, &all);
        let Some(meaning) = self.meaning(owner, function, first) else {
            return match function {
                "get" => self.flow.part_of(&derived, first),
                _ => derived,
            };
        };
        let flow = &mut *self.flow;
        match meaning {
            LibraryCall::Shell => {
                let directory = keyword("cwd").or(keyword("workdir"));
                return self.run_command(&all, directory, keyword("input"));
            }
            LibraryCall::Evaluate => return flow.run_code(self.via, &Marked::new(first), &NOTHING),
            LibraryCall::RemoveTree => first.split(BREAK).for_each(|path| flow.delete(path, true)),
            LibraryCall::Remove => flow.delete(operand(0), operand(1).contains("recursive")),
            LibraryCall::Open => {
                let mode = keyword("mode").unwrap_or(operand(1));
                if mode.len() > 3 || !mode.contains(['w', 'a', 'x', '+']) {
                    return flow.read(operand(0), self.stdin, false);
                }
                flow.write(operand(0), Marked::default(), mode.contains('a'));
                return flow.handle(operand(0));
            }
            LibraryCall::Read => return flow.read(operand(0), self.stdin, false),
            LibraryCall::Write => {
                let path = flow.expand_home(operand(0));
                flow.write(&path, Marked::new(operand(1)), false);
            }
            LibraryCall::Copy | LibraryCall::Move => {
                let content = flow.read(operand(0), &NOTHING, true);
                flow.copy_to(operand(0), content, operand(1));
                if matches!(meaning, LibraryCall::Move) {
                    flow.move_away(operand(0));
                }
            }
            LibraryCall::Chmod => flow.change_mode(operand(0), "0", false),
            LibraryCall::Chdir => flow.change_directory(first),
            LibraryCall::Request => return self.request(function, arguments),
            LibraryCall::Connect => {
                self.address = Marked::new(first.split(BREAK).next().unwrap_or_default());
                return derived;
            }
            LibraryCall::AddHeader if is_credential_name(first) => {
                self.headers += &flow.presented(&derived)
            }
            LibraryCall::AddHeader => self.headers += &derived,
            LibraryCall::Home => return flow.variable("HOME"),
            LibraryCall::ExpandHome => return flow.expand_home(operand(0)),
            LibraryCall::Join if has_receiver && function == "join" => {
                return Marked::new(first.replace(BREAK, " "));
            }
            LibraryCall::Join => return Marked::new(operands.join("/")),
            LibraryCall::Getenv => return flow.variable(first),
            LibraryCall::Print => self.printed += &derived,
            LibraryCall::Same if owner == "File" => return flow.read(first, &NOTHING, false),
            LibraryCall::Same if matches!(function, "str" | "abspath" | "realpath" | "bytes") => {
                return Marked::new(first);
            }
            LibraryCall::Same => return callee.text,
            LibraryCall::Digest => {}
        }
        Marked::unknown()
    }

    /// A SQLite file is left to undo, which has the project.
    fn note_database_call(&mut self, callee: &Term, arguments: &[&str]) {
        let function = callee.name.rsplit('.').next().unwrap_or_default();
        let first = arguments.first().copied().unwrap_or_default();
        let empties = match function {
            _ if !self.uses_database => false,
            "execute" | "executescript" | "exec_driver_sql" | "query" | "text" | "raw" | "sql"
            | "exec" | "$executeRawUnsafe" | "$queryRawUnsafe" => {
                return self.flow.query(self.via, first);
            }
            "drop_all" | "drop_database" | "dropDatabase" | "drop_collection"
            | "delete_collection" | "flushall" | "flushdb" | "flushAll" | "flushDb" => {
                !throwaway::is_throwaway_name(first)
            }
            "drop" | "delete_many" | "deleteMany" | "delete_all" | "destroy_all" => {
                first.is_empty() && arguments.len() <= 1
            }
            _ => false,
        };
        if empties {
            self.flow.drop_data(self.via, &format!("{function}()"));
        }
    }

    /// A list is a program and its arguments; a string is shell text.
    fn run_command(
        &mut self,
        arguments: &[&str],
        directory: Option<&str>,
        input: Option<&str>,
    ) -> Marked {
        let command = match arguments {
            [program, list, ..] if self.language != Language::Python && !program.contains(' ') => {
                Marked::new(format!("{program}{BREAK}{list}"))
            }
            _ => Marked::new(arguments.first().copied().unwrap_or_default()),
        };
        let input = &Marked::new(input.unwrap_or_default());
        let output = self.flow.in_subshell(|flow| {
            if let Some(directory) = directory {
                flow.change_directory(&flow.expand_home(directory));
            }
            if command.contains(BREAK) {
                flow.run(&command.words(), input)
            } else {
                flow.run_shell(self.via, &command, input)
            }
        });
        self.printed += &marks::derived_from(&output);
        output
    }

    /// A call on a file that is open for writing, or one that is handed such a file.
    fn use_of_open_file(&mut self, file: &str, function: &str, arguments: &[&str]) -> Marked {
        let content = match (function, arguments) {
            (_, []) => return Marked::unknown(),
            ("write", [text]) => Marked::new(*text),
            _ => {
                let is_data = |text: &&str| self.flow.opened_file(text).is_none();
                let data: Vec<_> = arguments.iter().copied().filter(is_data).collect();
                self.flow.derived(&data.join(" "))
            }
        };
        self.flow.write(file, content, true);
        Marked::unknown()
    }

    fn request(&mut self, function: &str, arguments: &Items) -> Marked {
        // The address is first, or follows the method. A URL anywhere else is data.
        let position = arguments
            .iter()
            .enumerate()
            .position(|(index, (key, text))| match key {
                Some(key) => key == "url",
                None => index <= usize::from(function == "request") && text.contains("://"),
            });
        let is_raw = function.starts_with("send") || function == "storbinary";
        match (position, arguments.first()) {
            (Some(position), _) => self.address = arguments[position].1.clone(),
            (None, Some((None, first)))
                if !is_raw && function != "urlopen" && first.starts_with(marks::is_unknown) =>
            {
                self.address = Marked::unknown()
            }
            _ => {}
        }
        let url = &self.address.clone();
        let body = Vec::from_iter(arguments.iter().map(with_key)).join(";");
        let deletes = function == "delete" || body.contains("DELETE") && !body.contains("DELETE ");
        self.flow
            .request(if deletes { "DELETE" } else { "POST" }, url, &body);
        self.flow.send_if_database(self.via, url, &body);
        for (index, argument @ (key, text)) in arguments.iter().enumerate() {
            let is_address = position == Some(index) || (index == 0 && key.is_none() && !is_raw);
            match key.as_deref() {
                Some("verify" | "cert") => {}
                _ if is_address => self.flow.send_url(self.via, text),
                _ if is_raw => self.flow.send(self.via, url, text),
                Some("data" | "json" | "params" | "content") | None => {
                    self.flow.send_body(self.via, url, text)
                }
                _ => self.flow.send_body(self.via, url, &with_key(argument)),
            }
        }
        self.flow.send(self.via, url, &self.headers);
        if function != "Request" {
            self.headers = Marked::default();
        }
        let reply = self.flow.download(self.via, url);
        if function == "urlretrieve"
            && let Some((_, file)) = arguments.get(1)
        {
            self.flow.write(file, reply.clone(), false);
        }
        reply
    }
}
