//! Hermes's payloads, and the replies that it honours.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::conversations::{LOCAL_PLATFORMS, UNATTENDED_PLATFORMS};
use super::hooks::GATE;
use super::profile::Hermes;
use super::request;
use super::tools::TOOLS;
use super::turn::{self, Message};
use super::{conversations, daily};
use crate::error::Result;
use crate::host::spec::{HookKind, HookSpec};
use crate::host::wire::codec::Wire;
use crate::host::wire::event::{self, Caller, Finish, HookEvent, Output, Stop, ToolCall};
use crate::host::wire::reply::{GateAnswer, Reply, Response};
use crate::host::wire::tools::Whereabouts;
use crate::i18n::t;
use crate::journal::Outcome;
use crate::journal::outbox::Address;
use crate::site::Workspace;

/// The gate's verdicts as its launcher knows them. No crash, empty file or other program exits with
/// these.
const EXIT_PASS: u8 = 70;
const EXIT_BLOCK: u8 = 72;
/// The sessions of `hermes hooks doctor` and `hermes hooks test`.
const SYNTHETIC_SESSIONS: [&str; 2] = ["parent-sess", "test-session"];

/// What can be large stays unparsed until it is needed: the history can be many megabytes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    session_id: Option<String>,
    cwd: Option<String>,
    iris_probe: bool,
    #[serde(borrow)]
    extra: Option<Extra<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extra<'a> {
    task_id: Option<String>,
    tool_call_id: Option<String>,
    platform: Option<String>,
    sender_id: Option<String>,
    /// From the plugin: the gateway's key for the chat that a command was typed in.
    chat: String,
    status: Option<Outcome>,
    duration_ms: Option<f64>,
    is_first_turn: Option<bool>,
    child_session_id: Option<String>,
    child_status: Option<String>,
    child_summary: Option<String>,
    wrapped_by_host: bool,
    /// The plugin has asked Hermes where the call's tool works.
    cwd_is_exact: bool,
    /// From the plugin, which knows a subagent's parent.
    conversation: Option<String>,
    /// The plugin will hand the tool the input that we answer with.
    replaces_input: bool,
    /// The call was made by `execute_code`.
    read_by_code: bool,
    lists_secrets: bool,
    can_ask: bool,
    has_command: bool,
    may_decide: bool,
    words: String,
    address: Option<Address>,
    home_channel: Option<Address>,
    shell_home: Option<String>,
    lost: Option<Vec<String>>,
    paths: Vec<String>,
    /// The plugin has one process both record a call and guard its output.
    replaces_output: bool,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    user_message: Option<&'a RawValue>,
    #[serde(borrow)]
    conversation_history: Option<Vec<Message<'a>>>,
    #[serde(borrow)]
    messages: Option<&'a RawValue>,
}

