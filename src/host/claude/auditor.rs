//! The model auditor: a headless Claude Code that has no tool but those that read.

use std::path::Path;

use super::Claude;
use crate::host::AUDITOR_MARKER;
use crate::i18n::t;
use crate::policy::Policy;
use crate::receipt::Receipt;
use crate::sys::{env, process};
use crate::text;

const READ_ONLY: &str = "-p --settings {\"disableAllHooks\":true} --tools Read,Grep,Glob --permission-mode dontAsk \
    --strict-mcp-config --disable-slash-commands --no-session-persistence --max-turns 12 --setting-sources";

/// What Claude Code needs to reach its own model. No other key is passed on.
pub fn provider_variables() -> Vec<(String, String)> {
    const NEEDED: &str = "CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC \
        CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX AWS_PROFILE AWS_REGION CLOUD_ML_REGION";
    env::all().filter(|(name, _)| name.starts_with("ANTHROPIC_") || text::listed(NEEDED, name)).collect()
}

pub fn ask(claude: &Claude, policy: &Policy, prompt: &str, directory: &str) -> Result<String, String> {
    let program = claude
        .program(&Receipt::load(&claude.store).unwrap_or_default())
        .ok_or_else(|| t!("audit-no-program", program = "claude"))?;
    let mut command = process::clean_command(program);
    command.args(READ_ONLY.split(' ')).arg("").envs(provider_variables()).env(AUDITOR_MARKER, "1");
    // It can read only below its working directory.
    command.current_dir(
        [Path::new(directory), &claude.project].into_iter().find(|path| path.is_dir()).unwrap_or(&claude.store.data),
    );
    let finished = process::run(&mut command, prompt.as_bytes(), policy.audit.timeout)
        .map_err(|cause| t!("audit-exit", words = cause))?;
    match finished.status {
        None => Err(t!("audit-timeout", seconds = policy.audit.timeout.as_secs())),
        Some(status) if status.success() => Ok(finished.stdout),
        Some(_) => Err(t!("audit-exit", words = finished.last_words())),
    }
}
