//! Whether Claude Code loads a settings file. Its schema grows with each version, so it is asked.

use std::time::Duration;

use serde_json::Value;

use super::Subject;
use crate::finding::Finding;
use crate::host::claude::entries::{EXEC_FORM_SINCE, is_older};
use crate::host::claude::scope::Placement;
use crate::host::survey::CONFIG;
use crate::i18n::notice;
use crate::receipt::Receipt;
use crate::sys::{fs, process};
use crate::text;

/// How `claude doctor` says that it leaves out one entry and keeps the file.
const HARMLESS: [&str; 3] = ["skipped", "removed", "ignored"];

pub fn check(subject: &Subject, receipt: &Receipt) -> Option<Finding> {
    let claude = subject.claude;
    let asks = claude.placement == Placement::Personal && !is_older(Some(subject.version?), EXEC_FORM_SINCE);
    let program = claude.program(receipt).filter(|_| asks)?;

    // The copy holds no credentials, and one setting that shows in the report only if the file is loaded.
    let mut copy = subject.settings.get(&[]).as_object()?.clone();
    copy.retain(|key, _| key != "env" && key != "apiKeyHelper");
    copy.insert("autoUpdatesChannel".into(), "stable".into());
    let directory = tempfile::tempdir_in(fs::scratch_directory()).ok()?;
    fs::write_private(&directory.path().join("settings.json"), Value::Object(copy).to_string()).ok()?;
    let mut command = process::clean_command(program);
    command.arg("doctor").current_dir(directory.path()).env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    command.env("CLAUDE_CONFIG_DIR", directory.path()).env("HOME", directory.path());
    let report = process::run(&mut command, b"", Duration::from_secs(20)).ok()?.stdout;
    if report.contains("Auto-update channel: stable") {
        return None;
    }

    let mut complaints = report.lines().filter_map(|line| line.split_once("settings.json › ")?.1.split_once(": "));
    let (key, cause) = complaints.find(|(_, cause)| !HARMLESS.iter().any(|word| cause.contains(word)))?;
    let (path, line) = (claude.settings_path(subject.site), subject.settings.line(&Vec::from_iter(key.split('.'))));
    let cause = text::clip(cause.trim_end_matches('.'), 200);
    Some(
        CONFIG.fail(
            subject.site,
            notice!("config-dropped", path = path.display(), line = line, key = key, cause = cause),
        ),
    )
}