impl Wire for Hermes {
    fn decode(&self, hook: &HookSpec, payload: &[u8]) -> Result<(Caller, HookEvent)> {
        let payload: Payload = event::parse(payload)?;
        let extra = payload.extra.unwrap_or_default();
        let session = payload.session_id.unwrap_or_default();
        let profile = self.calling_profile();
        let task = extra.task_id.unwrap_or_default();
        let in_subagent = task.starts_with("sa-")
            || task.starts_with("subagent-")
            || extra.platform.as_deref() == Some("subagent");
        let platform = extra.platform.as_deref().filter(|name| !name.is_empty());
        let backend = self.installation.env.var("TERMINAL_ENV");
        let sender_id = extra.sender_id.unwrap_or_default();
        let sender = match (hook.kind, platform) {
            (HookKind::Turn, Some(platform)) if !in_subagent => {
                let chat = || conversations::chat_of(&profile, &session).unwrap_or(session.clone());
                self.sender(platform, &sender_id, chat)
            }
            // A command from an unknown platform gets a sender who owns no report.
            (HookKind::Command, _) => {
                self.sender(platform.unwrap_or_default(), &sender_id, || extra.chat)
            }
            _ => None,
        };
        let caller = Caller {
            sender,
            address: extra.address,
            home_channel: extra.home_channel,
            shell_home: extra.shell_home,
            is_unattended: platform.is_some_and(|it| UNATTENDED_PLATFORMS.contains(&it)),
            is_local: platform.is_some_and(|it| LOCAL_PLATFORMS.contains(&it)),
            duplicate: None,
            is_typed: payload.cwd.is_none(),
            workspace: Workspace(profile.name.clone()),
            agent: if in_subagent { &*session } else { "" }.to_owned(),
            cwd: payload.cwd.unwrap_or_default(),
            cwd_is_exact: extra.cwd_is_exact,
            files_are_remote: backend.is_some_and(|name| name != "local"),
            synthetic: SYNTHETIC_SESSIONS.contains(&session.as_str()),
            probe: payload.iris_probe,
            is_auditor: daily::is_session(&profile, &session)?,
            conversation: extra.conversation.unwrap_or_else(|| session.clone()),
            can_rewrite: extra.replaces_input,
            can_ask: extra.can_ask,
            chat_command: extra.has_command.then_some("/iris"),
            may_decide: extra.may_decide,
            // The plugin may not know the platform, as for a scheduled job.
            renders_markup: platform.map_or(extra.has_command, |name| name != "cli"),
            holds_requests: false,
            transcript: String::new(),
            session,
        };
        let whereabouts = Whereabouts {
            env: &self.installation.env,
            directory: &profile.directory,
        };
        let call = || {
            ToolCall::read(
                TOOLS,
                payload.tool_name,
                extra.tool_call_id,
                payload.tool_input,
                &whereabouts,
            )
        };
        let duration_ms = extra.duration_ms.map(|milliseconds| milliseconds as u64);
        let event = match hook.kind {
            HookKind::Gate => HookEvent::BeforeTool(call()?),
            HookKind::ToolDone | HookKind::ToolOutput => {
                let is_logged = hook.kind == HookKind::ToolDone;
                let is_guarded = !is_logged || extra.replaces_output;
                let result = extra.result.filter(|_| is_guarded);
                let output = structured(event::output_value(result));
                let finish = Finish {
                    outcome: extra.status.unwrap_or(Outcome::Ok),
                    duration_ms,
                };
                let text_at = if output["output"].is_string() {
                    "/output"
                } else {
                    ""
                };
                HookEvent::AfterTool {
                    call: call()?,
                    finish: is_logged.then_some(finish),
                    output: is_guarded.then(|| Output {
                        value: output,
                        is_for_code: extra.read_by_code,
                        lists_secrets: extra.lists_secrets,
                        fence_at: (!extra.wrapped_by_host).then_some(text_at),
                        ..Output::default()
                    }),
                }
            }
            HookKind::Turn if in_subagent => {
                let goal = event::value(extra.user_message)?;
                HookEvent::ChildStarted {
                    goal: goal.as_str().unwrap_or_default().to_owned(),
                }
            }
            HookKind::Turn => {
                let history = extra.conversation_history.unwrap_or_default();
                let is_first = extra.is_first_turn == Some(true);
                HookEvent::Turn(turn::read(extra.user_message, &history, is_first, platform))
            }
            HookKind::ChildStop => HookEvent::ChildStopped(Stop {
                child: extra.child_session_id.unwrap_or_default(),
                status: extra.child_status.unwrap_or_else(|| "unknown".into()),
                summary: extra.child_summary.unwrap_or_default(),
                duration_ms: duration_ms.unwrap_or(0),
                ..Stop::default()
            }),
            HookKind::SessionStart => HookEvent::Start {
                self_check: !in_subagent && !caller.is_unattended,
                lost_jobs: extra.lost,
            },
            HookKind::ModelRequest => {
                HookEvent::ModelRequest(request::passages(event::value(extra.messages)?))
            }
            HookKind::Command => HookEvent::Command(extra.words),
            HookKind::Answer => HookEvent::Answer(extra.words),
            HookKind::Attachments => HookEvent::Attachments(extra.paths),
            HookKind::ToolFailed | HookKind::BatchDone | HookKind::TurnEnd => {
                unreachable!("not among its hooks")
            }
        };
        Ok((caller, event))
    }

    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response {
        let answer = match reply {
            _ if hook.is_gate() => gate_answer(reply),
            Reply::Say { .. } => message(hook.kind, reply.to_model(), reply.to_person()),
            Reply::Replace { value, .. } => replacement(hook.kind, value, reply.to_person()),
            Reply::Withhold(reason) => json!({"withheld": reason}),
            _ if hook.kind == HookKind::Turn => return Response::default(),
            _ => json!({}),
        };
        let exit = match (hook.is_gate(), answer["decision"] == "block") {
            (true, true) => EXIT_BLOCK,
            (true, false) => EXIT_PASS,
            (false, _) => 0,
        };
        Response {
            // Hermes decodes a reply in the locale's encoding, and runs the tool if that fails.
            stdout: crate::text::escaped_json(&answer, |_| false) + "\n",
            stderr: String::new(),
            exit,
        }
    }

