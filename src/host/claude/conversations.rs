//! Which sessions are still going on, and whether a person is looking.

use serde::Deserialize;

use super::scope::Claude;
use crate::host::auditing::auditor::Conversations;
use crate::site::Workspace;
use crate::sys::{fs, process};

/// Each running Claude Code keeps one of these.
#[derive(Deserialize)]
struct Running {
    pid: i32,
    #[serde(rename = "sessionId")]
    session: String,
}

impl Conversations for Claude {
    fn is_open(&self, _: &Workspace, session: &str) -> bool {
        let files = fs::list_ending(&self.config_directory.join("sessions"), ".json");
        let files = files.unwrap_or_default().into_iter();
        let mut running = files.filter_map(|path| fs::read_json::<Running>(&path).ok()?);
        running.any(|it| it.session == session && process::is_running(it.pid))
    }

    /// `claude -p` and the SDKs show a hook's message to nobody.
    fn is_watched(&self) -> bool {
        let entry_point = self.installation.env.var("CLAUDE_CODE_ENTRYPOINT");
        !entry_point.is_some_and(|name| name.starts_with("sdk-"))
    }
}
