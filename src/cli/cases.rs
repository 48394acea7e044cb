//! What `check` is asked to judge: a command, or the rows of a file.

use std::path::Path;

use serde_json::{Value, json};

use super::args::CheckOptions;
use crate::error::{AtPath, Error, Result};
use crate::gate::Act;
use crate::host::{self, Host, Whereabouts, registry};
use crate::i18n::notice;
use crate::text;

pub struct Case {
    pub call: Call,
    /// In the file; 0 without one.
    pub line: usize,
    pub expected: Option<Verdict>,
    /// A key that holds a verdict and looks like a misspelt `expect`.
    misspelt_key: Option<String>,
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
                tools.acts(name, input, &Whereabouts { env, directory })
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

    pub fn tool(&self) -> &str {
        match self {
            Call::Tool { name, .. } => name,
            Call::Command(_) | Call::Write { .. } => "",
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
    if words.len() > 1 {
        for word in words
            .iter_mut()
            .filter(|word| word.contains(char::is_whitespace))
        {
            *word = text::shell_word(word).into_owned();
        }
    }
    Ok(vec![plain(&words.join(" "), 0)])
}

fn plain(command: &str, line: usize) -> Case {
    Case {
        call: Call::Command(command.to_owned()),
        line,
        expected: None,
        misspelt_key: None,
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
    for (text, line) in text::lines(source).zip(1..) {
        // `{ a; }` is shell; `{"` is not.
        let after_brace = text.trim_start().strip_prefix('{').unwrap_or_default();
        if after_brace.trim_start().starts_with('"') {
            cases.push(row(text, path, line)?);
        } else if !text.trim().is_empty() {
            cases.push(plain(text, line));
        }
    }
    if is_a_test(&cases) {
        refuse_misspelt_keys(&cases, path)?;
    }
    Ok(cases)
}

pub fn is_a_test(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.expected.is_some())
}

/// Such a row would be expected to pass, and so hide a rule that does not work.
fn refuse_misspelt_keys(cases: &[Case], path: &Path) -> Result<()> {
    for case in cases {
        if let (None, Some(key)) = (case.expected, &case.misspelt_key) {
            let path = path.display();
            return Err(
                notice!("expect-misspelt", path = path, line = case.line, key = key).into(),
            );
        }
    }
    Ok(())
}

fn misspelt_key(row: &Value) -> Option<String> {
    let resembles = |key: &str| text::closest(&key.to_lowercase(), ["expect"]).is_some();
    row.as_object()?
        .iter()
        .find(|(key, value)| resembles(key) && verdict(value).is_some())
        .map(|(key, _)| key.clone())
}

fn verdict(value: &Value) -> Option<Verdict> {
    value.as_str()?.parse().ok()
}

fn row(text: &str, path: &Path, line: usize) -> Result<Case> {
    let row: Value = serde_json::from_str(text).map_err(|_| bad_row(path, line))?;
    let expected = match &row["expect"] {
        Value::Null => None,
        value => Some(
            verdict(value)
                .ok_or_else(|| notice!("bad-expect", path = path.display(), line = line))?,
        ),
    };
    Ok(Case {
        call: call(&row).ok_or_else(|| bad_row(path, line))?,
        line,
        expected,
        misspelt_key: misspelt_key(&row),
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
    notice!("bad-row", path = path.display(), line = line).into()
}
