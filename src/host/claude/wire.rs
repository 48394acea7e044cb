//! Claude Code's payloads, and the replies that it honours.

use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::entries::GATES;
use super::tools::TOOLS;
use crate::error::Result;
use crate::host::event;
use crate::host::{Caller, Finish, HookEvent, Reply, Response, Stop, ToolCall, Verdict};
use crate::journal::Outcome;
use crate::sys::env;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    session_id: Option<String>,
    cwd: Option<String>,
    agent_id: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    duration_ms: Option<f64>,
    prompt: Option<String>,
    stop_hook_active: bool,
    last_assistant_message: Option<String>,
    agent_transcript_path: Option<String>,
    iris_probe: bool,
}

pub fn decode(hook: &str, payload: &[u8]) -> Result<(Caller, HookEvent)> {
    let payload: Payload = event::parse(payload)?;
    let cwd = payload.cwd.clone().unwrap_or_default();
    let caller = Caller {
        site: env::var("CLAUDE_PROJECT_DIR").unwrap_or_else(|| cwd.clone()),
        session: payload.session_id.clone().unwrap_or_default(),
        agent: payload.agent_id.clone().unwrap_or_default(),
        cwd_is_exact: !cwd.is_empty(),
        cwd,
        probe: payload.iris_probe,
        ..Caller::default()
    };
    let call = || {
        let named = payload.tool_name.clone().filter(|_| hook != "PreSkillShellCommand");
        let (tool, input) = (named.unwrap_or_else(|| "Bash".into()), event::value(payload.tool_input)?);
        Result::<_>::Ok(ToolCall {
            acts: TOOLS.acts(&tool, &input, "".as_ref())?,
            tool,
            id: payload.tool_use_id.clone().unwrap_or_default(),
            input,
        })
    };
    let finish = |outcome: Outcome| {
        Some(Finish { outcome, duration_ms: payload.duration_ms.map(|milliseconds| milliseconds as u64) })
    };
    let event = match hook {
        _ if GATES.contains(&hook) => HookEvent::BeforeTool(call()?),
        "PostToolUse" => {
            let (call, mut output) = (call()?, event::value(payload.tool_response)?);
            // With this key the model would get a short preview of the saved file, whatever we put in `stdout`.
            if let Some(Value::String(path)) =
                output.as_object_mut().and_then(|fields| fields.shift_remove("persistedOutputPath"))
            {
                let text = output["stdout"].as_str().unwrap_or_default();
                output["stdout"] =
                    format!("(the whole output is saved in {path})\n{}", crate::text::clip(text, 20_000)).into();
            }
            let fence_at = Some(TOOLS.find(&call.tool).map_or("", |tool| tool.output_at));
            HookEvent::AfterTool { call, finish: finish(Outcome::Ok), output: Some(output), fence_at }
        }
        "PostToolUseFailure" => {
            HookEvent::AfterTool { call: call()?, finish: finish(Outcome::Error), output: None, fence_at: Some("") }
        }
        "UserPromptSubmit" => HookEvent::Turn {
            prompt: payload.prompt.map(|prompt| after_task_result(&prompt).to_owned()),
            first: false,
            carries_context: true,
        },
        "SubagentStop" => HookEvent::ChildStopped(Stop {
            child: caller.agent.clone(),
            goal: payload.agent_transcript_path.as_deref().and_then(goal_in).unwrap_or_default(),
            status: "completed".into(),
            summary: payload.last_assistant_message.unwrap_or_default(),
            duration_ms: 0,
            can_send_back: !payload.stop_hook_active,
        }),
        "SessionStart" => HookEvent::Start { self_check: true },
        "Stop" => HookEvent::TurnEnded,
        _ => return Err(crate::host::tools::unreadable(format!("no hook {hook}"))),
    };
    Ok((caller, event))
}

/// A background subagent's result comes back as a prompt. Only what follows it can be a person's.
fn after_task_result(prompt: &str) -> &str {
    let result = prompt.trim_start().strip_prefix("<task-notification>");
    result.and_then(|result| result.rsplit_once("</task-notification>")).map_or(prompt, |(_, rest)| rest)
}

/// A subagent's goal is the first user message of its transcript.
fn goal_in(transcript: &str) -> Option<String> {
    let lines = BufReader::new(std::fs::File::open(transcript).ok()?.take(1 << 20)).lines().map_while(Result::ok);
    let first =
        lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()).find(|record| record["type"] == "user")?;
    let content = &first["message"]["content"];
    content.as_str().or(content[0]["text"].as_str()).map(str::to_owned)
}

/// A pass is `{}`. It is never `allow`, which would skip the person's own permission prompt.
pub fn encode(hook: &str, reply: &Reply) -> Response {
    let specific = |mut fields: Value| {
        fields["hookEventName"] = hook.into();
        json!({"hookSpecificOutput": fields})
    };
    let (is_gate, mut response) = (GATES.contains(&hook), Response::default());
    let answer = match reply {
        Reply::Nothing => json!({}),
        Reply::Block(reason) => {
            let mut answer =
                if hook == "UserPromptSubmit" { specific(json!({"suppressOriginalPrompt": true})) } else { json!({}) };
            (answer["decision"], answer["reason"]) = ("block".into(), reason.as_str().into());
            if is_gate {
                (response.stderr, response.exit) = (format!("{reason}\n"), 2);
            }
            answer
        }
        Reply::Ask(reason) => specific(json!({"permissionDecision": "ask", "permissionDecisionReason": reason})),
        Reply::Replace(input) if is_gate => specific(json!({"updatedInput": input})),
        Reply::Replace(output) => specific(json!({"updatedToolOutput": output})),
        Reply::Say { to_model, to_person } => {
            let mut answer =
                to_model.as_ref().map_or(json!({}), |context| specific(json!({"additionalContext": context})));
            if let Some(message) = to_person {
                answer["systemMessage"] = message.as_str().into();
            }
            answer
        }
    };
    Response { stdout: format!("{answer}\n"), ..response }
}

pub fn probe(command: &str) -> String {
    let payload = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}, "session_id": "probe", "cwd": "/", "iris_probe": true});
    payload.to_string()
}

pub fn verdict(stdout: &str, exit: Option<i32>) -> Verdict {
    let answer = serde_json::from_str::<Value>(stdout);
    let decision = answer
        .as_ref()
        .ok()
        .and_then(|answer| answer["hookSpecificOutput"]["permissionDecision"].as_str().or(answer["decision"].as_str()));
    match decision {
        _ if exit == Some(2) => Verdict::Block,
        Some("block" | "deny" | "ask") => Verdict::Block,
        _ if exit != Some(0) || (answer.is_err() && !stdout.trim().is_empty()) => Verdict::Noise,
        _ => Verdict::Pass,
    }
}
