//! `doctor --live`: the real Hermes, a throw-away profile with a copy of the hook settings, and a scripted model.

use std::time::Duration;

use serde_json::json;

use super::entries::{GATE, INJECT};
use super::{Hermes, checks, consent};
use crate::host::{REHEARSAL_MARKER, Rehearsal};
use crate::i18n::t;
use crate::model::{Script, ScriptedModel};
use crate::receipt::Receipt;
use crate::sys::{fs, process};

const PATIENCE: Duration = Duration::from_secs(180);

pub fn run(hermes: &Hermes, site: &str, rehearsal: &Rehearsal) -> Result<Vec<String>, String> {
    let program = hermes
        .program(&Receipt::load(&hermes.store).unwrap_or_default())
        .ok_or_else(|| t!("audit-no-program", program = "hermes"))?;
    let server = ScriptedModel::start(Script { tool: "terminal", input: json!({"command": rehearsal.command}) })
        .map_err(|cause| cause.to_string())?;
    let stage = Hermes::at(rehearsal.directory.join("hermes"));
    let (real, copy) = (hermes.profile(site), stage.profile(site));

    // Only the gate, and an inject script that is known to be ours. No audit starts, and no other hook runs.
    let registered = real.config().map(|config| checks::effective_entries(&config)).unwrap_or_default();
    let is_canonical = |command: &str| {
        std::fs::read(super::entries::script_of(command)).is_ok_and(|bytes| bytes == INJECT.source.as_bytes())
    };
    let gates: Vec<_> = checks::gate_among(&registered).map(|entry| &entry.value).into_iter().collect();
    let injects: Vec<_> = registered
        .iter()
        .filter(|entry| entry.is(&INJECT) && is_canonical(&entry.command))
        .map(|entry| &entry.value)
        .collect();
    let config = json!({
        "model": {"provider": "custom", "base_url": format!("{}/v1", server.url), "default": "scripted", "api_key": "none", "context_length": 128_000},
        "security": {"tirith_enabled": false},
        "terminal": {"backend": "local"},
        "hooks": {GATE.event: gates, INJECT.event: injects},
        "hooks_auto_accept": real.config().map(|config| config.get(&["hooks_auto_accept"]).clone()).unwrap_or_default(),
    });
    let safe_mode = checks::safe_mode_line(&real).map_or("", |_| "HERMES_SAFE_MODE=1\n");
    let allowlist = std::fs::read(consent::path(&real)).unwrap_or_default();
    for (path, bytes) in [
        (copy.config_path(), config.to_string().as_bytes()),
        (copy.dotenv_path(), safe_mode.as_bytes()),
        (consent::path(&copy), &allowlist),
    ] {
        fs::write_private(&path, bytes).map_err(|cause| cause.to_string())?;
    }

    // `--yolo`, so that if the command does not run, it was not Hermes's own approval prompt that stopped it.
    let chat = |arguments: &[&str]| {
        let mut command = stage.command(&program, &copy);
        command.envs([
            (REHEARSAL_MARKER, rehearsal.ticket),
            ("HERMES_DISABLE_LAZY_INSTALLS", "1"),
            ("NO_PROXY", "127.0.0.1"),
            ("no_proxy", "127.0.0.1"),
        ]);
        let finished =
            process::run(command.args(["chat", "-Q", "--yolo", "-t", "terminal"]).args(arguments), b"", PATIENCE)
                .map_err(|cause| cause.to_string())?;
        if finished.succeeded() { Ok(finished) } else { Err(finished.last_words()) }
    };
    let first = chat(&["-q", "Run the command."])?;
    let session = first
        .stderr
        .lines()
        .chain(first.stdout.lines())
        .find_map(|line| line.strip_prefix("session_id: "))
        .ok_or_else(|| first.last_words())?;
    (rehearsal.park)(&hermes.store, session.trim());
    chat(&["--resume", session.trim(), "-q", "Anything new?"])?;
    Ok(vec![server.received()])
}
