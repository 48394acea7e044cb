//! One line of the log.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::gate::Behaviour;
use crate::policy::Subject;
use crate::site::Workspace;
use crate::sys::clock;
use crate::text;

const FORMAT: u32 = 1;
/// Exports and managed hooks of 4f272a2 name no host in the user's log, and were for this one alone.
const HOST_OF_EXPORTS: &str = "claude";
/// How every line starts. A full disk can leave half a line before it.
const LINE_START: &str = "{\"v\":";

/// What an entry is about.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    /// The gate's decision on a call.
    #[default]
    Gate,
    /// A call that has run.
    Tool,
    /// A subagent was given its goal.
    Goal,
    Audit,
    /// A prompt or an output was masked or stopped.
    Guard,
    /// A call destroyed what git cannot give back, or that was brought back.
    Undo,
    /// What the person said to a question.
    Answer,
    /// An exception was granted or revoked.
    Exception,
    /// `iris.toml` has changed.
    Policy,
    /// A hook could not do its job.
    Fault,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    // The gate.
    #[default]
    Pass,
    Block,
    Ask,
    Observe,
    Excepted,
    Masked,
    // A tool.
    Ok,
    Error,
    Blocked,
    // A guard.
    PromptStopped,
    PromptMasked,
    OutputMasked,
    /// A secret has reached the model.
    Leaked,
    // Undo.
    Lost,
    Restored,
    // An answer, an exception or the policy.
    Approved,
    Refused,
    Granted,
    Revoked,
    Changed,
    // A goal, an audit or a fault.
    Started,
    Silent,
    /// The built-in audit found nothing in a subagent's work.
    Clean,
    Report,
    Delivered,
    /// A report was handed off again and again, and the conversation never showed it.
    Unconfirmed,
    /// Work left the queue, or a report its wait, for lack of room.
    Dropped,
    SentBack,
    Failed,
    /// A host's own word for how a tool ended, or a later release's.
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Other(String),
}

/// All text in an entry is masked before it gets here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LogEntry {
    pub v: u32,
    pub time: Timestamp,
    #[serde(rename = "event")]
    pub topic: Topic,
    pub outcome: Outcome,
    /// The id of the host whose hook wrote it. Hosts can share one log.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub host: String,
    /// What `allow` or `undo` takes.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(rename = "profile")]
    pub workspace: Workspace,
    pub session: String,
    /// The session that began the work, where that is another.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub conversation: String,
    /// Where the agent worked, if that is not the workspace.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub directory: String,
    /// No person began the conversation, as in a scheduled job.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unattended: bool,
    /// The subagent that made the call.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub agent: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    /// The hook that had a fault.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hook: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub call_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The project's file that the rule comes from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input_sha256: String,
    /// Identifies what an exception would cover: the subject or, without one, the exact call.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    /// What has reached the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<LeakedKey>,
    /// The call whose output had those.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub call: String,
    /// The host's process, for a block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<i32>,
    #[serde(flatten)]
    pub behaviour: Behaviour,
    /// The `iris/` directory of the hook, where that is not the one that holds the log.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub installation: String,
    /// Made by a doctor, not by an agent at work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub probe: bool,
    /// A person piped the payload into the hook, to try it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// For a collector, which has the logs of many.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub user: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub machine: String,
}

/// A secret that has to be replaced. A field that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct LeakedKey {
    /// Its kind, in words.
    pub label: String,
    /// The variable that holds it, and the file that sets that.
    pub name: String,
    pub file: String,
    /// Who has issued it, going by its shape.
    pub service: String,
    /// See [`LeakedKey::sign_of`].
    pub sign: String,
}

impl LeakedKey {
    /// Enough to tell that a key has been replaced, and too short to give it away.
    pub fn sign_of(value: &str) -> String {
        text::sha256(value)[..4].to_owned()
    }

    pub fn title(&self) -> String {
        match self.name.as_str() {
            "" => self.label.clone(),
            name => format!("{} ({name})", self.label),
        }
    }
}

impl LogEntry {
    pub fn new(topic: Topic, outcome: Outcome, workspace: &Workspace, session: &str) -> LogEntry {
        LogEntry {
            v: FORMAT,
            time: clock::now(),
            topic,
            outcome,
            workspace: Workspace(text::clip(&workspace.0, 200)),
            session: text::clip(session, 200),
            ..LogEntry::default()
        }
    }

    pub fn conversation(&self) -> &str {
        match self.conversation.as_str() {
            "" => &self.session,
            conversation => conversation,
        }
    }

    /// Whether the gate objected to the call, even if it then only asked or observed.
    pub fn is_block(&self) -> bool {
        self.topic == Topic::Gate
            && matches!(
                self.outcome,
                Outcome::Block | Outcome::Ask | Outcome::Observe
            )
    }

    pub fn can_be_allowed(&self) -> bool {
        self.is_block() && !self.probe && !self.id.is_empty()
    }

    /// Whether it records a test, and not an agent at work.
    pub fn is_trial(&self) -> bool {
        self.probe || self.by_hand
    }

    /// The entry, if it is this host's. One that names no host is in a log that had only one.
    pub fn if_of(mut self, host: &str) -> Option<LogEntry> {
        if self.host.is_empty() {
            let is_exported = !self.installation.is_empty();
            self.host = if is_exported { HOST_OF_EXPORTS } else { host }.into();
        }
        (self.host == host).then_some(self)
    }

    pub fn parse(line: &[u8]) -> Option<LogEntry> {
        let start = memchr::memmem::rfind(line, LINE_START.as_bytes())?;
        serde_json::from_slice(&line[start..]).ok()
    }
}
