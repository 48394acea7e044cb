//! Whether Claude Code loads a settings file. Its schema grows with each version, so it is asked.

use std::time::Duration;

use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::host::claude::entries::Form;
use crate::host::claude::scope::{Claude, Placement};
use crate::host::presence::Presence;
use crate::host::registered::Registered;
use crate::i18n::{Notice, notice};
use crate::sys::{fs, process};
use crate::text;

/// How `claude doctor` says that it leaves out one entry and keeps the file.
const HARMLESS: [&str; 3] = ["skipped", "removed", "ignored"];

/// Why Claude Code drops the file, if it says that it does.
pub fn objection(
    claude: &Claude,
    presence: &Presence,
    registered: &Registered,
) -> Result<Option<Notice>> {
    let Some(program) = &presence.program else {
        return Ok(None);
    };
    if claude.placement != Placement::Personal || !presence.version.is_at_least(Form::EXEC_SINCE) {
        return Ok(None);
    }

    // The copy holds no credentials, and one setting that the report shows only if it is loaded.
    let mut copy = registered
        .config
        .get(&[])
        .as_object()
        .cloned()
        .unwrap_or_default();
    copy.retain(|key, _| key != "env" && key != "apiKeyHelper");
    copy.insert("autoUpdatesChannel".into(), "stable".into());
    let scratch = fs::scratch("iris-settings-")?;
    let directory = scratch.path();
    fs::write_private(
        &directory.join("settings.json"),
        Value::Object(copy).to_string(),
    )?;
    let mut command = claude.installation.env.clean_command(program);
    command
        .arg("doctor")
        .current_dir(directory)
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    command
        .env("CLAUDE_CONFIG_DIR", directory)
        .env("HOME", directory);
    let finished = process::run(&mut command, b"", Duration::from_secs(20)).at(program)?;
    let report = &finished.stdout;
    if report.contains("Auto-update channel: stable") {
        return Ok(None);
    }

    let mut complaints = report
        .lines()
        .filter_map(|line| line.split_once("settings.json › ")?.1.split_once(": "));
    match complaints.find(|(_, cause)| !HARMLESS.iter().any(|word| cause.contains(word))) {
        Some((key, cause)) => {
            let path = registered.path.display();
            let line = registered.config.line(&Vec::from_iter(key.split('.')));
            let cause = text::clip(cause.trim_end_matches('.'), 200);
            Ok(Some(notice!(
                "config-dropped",
                path = path,
                line = line,
                key = key,
                cause = cause
            )))
        }
        None if finished.succeeded() => Ok(None),
        None => Err(notice!(
            "config-unasked",
            words = text::clip(&finished.last_words(), 200)
        )
        .into()),
    }
}
