//! What a tool that no host lists does, going by its name and its arguments. Most are MCP tools.

use std::path::Path;

use serde_json::Value;

use super::patch::{file_word, moving};
use super::tools::{self, python};
use crate::gate::Act;
use crate::text::{self, shell_word};

const RUNS: &[&str] = &[
    "run", "exec", "execute", "shell", "bash", "terminal", "command", "process", "cmd", "ssh",
];
const QUERIES: &[&str] = &["query", "sql", "execute", "statement", "migration", "run"];
const SEARCHES: &[&str] = &["docs", "documentation", "search", "knowledge", "web", "rag"];
const WRITES: &[&str] = &[
    "write", "create", "save", "put", "edit", "replace", "append",
];
const DELETES: &[&str] = &["delete", "remove", "rm", "unlink"];
const MOVES: &[&str] = &["move", "rename"];
/// In a tool's name: it works on another machine.
const REMOTE: &[&str] = &[
    "ssh",
    "remote",
    "container",
    "docker",
    "pod",
    "pods",
    "kubernetes",
    "sandbox",
    "e2b",
    "vm",
];
/// Arguments that say so.
const REMOTE_ARGUMENTS: &[&str] = &["host", "hostname", "container", "container_id", "pod"];
/// Arguments with which a path is one in a hosted repository or a bucket.
const HOSTED_ARGUMENTS: &[&str] = &["repo", "repository", "project_id", "bucket", "owner"];
const PATHS: &[&str] = &["path", "file_path", "filePath", "filename", "file"];

/// Besides sending its arguments out.
pub fn acts(tool: &str, input: &Value) -> Vec<Act> {
    let words = text::words_of_name(tool);
    let own_words = text::words_of_name(tool.rsplit("__").next().unwrap_or(tool));
    let says = |verbs: &[&str]| own_words.iter().any(|word| verbs.contains(&&**word));
    let argument = |names: &[&str]| names.iter().find_map(|name| input[name].as_str());
    let is_remote =
        words.iter().any(|word| REMOTE.contains(&&**word)) || argument(REMOTE_ARGUMENTS).is_some();

    let is_a_search = words.iter().any(|word| SEARCHES.contains(&&**word));
    if let Some(text) =
        argument(&["sql", "query", "statement"]).filter(|_| says(QUERIES) && !is_a_search)
    {
        let (tool, text) = (tool.to_owned(), text.to_owned());
        return vec![Act::Query { tool, text }];
    }
    if let Some(command) = command_in(input).filter(|_| says(RUNS)) {
        let directory = argument(&["cwd", "workdir", "directory", "working_directory"]);
        return vec![match is_remote {
            true => Act::shell(&format!("ssh remote {}", shell_word(&command))),
            false => Act::Shell {
                command,
                workdir: directory.map(str::to_owned),
            },
        }];
    }
    if is_remote || argument(HOSTED_ARGUMENTS).is_some() {
        return Vec::new();
    }
    let is_python = words.iter().any(|word| word == "python") || input["language"] == "python";
    if let Some(source) = argument(&["code"]).filter(|_| is_python) {
        return vec![python(source)];
    }
    if let (Some(from), Some(to)) = (argument(&["source"]), argument(&["destination"])) {
        return Vec::from_iter(says(MOVES).then(|| moving(from, to)));
    }
    match argument(PATHS) {
        Some(path) if says(WRITES) => writes(path, input, says(&["append"])),
        // A service's own paths start with a slash too.
        Some(path) if path.starts_with('/') && says(DELETES) && !Path::new(path).exists() => {
            Vec::new()
        }
        Some(path) if says(DELETES) && says(&["file", "directory", "dir", "folder", "path"]) => {
            vec![Act::shell(&format!("rm -r -- {}", file_word(path)))]
        }
        _ => Vec::new(),
    }
}

/// A command line, or a program with a list of arguments.
fn command_in(input: &Value) -> Option<String> {
    let quoted = |list: &Value| {
        let words = list.as_array().into_iter().flatten();
        Vec::from_iter(words.filter_map(Value::as_str).map(shell_word)).join(" ")
    };
    let names = ["command", "cmd", "script", "commandLine"];
    match names.iter().find_map(|name| input.get(name))? {
        Value::String(start) if input["args"].is_array() => {
            Some(format!("{start} {}", quoted(&input["args"])))
        }
        Value::String(line) => Some(line.clone()),
        list => list.is_array().then(|| quoted(list)),
    }
}

fn writes(path: &str, input: &Value, appends: bool) -> Vec<Act> {
    let names = ["content", "contents", "text", "data"];
    let content = names.iter().find_map(|name| input[name].as_str());
    let listed = input["edits"].as_array().into_iter().flatten();
    let edits = Vec::from_iter(listed.chain([input]).filter_map(tools::replacement));
    match content {
        Some(content) if appends || input["mode"] == "append" => tools::edits(path, content, &[]),
        Some(content) => tools::writes(path, content),
        None if edits.is_empty() => Vec::new(),
        None => {
            let added = Vec::from_iter(edits.iter().map(|edit| edit.new.as_str()));
            tools::edits(path, &added.join("\n"), &edits)
        }
    }
}
