//! Hermes's payloads, and the replies that it honours.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::tools::TOOLS;
use super::{Hermes, daily};
use crate::error::Result;
use crate::host::event;
use crate::host::{Caller, Finish, HookEvent, Reply, Response, Stop, ToolCall, Verdict};
use crate::journal::Outcome;
use crate::text;

/// The gate's verdicts as its launcher knows them. No crash, empty file or other program exits with these.
const EXIT_PASS: u8 = 70;
const EXIT_BLOCK: u8 = 72;
/// The sessions of `hermes hooks doctor` and `hermes hooks test`.
const SYNTHETIC_SESSIONS: &str = "parent-sess test-session";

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
    status: Option<Outcome>,
    duration_ms: Option<f64>,
    is_first_turn: Option<bool>,
    child_session_id: Option<String>,
    child_status: Option<String>,
    child_summary: Option<String>,
    wrapped_by_host: bool,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    user_message: Option<&'a RawValue>,
    #[serde(borrow)]
    conversation_history: Option<Vec<Message<'a>>>,
    #[serde(borrow)]
    messages: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, default)]
    content: Option<&'a RawValue>,
}

pub fn decode(hermes: &Hermes, hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent)> {
    let Payload { tool_name, tool_input, session_id, cwd, iris_probe, extra } = event::parse(payload)?;
    let (extra, session, site) = (extra.unwrap_or_default(), session_id.unwrap_or_default(), hermes.calling_profile());
    let task = extra.task_id.as_deref().unwrap_or_default();
    let in_subagent =
        task.starts_with("sa-") || task.starts_with("subagent-") || extra.platform.as_deref() == Some("subagent");
    let caller = Caller {
        site: site.to_owned(),
        // Hermes 0.13 gives the gate no session.
        agent: if !in_subagent {
            ""
        } else if session.is_empty() {
            task
        } else {
            &session
        }
        .to_owned(),
        cwd: cwd.unwrap_or_default(),
        cwd_is_exact: false,
        synthetic: text::listed(SYNTHETIC_SESSIONS, &session),
        probe: iris_probe,
        is_auditor: session.starts_with("cron_") && daily::is_session(&hermes.profile(site), &session),
        session,
    };
    let call = || {
        // The guide's own check sends a command with no tool name.
        let (tool, input) = (tool_name.clone().unwrap_or_else(|| "terminal".into()), event::value(tool_input)?);
        let acts = TOOLS.acts(&tool, &input, &hermes.profile(site).directory)?;
        Result::<_>::Ok(ToolCall { tool, id: extra.tool_call_id.clone().unwrap_or_default(), input, acts })
    };
    let duration_ms = extra.duration_ms.map(|milliseconds| milliseconds as u64);
    let event = match hook {
        "gate" => HookEvent::BeforeTool(call()?),
        "record" => {
            let outcome =
                extra.status.clone().unwrap_or_else(|| outcome_of(&event::value(extra.result).unwrap_or_default()));
            HookEvent::AfterTool {
                call: call()?,
                finish: Some(Finish { outcome, duration_ms }),
                output: None,
                fence_at: None,
            }
        }
        "result" => {
            let (call, output) = (call()?, structured(event::value(extra.result)?));
            let fence_at =
                (!extra.wrapped_by_host).then_some(if output["output"].is_string() { "/output" } else { "" });
            HookEvent::AfterTool { call, finish: None, output: Some(output), fence_at }
        }
        "inject" if in_subagent => {
            HookEvent::ChildStarted { goal: event::value(extra.user_message)?.as_str().unwrap_or_default().to_owned() }
        }
        "inject" => {
            // On a turn with an image, the message is a list of parts and Hermes drops added context.
            let latest = extra.conversation_history.iter().flatten().last().and_then(|message| message.content);
            let has_parts =
                [extra.user_message, latest].into_iter().flatten().any(|content| content.get().starts_with('['));
            HookEvent::Turn { prompt: None, first: extra.is_first_turn == Some(true), carries_context: !has_parts }
        }
        "audit" => HookEvent::ChildStopped(Stop {
            child: extra.child_session_id.unwrap_or_default(),
            status: extra.child_status.unwrap_or_else(|| "unknown".into()),
            summary: extra.child_summary.unwrap_or_default(),
            duration_ms: duration_ms.unwrap_or(0),
            ..Stop::default()
        }),
        "start" => HookEvent::Start { self_check: false },
        "request" => HookEvent::ModelRequest(event::value(extra.messages)?),
        _ => return Err(crate::host::tools::unreadable(format!("no hook {hook}"))),
    };
    Ok((caller, event))
}

/// Most tools return JSON in a string.
fn structured(result: Value) -> Value {
    result.as_str().and_then(|text| serde_json::from_str(text).ok()).filter(Value::is_object).unwrap_or(result)
}

/// Hermes 0.13 reports no status.
fn outcome_of(result: &Value) -> Outcome {
    let result = structured(result.clone());
    match result["error"].as_str() {
        Some(error) if error.starts_with("Iris ") => Outcome::Blocked,
        Some(error) if !error.is_empty() => Outcome::Error,
        _ => Outcome::Ok,
    }
}

pub fn encode(hook: &str, reply: &Reply) -> Response {
    let (answer, exit) = match (hook, reply) {
        ("gate", Reply::Block(reason) | Reply::Ask(reason)) => {
            (json!({"decision": "block", "reason": reason}), EXIT_BLOCK)
        }
        ("gate", _) => (json!({}), EXIT_PASS),
        (_, Reply::Say { to_model: Some(context), .. }) => (json!({"context": context}), 0),
        ("result", Reply::Replace(output)) if !output.is_string() => (json!({"replacement": output.to_string()}), 0),
        (_, Reply::Replace(replacement)) => (json!({"replacement": replacement}), 0),
        ("inject", _) => return Response::default(),
        _ => (json!({}), 0),
    };
    Response { stdout: format!("{answer}\n"), stderr: String::new(), exit }
}

pub fn probe(command: &str) -> String {
    let payload = json!({
        "hook_event_name": "pre_tool_call", "tool_name": "terminal", "tool_input": {"command": command},
        "session_id": "test-session", "cwd": "/", "extra": {}, "iris_probe": true,
    });
    payload.to_string()
}

/// Hermes 0.19 goes by stdout alone.
pub fn verdict(stdout: &str) -> Verdict {
    match serde_json::from_str::<Value>(stdout) {
        Ok(answer) if answer["decision"] == "block" || answer["action"] == "block" => Verdict::Block,
        Err(_) if !stdout.trim().is_empty() => Verdict::Noise,
        _ => Verdict::Pass,
    }
}
