//! What `check` is asked to judge: a command, or the rows of a file.

use std::path::Path;

use serde_json::{Value, json};

use super::args::CheckOptions;
use crate::error::{AtPath, Error, Result};
use crate::gate::Act;
use crate::host::{self, Host, Whereabouts, registry};
use crate::i18n::notice;
use crate::{shell, text};

/// The keys of a row. At the start of a line, one gives away a file in YAML or TOML.
const KEYS: [&str; 6] = ["command", "write", "content", "tool", "input", "expect"];

/// How far the end of a quote, a block or a here-document is searched for.
const MOST_LINES: usize = 500;

pub struct Case {
    pub call: Call,
    /// In the file; 0 without one.
    pub line: usize,
    pub expected: Option<Verdict>,
}

pub enum Call {
    Command(String),
    Write { path: String, content: String },
    Tool { name: String, input: Value },
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    #[strum(to_string = "pass", serialize = "allow")]
    Pass,
    Ask,
    Block,
}

impl Call {
    /// A tool is read as the host that has it reads it, so that one file serves every host.
    pub fn acts(&self, host: &dyn Host, directory: &Path) -> Result<Vec<Act>> {
        match self {
            Call::Command(command) => Ok(vec![Act::shell(command)]),
            Call::Write { path, content } => Ok(host::writes(path, content)),
            Call::Tool { name, input } => {
                let own = host.spec().tools;
                let mut all = [own]
                    .into_iter()
                    .chain(registry::HOSTS.map(|host| host.spec.tools));
                let tools = all.find(|tools| tools.find(name).is_some()).unwrap_or(own);
                let env = &host.installation().env;
                host::acts_of(tools, name, input, &Whereabouts { env, directory })
            }
        }
    }

    /// The arguments that a hook would get.
    pub fn input(&self) -> Value {
        match self {
            Call::Command(command) => json!({"command": command}),
            Call::Write { path, content } => json!({"path": path, "content": content}),
            Call::Tool { input, .. } => input.clone(),
        }
    }

    pub fn tool(&self, host: &dyn Host) -> &str {
        match self {
            Call::Tool { name, .. } => name,
            Call::Command(_) => host.spec().tools.shell(),
            Call::Write { .. } => "",
        }
    }

    /// Not yet masked.
    pub fn summary(&self) -> String {
        match self {
            Call::Command(command) => command.clone(),
            Call::Write { path, .. } => format!("write {path}"),
            Call::Tool { name, input } => format!("{name} {input}"),
        }
    }
}

pub fn of(options: &CheckOptions) -> Result<Vec<Case>> {
    if let Some(path) = &options.file {
        return read(path);
    }
    let mut words = options.command.clone();
    for word in &mut words {
        if options.command.len() > 1 && word.contains(char::is_whitespace) {
            *word = text::shell_word(word).into_owned();
        }
    }
    match words.join(" ") {
        command if command.trim().is_empty() => Err(notice!("judge-no-command").into()),
        command => Ok(vec![plain(&command, 0)]),
    }
}

fn plain(command: &str, line: usize) -> Case {
    Case {
        call: Call::Command(command.to_owned()),
        line,
        expected: None,
    }
}

fn read(path: &Path) -> Result<Vec<Case>> {
    let source = if path == Path::new("-") {
        std::io::read_to_string(std::io::stdin()).at(path)?
    } else {
        std::fs::read_to_string(path).at(path)?
    };
    let source = text::without_bom(&source);
    // Read as shell, the lines of one JSON document would all pass.
    match serde_json::from_str(source) {
        Ok(Value::Array(_)) => return Err(bad_row(path, 1)),
        Ok(Value::Object(_)) if source.trim().contains('\n') => return Err(bad_row(path, 1)),
        _ => {}
    }
    let mut cases = Vec::new();
    // Files that were joined keep a byte-order mark each.
    let mut lines = text::lines(source).map(text::without_bom).zip(1..);
    while let Some((text, line)) = lines.next() {
        if text.trim().is_empty() || text.trim_start().starts_with('#') {
            continue;
        }
        if is_meant_as_a_row(text) {
            cases.push(row(text, path, line)?);
            continue;
        }
        let mut command = text.to_owned();
        while let count @ 1.. = lines_to_finish(&command, lines.clone().map(|(text, _)| text)) {
            for _ in 0..count {
                let unfinished = || notice!("judge-unfinished", path, line);
                command.extend(["\n", lines.next().ok_or_else(unfinished)?.0]);
            }
        }
        cases.push(plain(&command, line));
    }
    if cases.is_empty() {
        return Err(notice!("judge-no-rows", path).into());
    }
    Ok(cases)
}

