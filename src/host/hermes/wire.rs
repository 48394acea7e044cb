//! Hermes's payloads, and the replies that it honours.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Hermes, daily};
use crate::gate::Act;
use crate::host::event::{self, text_field};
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

pub fn decode(hermes: &Hermes, hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent), String> {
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
        let acts = acts(&tool, &input, &hermes.profile(site).directory)?;
        Ok::<_, String>(ToolCall { tool, id: extra.tool_call_id.clone().unwrap_or_default(), input, acts })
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
        _ => return Err(format!("no hook {hook}")),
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

fn acts(tool: &str, input: &Value, profile: &Path) -> Result<Vec<Act>, String> {
    let field = |name| text_field(input, name);
    Ok(match tool {
        "terminal" => vec![Act::Shell {
            command: field("command")?.into(),
            workdir: Some(field("workdir")?.to_owned()).filter(|path| !path.is_empty()),
        }],
        "execute_code" => vec![Act::Python { source: field("code")?.into() }],
        // What is typed into a process may reach a shell or a Python prompt.
        "process" => vec![Act::shell(field("data")?), Act::Python { source: field("data")?.into() }],
        "read_file" => vec![Act::Read { path: field("path")?.into() }],
        "write_file" => event::writes(field("path")?, field("content")?),
        "patch" => {
            let added: Vec<_> = field("patch")?
                .lines()
                .filter_map(|line| line.strip_prefix('+'))
                .chain([field("new_string")?])
                .collect();
            let paths = field("patch")?
                .lines()
                .filter_map(|line| line.strip_prefix("***")?.split_once(':'))
                .flat_map(|(_, paths)| paths.split("->"));
            let paths: Vec<_> = paths.chain([field("path")?]).map(str::trim).filter(|path| !path.is_empty()).collect();
            // The added text is looked at once, not once a file.
            let mut content = Some(added.join("\n"));
            paths.into_iter().flat_map(|path| event::writes(path, &content.take().unwrap_or_default())).collect()
        }
        "skill_manage" => {
            let path = profile.join("skills").join(field("name")?).join(field("file_path")?);
            event::writes(
                &path.to_string_lossy(),
                &[field("content")?, field("file_content")?, field("new_string")?].concat(),
            )
        }
        "cronjob" => scheduled_script(field("script")?, profile).into_iter().collect(),
        _ if text::listed("send_message vision_analyze", tool)
            || ["web_", "browser_", "mcp_"].iter().any(|start| tool.starts_with(start)) =>
        {
            vec![event::outbound(tool, input)]
        }
        _ => Vec::new(),
    })
}

/// A job's script runs later with no hook in the way, so it is judged when it is scheduled.
fn scheduled_script(script: &str, profile: &Path) -> Option<Act> {
    let path = profile.join("scripts").join(crate::sys::env::with_home(Path::new(script)).ok()?);
    let source = String::from_utf8_lossy(&std::fs::read(Some(path).filter(|path| path.is_file())?).ok()?).into_owned();
    Some(if script.ends_with(".sh") || script.ends_with(".bash") {
        Act::shell(&source)
    } else {
        Act::Python { source }
    })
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
