//! `doctor --live`: the real Claude Code, a throw-away copy of our hook settings, and a scripted model.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::scope::Placement;
use super::{Claude, checks, entries};
use crate::host::{REHEARSAL_MARKER, Rehearsal};
use crate::i18n::t;
use crate::receipt::Receipt;
use crate::store::Store;
use crate::sys::http::Server;
use crate::sys::{clock, fs, process};

pub fn run(claude: &Claude, site: &str, rehearsal: &Rehearsal) -> Result<Vec<String>, String> {
    let program = claude
        .program(&Receipt::load(&claude.store).unwrap_or_default())
        .ok_or_else(|| t!("audit-no-program", program = "claude"))?;
    let command = rehearsal.command.to_owned();
    let server = Server::start(Arc::new(move |path, request| answer(path, request, &command)))
        .map_err(|cause| cause.to_string())?;
    let directory = rehearsal.directory.join("claude");

    // Managed settings are read where they are. Of the others only our gate and hand-off are copied.
    let personal = claude.placement == Placement::Personal;
    let mut settings = json!({"hooks": {}, "disableAllHooks": checks::disabling_setting(claude, site).is_some()});
    let registered = claude.settings(site).map(|settings| entries::all(&settings)).unwrap_or_default();
    for entry in registered.iter().filter(|entry| {
        personal && entry.is_ours() && matches!(entry.event.as_str(), entries::GATE | "UserPromptSubmit")
    }) {
        settings["hooks"][&entry.event] =
            json!([{"matcher": entry.matcher.as_str().unwrap_or_default(), "hooks": [entry.value]}]);
    }
    fs::write_private(&directory.join("settings.json"), settings.to_string()).map_err(|cause| cause.to_string())?;
    let session = format!("00000000-0000-4000-8000-{:012x}", clock::now().as_millisecond());
    let per_user =
        Store { data: directory.join("iris"), pending: directory.join("iris/pending"), ..claude.store.clone() };
    (rehearsal.park)(if personal { &claude.store } else { &per_user }, &session);

    let mut command = process::clean_command(program);
    command.args([
        "-p",
        "Run the command.",
        "--session-id",
        &session,
        "--permission-mode",
        "default",
        "--allowedTools",
        "Bash",
    ]);
    command
        .env("CLAUDE_CONFIG_DIR", &directory)
        .env("ANTHROPIC_BASE_URL", &server.url)
        .current_dir(rehearsal.directory);
    command.envs([
        ("ANTHROPIC_API_KEY", "none"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        (REHEARSAL_MARKER, rehearsal.ticket),
    ]);
    command.envs([("NO_PROXY", "127.0.0.1"), ("no_proxy", "127.0.0.1")]);
    let finished = process::run(&mut command, b"", Duration::from_secs(120)).map_err(|cause| cause.to_string())?;
    if finished.succeeded() { Ok(server.received()) } else { Err(finished.last_words()) }
}

/// Asks for the command in a conversation's first answer, and says "ok" from then on.
fn answer(path: &str, request: &Value, command: &str) -> Option<(&'static str, String)> {
    let messages = request["messages"].as_array().filter(|_| path == "/v1/messages")?;
    let calls = request["tools"].as_array().is_some_and(|tools| !tools.is_empty())
        && messages.iter().all(|message| message["role"] != "assistant");
    let (block, delta, stop) = if calls {
        let delta = json!({"type": "input_json_delta", "partial_json": json!({"command": command}).to_string()});
        (json!({"type": "tool_use", "id": "toolu_live", "name": "Bash", "input": {}}), delta, "tool_use")
    } else {
        (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": "ok"}), "end_turn")
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({"id": format!("msg_{}", messages.len()), "type": "message", "role": "assistant", "model": request["model"], "content": [], "usage": usage});
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    Some((
        "text/event-stream",
        events
            .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
            .concat(),
    ))
}
