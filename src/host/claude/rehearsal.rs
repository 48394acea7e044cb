//! `doctor --live`: the real Claude Code, a throw-away copy of our hook settings, and a scripted model.

use std::time::Duration;

use serde_json::json;

use super::scope::Placement;
use super::{Claude, checks, entries};
use crate::host::{REHEARSAL_MARKER, Rehearsal};
use crate::i18n::t;
use crate::model::{Script, ScriptedModel};
use crate::receipt::Receipt;
use crate::store::Store;
use crate::sys::{clock, fs, process};

pub fn run(claude: &Claude, site: &str, rehearsal: &Rehearsal) -> Result<Vec<String>, String> {
    let program = claude
        .program(&Receipt::load(&claude.store).unwrap_or_default())
        .ok_or_else(|| t!("audit-no-program", program = "claude"))?;
    let server = ScriptedModel::start(Script { tool: "Bash", input: json!({"command": rehearsal.command}) })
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
    if finished.succeeded() { Ok(vec![server.received()]) } else { Err(finished.last_words()) }
}
