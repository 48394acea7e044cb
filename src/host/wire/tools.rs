//! A host's tools, listed once. The matcher, the doctor and the wire all read that list.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::gate::{Act, Field, Replacement};
use crate::i18n::notice;
use crate::sys::env::Environment;
use crate::text;

pub struct ToolSpec {
    /// A trailing `*` stands for any ending.
    pub name: &'static str,
    pub does: Does,
    /// The name under which the doctor tries a matcher on it.
    pub sample: Option<&'static str>,
    /// The auditor may call it. Its shell commands are judged besides.
    pub for_auditor: bool,
    /// The JSON pointer of the text in its output that came from outside.
    pub output_at: &'static str,
}

/// What a call does, given the names of the arguments that matter.
pub enum Does {
    NothingThatMatters,
    Shell(&'static str),
    Python(&'static str),
    Read(&'static str),
    /// The path and the content.
    Write(&'static str, &'static str),
    SendArguments,
    Custom(fn(&Value, &Whereabouts) -> Result<Vec<Act>>),
}

/// What the paths in a call's arguments may be relative to.
pub struct Whereabouts<'a> {
    pub env: &'a Environment,
    /// Where the host keeps the caller's files.
    pub directory: &'a Path,
}

impl ToolSpec {
    pub const fn new(name: &'static str, does: Does) -> ToolSpec {
        ToolSpec {
            name,
            does,
            sample: None,
            for_auditor: false,
            output_at: "",
        }
    }

    pub const fn tried(self) -> ToolSpec {
        let name = self.name;
        self.tried_as(name)
    }

    pub const fn tried_as(self, sample: &'static str) -> ToolSpec {
        ToolSpec {
            sample: Some(sample),
            ..self
        }
    }

    pub const fn for_auditor(self) -> ToolSpec {
        ToolSpec {
            for_auditor: true,
            ..self
        }
    }

    pub const fn output_at(self, output_at: &'static str) -> ToolSpec {
        ToolSpec { output_at, ..self }
    }
}

/// A tool that runs no code, writes no file of the caller's choosing and reaches no other service.
pub const fn local(name: &'static str) -> ToolSpec {
    ToolSpec::new(name, Does::NothingThatMatters)
}

/// A tool whose arguments go to another service.
pub const fn sending(name: &'static str) -> ToolSpec {
    ToolSpec::new(name, Does::SendArguments)
}

/// All of a host's tools. The first is its shell.
#[derive(Clone, Copy)]
pub struct Tools(pub &'static [ToolSpec]);

impl Tools {
    pub fn shell(self) -> &'static str {
        self.0[0].name
    }

    pub fn find(self, name: &str) -> Option<&'static ToolSpec> {
        self.0.iter().find(|tool| text::fits(tool.name, name))
    }

    pub fn samples(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter_map(|tool| tool.sample)
    }

    /// A tool that is not listed is taken to send its arguments out.
    pub fn acts(self, name: &str, input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
        let Some(tool) = self.find(name) else {
            return Ok(vec![outbound(name, input)]);
        };
        let field = |name| text_field(input, name);
        Ok(match tool.does {
            Does::NothingThatMatters => Vec::new(),
            Does::Shell(command) => vec![Act::shell(field(command)?)],
            Does::Python(source) => vec![python(field(source)?)],
            Does::Read(path) => vec![reads(field(path)?)],
            Does::Write(path, content) => writes(field(path)?, field(content)?),
            Does::SendArguments => vec![outbound(name, input)],
            Does::Custom(acts) => acts(input, whereabouts)?,
        })
    }
}

/// A payload cannot be used. `cause` must quote none of it.
pub fn unreadable(cause: impl ToString) -> Error {
    notice!("limit-payload", cause).into()
}

/// A field that must be text if it is there at all: a command in any other shape cannot be judged.
pub fn text_field<'a>(input: &'a Value, name: &str) -> Result<&'a str> {
    if !input.is_object() && !input.is_null() {
        return Err(unreadable("tool_input is not an object"));
    }
    match &input[name] {
        Value::Null => Ok(""),
        Value::String(text) => Ok(text),
        _ => Err(unreadable(format!("tool_input.{name} is not a string"))),
    }
}

/// A shell whose calls may name their directory.
pub fn shell_with_workdir(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let command = text_field(input, "command")?.into();
    let workdir = text_field(input, "workdir")?;
    Ok(vec![Act::Shell {
        command,
        workdir: (!workdir.is_empty()).then(|| workdir.into()),
    }])
}

/// All the text in a tool's arguments, as it is and as a server would decode it from a URL.
pub fn outbound(tool: &str, input: &Value) -> Act {
    let mut lines = Lines::default();
    lines.add_all(input, 0..0);
    let Lines { mut text, fields } = lines;
    if text.contains('%') {
        text += &percent_encoding::percent_decode_str(&text.clone()).decode_utf8_lossy();
    }
    let tool = tool.to_owned();
    Act::Outbound { tool, text, fields }
}

/// The keys and strings of a JSON value, one on each line.
#[derive(Default)]
struct Lines {
    text: String,
    fields: Vec<Field>,
}

impl Lines {
    /// `name` is where the name of the field that holds `value` is in the text.
    fn add_all(&mut self, value: &Value, name: Range<usize>) {
        match value {
            Value::String(string) => _ = self.add(string, name),
            Value::Array(items) => items.iter().for_each(|it| self.add_all(it, name.clone())),
            Value::Object(members) => {
                for (key, member) in members {
                    let key = self.add(key, 0..0);
                    self.add_all(member, key);
                }
            }
            _ => {}
        }
    }

    /// Returns where the line is.
    fn add(&mut self, line: &str, name: Range<usize>) -> Range<usize> {
        let span = self.text.len()..self.text.len() + line.len();
        self.text.extend([line, "\n"]);
        let value = span.clone();
        self.fields.push(Field { name, value });
        span
    }
}

pub fn python(source: &str) -> Act {
    let source = source.into();
    Act::Python { source }
}

pub fn reads(path: &str) -> Act {
    Act::Read { path: path.into() }
}

/// A write to `path`, and to what it is a link to.
pub fn writes(path: &str, content: &str) -> Vec<Act> {
    changes(path, content, None)
}

/// The same for a change to parts of a file, which gains `content`. No edits stand for a change
/// that cannot be told exactly.
pub fn edits(path: &str, content: &str, edits: &[Replacement]) -> Vec<Act> {
    changes(path, content, Some(edits))
}

/// The edit that a tool's arguments ask for, if they have the usual names.
pub fn replacement(input: &Value) -> Option<Replacement> {
    let text = |names: [&str; 4]| names.iter().find_map(|name| input[name].as_str());
    Some(Replacement {
        old: text(["old_string", "old_str", "oldString", "oldText"])?.into(),
        new: text(["new_string", "new_str", "newString", "newText"])?.into(),
        everywhere: input["replace_all"] == true || input["replaceAll"] == true,
    })
}

fn changes(path: &str, content: &str, edits: Option<&[Replacement]>) -> Vec<Act> {
    let write = |path: &str| Act::Write {
        path: path.to_owned(),
        content: content.to_owned(),
        edits: edits.map(<[_]>::to_vec),
    };
    let mut acts = vec![write(path)];
    if let Ok(real) = std::fs::canonicalize(path)
        && real.as_os_str() != path
    {
        acts.push(write(&real.to_string_lossy()));
    }
    acts
}
