//! The model auditor: a headless Claude Code that has no tool but those that read.

use std::path::Path;
use std::process::Command;

use super::scope::Claude;
use crate::error::Result;
use crate::host::capabilities::Auditor;
use crate::policy::Policy;

impl Auditor for Claude {
    fn command(
        &self,
        program: &Path,
        _: &Policy,
        prompt: &str,
        directory: &Path,
    ) -> Result<(Command, String)> {
        let mut command = self.installation.auditor_command(program);
        command.args(["-p", "--settings", r#"{"disableAllHooks":true}"#]);
        command.args(["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"]);
        command.args([
            "--strict-mcp-config",
            "--disable-slash-commands",
            "--no-session-persistence",
        ]);
        command.args(["--max-turns", "12", "--setting-sources", ""]);
        // It can read only below its working directory.
        let readable = [directory, &self.project]
            .into_iter()
            .find(|path| path.is_dir());
        command.current_dir(readable.unwrap_or(&self.installation.store.data));
        Ok((command, prompt.to_owned()))
    }
}
