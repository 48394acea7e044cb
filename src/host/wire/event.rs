//! What a host tells a hook, in terms that no host owns.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::tools::{Tools, Whereabouts, unreadable};
use super::turn::Turn;
use super::unlisted;
use crate::error::Result;
use crate::gate::Act;
use crate::journal::Outcome;
use crate::journal::outbox::Address;
use crate::journal::owners::Sender;
use crate::site::Workspace;
use crate::sys::env::Environment;

/// Values in a tool's input. Each costs some eighty bytes once parsed.
const MAX_VALUES: usize = 500_000;

#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// The payload lacks what the host always sends, so a person reads the reply.
    pub is_typed: bool,
    pub workspace: Workspace,
    pub session: String,
    /// The subagent, if it is one that calls.
    pub agent: String,
    pub cwd: String,
    /// `cwd` is the shell's own, on a host whose payloads do not always have that.
    pub cwd_is_exact: bool,
    /// Its tools work in a container or on another machine.
    pub files_are_remote: bool,
    /// The host's own doctor made the call up.
    pub synthetic: bool,
    /// Our doctor made the call up, and wants the verdict that enforcing would give, with nothing
    /// logged.
    pub probe: bool,
    pub is_auditor: bool,
    /// The session whose masks count here: a subagent has its parent's. Empty for none.
    pub conversation: String,
    /// A reply can change the call's arguments.
    pub can_rewrite: bool,
    /// A hook sees each batch of results, and can stop the request that would carry them.
    pub holds_requests: bool,
    /// The host's file of the conversation, or empty.
    pub transcript: String,
    /// A person is there to be asked about the call.
    pub can_ask: bool,
    /// What the person types before `allow` in this conversation, if they can.
    pub chat_command: Option<&'static str>,
    /// The message is a person's own, and they may approve calls here.
    pub may_decide: bool,
    /// What is said goes to a chat, which acts on paths and markup, and not to a bare terminal.
    pub renders_markup: bool,
    /// Who has written the message, if it has come through a messenger.
    pub sender: Option<Sender>,
    /// The chat of the turn or the command.
    pub address: Option<Address>,
    /// The chat in which the gateway's owner is reached.
    pub home_channel: Option<Address>,
    /// The shell's `HOME`, where that is not the user's.
    pub shell_home: Option<String>,
    /// No person has begun the conversation, as in a scheduled job.
    pub is_unattended: bool,
    /// Its person sits at this machine.
    pub is_local: bool,
    pub duplicate: Option<DuplicateEvent>,
}

/// A host that loads another's hooks too can bring one event to two of our installations.
#[derive(Clone, Debug)]
pub enum DuplicateEvent {
    /// The host's own hooks have it, in this session. They run first.
    Original(String),
    /// The other host's hooks have it.
    Copy {
        /// The id of the host that calls.
        host: &'static str,
        session: String,
        time: Timestamp,
    },
}

pub struct ToolCall {
    pub tool: String,
    pub id: String,
    pub input: Value,
    pub acts: Vec<Act>,
    tools: Tools,
    directory: PathBuf,
}

/// How a call ended.
#[derive(Debug, Default)]
pub struct Finish {
    pub outcome: Outcome,
    pub duration_ms: Option<u64>,
}

/// A subagent's end.
#[derive(Debug, Default)]
pub struct Stop {
    pub child: String,
    pub goal: String,
    pub status: String,
    pub summary: String,
    pub duration_ms: u64,
    pub can_send_back: bool,
}

/// What a tool has answered.
#[derive(Debug, Default)]
pub struct Output {
    pub value: Value,
    /// No reply can replace it.
    pub is_final: bool,
    /// A program reads it, and the model does not.
    pub is_for_code: bool,
    /// Each field named `secret` is a value that the host would hide for good.
    pub lists_secrets: bool,
    /// The JSON pointer of the text that came from outside, unless the host fences that itself.
    pub fence_at: Option<&'static str>,
    /// Characters of that text which the host delivers whole, if it would deliver far fewer of a
    /// longer one.
    pub room: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BatchResult {
    pub tool_input: Value,
    pub tool_response: Value,
}

/// Part of a request to the model.
#[derive(Debug)]
pub struct Passage {
    pub source: Source,
    pub content: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Person,
    /// What the person said earlier, as the host's memory or search brings it back.
    Recollection,
    Tool,
    /// A call's arguments, where the host keeps them with the values that we put back. The passage
    /// has the call's `id`.
    Arguments,
    Model,
}

pub enum HookEvent {
    BeforeTool(ToolCall),
    /// `finish` if it is to be logged, and `output` if it is to be guarded.
    AfterTool {
        call: ToolCall,
        finish: Option<Finish>,
        output: Option<Output>,
    },
    /// The results that are about to go to the model, each with its call's arguments.
    BatchDone(Vec<BatchResult>),
    Turn(Turn),
    ChildStarted {
        goal: String,
    },
    ChildStopped(Stop),
    /// A conversation begins. `self_check` if a reply can speak to the person.
    Start {
        self_check: bool,
        /// From a plugin of ours: its jobs that have not taken hold in this version of the host.
        lost_jobs: Option<Vec<String>>,
    },
    TurnEnded,
    /// Needs nothing done, such as the end of a subagent's turn on Copilot.
    Unimportant,
    /// The messages about to go to the model.
    ModelRequest(Vec<Passage>),
    /// The words after our slash command.
    Command(String),
    /// Text of the model's that is about to be shown to the person.
    Answer(String),
    /// The paths of the files that an answer names, and that the host would attach to it.
    Attachments(Vec<String>),
}

impl Caller {
    /// A person has piped the payload in, to try the hook.
    pub fn is_by_hand(&self) -> bool {
        self.session.is_empty() && self.agent.is_empty() && self.cwd.is_empty()
    }
}

impl ToolCall {
    /// A call with no tool's name, as people type to try a gate, is for the shell.
    pub fn read(
        tools: Tools,
        name: Option<String>,
        id: Option<String>,
        input: Option<&RawValue>,
        whereabouts: &Whereabouts,
    ) -> Result<ToolCall> {
        let tool = name.unwrap_or_else(|| tools.shell().to_owned());
        let input = value(input)?;
        let acts = acts_of(tools, &tool, &input, whereabouts)?;
        Ok(ToolCall {
            tool,
            id: id.unwrap_or_default(),
            input,
            acts,
            tools,
            directory: whereabouts.directory.to_owned(),
        })
    }

