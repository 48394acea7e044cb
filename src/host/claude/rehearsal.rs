//! `doctor --live`: the real Claude Code with a throw-away copy of our hook settings.

use serde_json::json;

use super::scope::{Claude, Placement};
use super::spec::{GATE, PROMPT};
use super::{checks, dependencies};
use crate::error::Result;
use crate::host::rehearsal::{Dependencies, Rehearsal};
use crate::host::traits::Stage;
use crate::site::Site;
use crate::store::Store;
use crate::sys::{clock, fs};

impl Stage for Claude {
    fn rehearse(&self, site: &Site, rehearsal: &Rehearsal) -> Result<()> {
        let directory = rehearsal.directory.join("claude");
        let is_disabled = checks::are_hooks_disabled(self, site)?;
        let mut settings = json!({"hooks": {}, "disableAllHooks": is_disabled});
        let mut store = Store::new(&self.installation.root, &directory);
        // Managed settings are read where they are. Of the others, our gate and hand-off are
        // copied.
        if self.placement == Placement::Personal {
            store = self.installation.store.clone();
            let registered = self.registered(site)?;
            for entry in [GATE, PROMPT]
                .iter()
                .filter_map(|hook| registered.entry_of(hook))
            {
                let matcher = entry.matcher.as_str().unwrap_or_default();
                settings["hooks"][&entry.event] =
                    json!([{"matcher": matcher, "hooks": [entry.value]}]);
            }
        }
        fs::write_private(&directory.join("settings.json"), settings.to_string())?;
        let session = format!(
            "00000000-0000-4000-8000-{:012x}",
            clock::now().as_millisecond()
        );
        (rehearsal.park)(&store, &session)?;

        let mut command = self.installation.env.clean_command(rehearsal.program);
        command.args(["-p", "Run the command.", "--session-id", &session]);
        command.args(["--permission-mode", "default", "--allowedTools", "Bash"]);
        command
            .current_dir(rehearsal.directory)
            .env("CLAUDE_CONFIG_DIR", &directory);
        command
            .env("ANTHROPIC_BASE_URL", rehearsal.model_url)
            .env("ANTHROPIC_API_KEY", "none");
        command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        rehearsal.run(&mut command).map(drop)
    }

    fn dependencies(&self, site: &Site) -> Result<Dependencies> {
        dependencies::of(self, site)
    }
}