/// JSON, or an attempt at a row in another format. Read as shell, any of these would pass.
fn is_meant_as_a_row(line: &str) -> bool {
    let is_opening = |c: char| c.is_whitespace() || "-[{'\"".contains(c);
    let inside = line.trim_start_matches(is_opening);
    let opening = &line[..line.len() - inside.len()];
    // `{ a; }` is shell; `{"` is not.
    let is_an_object = opening
        .split_once('{')
        .is_some_and(|(_, rest)| rest.contains(['"', '\'']));
    let starts_with_a_key = KEYS
        .iter()
        .filter_map(|key| inside.strip_prefix(key))
        .any(|rest| {
            let rest = rest.trim_start_matches(['"', '\'']);
            rest.starts_with([':', ',']) || rest.starts_with(" =")
        });
    let first_word = inside.split_whitespace().next().unwrap_or_default();
    let is_yaml = (first_word.strip_suffix(':'))
        .is_some_and(|key| !key.is_empty() && key.chars().all(|c| c.is_alphabetic() || c == '_'));
    let last_field = line
        .rsplit_once([',', '\t'])
        .map(|(_, field)| field.trim_matches([' ', '"']));
    let start = line.trim_start();
    let is_a_fence_or_remark = start.starts_with("```") || start.starts_with("//");
    is_an_object
        || starts_with_a_key
        || is_yaml
        || is_a_fence_or_remark
        || last_field.is_some_and(|it| it.parse::<Verdict>().is_ok())
}

/// How many more lines a shell would take for part of this command, at least. A list of commands
/// may have a stray quote, so an open quote, block or here-document needs a line that only closes it.
fn lines_to_finish<'a>(command: &str, rest: impl Iterator<Item = &'a str>) -> usize {
    let is_open = |text: &str| shell::parse(text, 0).is_ok_and(|parsed| parsed.is_unfinished);
    let backslashes = command.len() - command.trim_end_matches('\\').len();
    if backslashes % 2 == 1 || (command.trim_end().ends_with(['|', '&']) && is_open(command)) {
        return 1;
    }
    if !is_open(command) {
        return 0;
    }
    let only_closes = |line: &str| {
        let word = line.split_whitespace().next().unwrap_or_default();
        word == line.trim() || word == "done" || word.starts_with(['}', ')', '"', '\''])
    };
    let mut joined = command.to_owned();
    let closing = rest.take(MOST_LINES).zip(1..).find(|(line, _)| {
        joined.extend(["\n", line]);
        !is_open(&joined)
    });
    let is_valid = || shell::parse(&joined, 0).is_ok_and(|parsed| parsed.valid);
    let closing = closing.filter(|(line, _)| only_closes(line) && is_valid());
    closing.map_or(0, |(_, count)| count)
}

pub fn is_a_test(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.expected.is_some())
}

fn key_with_a_verdict(row: &Value) -> Option<&String> {
    let is_a_note = |key: &str| !KEYS.contains(&key);
    let is_a_verdict = |value: &Value| {
        let word = value.as_str().unwrap_or_default().to_lowercase();
        word.trim_end_matches("ed").parse::<Verdict>().is_ok() || word == "deny"
    };
    let is_an_expectation = |key: &str| key.starts_with("expect") || key.starts_with("should");
    let mut notes = row.as_object()?.iter().filter(|(key, _)| is_a_note(key));
    let (key, _) = notes.find(|(key, value)| is_an_expectation(key) || is_a_verdict(value))?;
    Some(key)
}

fn row(text: &str, path: &Path, line: usize) -> Result<Case> {
    let row: Value = serde_json::from_str(text).map_err(|_| bad_row(path, line))?;
    let expected = match &row["expect"] {
        // Such a row would be expected to pass, and so hide a rule that does not work.
        Value::Null => match key_with_a_verdict(&row) {
            Some(key) => return Err(notice!("expect-misspelt", path, line, key).into()),
            None => None,
        },
        value => {
            let verdict = value.as_str().and_then(|word| word.parse().ok());
            Some(verdict.ok_or_else(|| notice!("bad-expect", path, line))?)
        }
    };
    Ok(Case {
        call: call(&row).ok_or_else(|| bad_row(path, line))?,
        line,
        expected,
    })
}

/// Other keys are the author's notes.
fn call(row: &Value) -> Option<Call> {
    let text = |key: &str| row[key].as_str().map(str::to_owned);
    if let Some(command) = row.get("command") {
        return Some(Call::Command(command.as_str()?.to_owned()));
    }
    if let Some(path) = text("write") {
        let content = row.get("content").map_or(Some(""), Value::as_str)?;
        let content = content.to_owned();
        return Some(Call::Write { path, content });
    }
    Some(Call::Tool {
        name: text("tool")?,
        input: row.get("input")?.clone(),
    })
}

fn bad_row(path: &Path, line: usize) -> Error {
    notice!("bad-row", path, line).into()
}