    fn probe(&self, command: &str) -> Value {
        json!({
            "hook_event_name": GATE.hook.event,
            "tool_name": TOOLS.shell(),
            "tool_input": {"command": command},
            "session_id": "test-session",
            "cwd": "/",
            "extra": {},
            "iris_probe": true,
        })
    }

    /// Hermes 0.19 goes by stdout alone.
    fn verdict(&self, stdout: &str, _: Option<i32>) -> GateAnswer {
        match serde_json::from_str::<Value>(stdout) {
            Ok(answer) if answer["decision"] == "block" || answer["action"] == "block" => {
                GateAnswer::Block
            }
            Err(_) if !stdout.trim().is_empty() => GateAnswer::Noise,
            _ => GateAnswer::Pass,
        }
    }
}

fn gate_answer(reply: &Reply) -> Value {
    match reply {
        Reply::Block(reason) => json!({"decision": "block", "reason": reason}),
        Reply::Refuse { reason, to_person } => {
            json!({"decision": "block", "reason": reason, "notice": to_person})
        }
        // A block to all but the plugin, which asks.
        Reply::Ask { question, input } => {
            json!({"decision": "block", "reason": question, "ask": true, "input": input})
        }
        Reply::Replace { value, .. } => json!({"input": value}),
        _ => json!({}),
    }
}

fn message(kind: HookKind, to_model: Option<&str>, to_person: Option<&str>) -> Value {
    match (kind, to_person) {
        (HookKind::Command | HookKind::ToolDone | HookKind::ToolOutput, _) => {
            json!({"notice": to_person})
        }
        (HookKind::SessionStart, Some(notice)) => json!({"context": to_model, "notice": notice}),
        _ => {
            // A shell hook reaches the person only through the model.
            let relay = to_person.map(|notice| t!("relay", notice));
            let parts = Vec::from_iter(to_model.into_iter().chain(relay.as_deref()));
            json!({"context": parts.join("\n\n")})
        }
    }
}

fn replacement(kind: HookKind, value: &Value, to_person: Option<&str>) -> Value {
    let is_output = matches!(kind, HookKind::ToolDone | HookKind::ToolOutput);
    let as_text = (is_output && !value.is_string()).then(|| value.to_string().into());
    let value = as_text.as_ref().unwrap_or(value);
    match to_person {
        Some(notice) => json!({"replacement": value, "notice": notice}),
        None => json!({"replacement": value}),
    }
}

/// Most tools return JSON in a string.
fn structured(result: Value) -> Value {
    result.as_str().and_then(event::record_in).unwrap_or(result)
}