    /// What the hooks before and after it both know it by. Not every host gives a call an id.
    pub fn identity(&self) -> String {
        match self.id.as_str() {
            "" => crate::text::json_checksum(&self.input),
            id => id.to_owned(),
        }
    }

    /// Whether it is still running, though the host reports its end. The hosts say so in these ways.
    pub fn goes_on(&self, output: Option<&Output>) -> bool {
        let flags = ["run_in_background", "background", "detach"];
        let is_running = |Output { value, .. }: &Output| {
            let last_line = value["output"]
                .as_str()
                .and_then(|it| it.trim_end().lines().next_back());
            value["backgroundTaskId"].is_string()
                || last_line.is_some_and(|it| it.starts_with('<') && it.contains("still running"))
        };
        flags.iter().any(|flag| self.input[flag] == true)
            || self.input["mode"] == "async"
            || self.tool == "Monitor"
            || output.is_some_and(is_running)
    }

    /// Gives the call other arguments, and reads anew what it does.
    pub fn change_input(&mut self, input: Value, env: &Environment) -> Result<()> {
        let whereabouts = Whereabouts {
            env,
            directory: &self.directory,
        };
        self.acts = acts_of(self.tools, &self.tool, &input, &whereabouts)?;
        self.input = input;
        Ok(())
    }
}

/// What a call does. Where a tool may be anybody's, its name and arguments may say more.
pub fn acts_of(
    tools: Tools,
    name: &str,
    input: &Value,
    whereabouts: &Whereabouts,
) -> Result<Vec<Act>> {
    let mut acts = tools.acts(name, input, whereabouts)?;
    let is_foreign = tools.find(name).is_none_or(|tool| tool.name.ends_with('*'));
    if is_foreign && matches!(acts[..], [Act::Outbound { .. }]) {
        acts.extend(unlisted::acts(name, input));
    }
    Ok(acts)
}

/// Reads a payload, which must be a JSON object.
pub fn parse<'a, T: Deserialize<'a>>(mut payload: &'a [u8]) -> Result<T> {
    // Each program in a Windows pipeline may add a byte-order mark.
    while let Some(rest) = payload.strip_prefix(crate::text::BOM.as_bytes()) {
        payload = rest;
    }
    if payload.trim_ascii_start().first() != Some(&b'{') {
        return Err(unreadable("not a JSON object"));
    }
    // serde's own message can quote the payload.
    serde_json::from_slice(payload).map_err(|error| {
        let (kind, line, column) = (error.classify(), error.line(), error.column());
        unreadable(format!("JSON: {kind:?} error at {line}:{column}"))
    })
}

/// Parses part of a payload, unless it holds so many values that memory would run out.
pub fn value(raw: Option<&RawValue>) -> Result<Value> {
    let text = raw.map_or("null", RawValue::get);
    let mut in_string = false;
    let mut escaped = false;
    let starts_value = |byte: &u8| {
        in_string ^= *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
        !in_string && b",[{".contains(byte)
    };
    let may_be_many = text.len() > MAX_VALUES
        && memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes())
            .nth(MAX_VALUES)
            .is_some();
    if may_be_many && text.bytes().filter(starts_value).nth(MAX_VALUES).is_some() {
        return Err(unreadable(format!("more than {MAX_VALUES} JSON values")));
    }
    serde_json::from_str(text)
        .map_err(|error| unreadable(format!("JSON: {:?} error", error.classify())))
}

/// A tool's output. One that is too large or too deep to parse is its own text, and is scanned so.
pub fn output_value(raw: Option<&RawValue>) -> Value {
    value(raw).unwrap_or_else(|_| raw.map(RawValue::get).into())
}

/// The JSON object that a text is, unless writing it back would change a number.
pub fn record_in(text: &str) -> Option<Value> {
    let parsed: Value = serde_json::from_str(text).ok()?;
    (parsed.is_object() && !has_rounded_integer(&parsed)).then_some(parsed)
}

fn has_rounded_integer(value: &Value) -> bool {
    match value {
        Value::Number(_) => value.is_f64() && value.as_f64().map(f64::abs) >= Some(i64::MAX as f64),
        Value::Array(items) => items.iter().any(has_rounded_integer),
        Value::Object(fields) => fields.values().any(has_rounded_integer),
        _ => false,
    }
}
