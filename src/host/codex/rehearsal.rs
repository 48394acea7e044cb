//! `doctor --live`: the real Codex, in the person's directory, with their hooks and their trust.

use std::path::Path;

use super::layout::LAYOUT;
use super::listing;
use super::spec::{Codex, SETTINGS_FILE, project_settings, read_settings};
use crate::error::Result;
use crate::host::capabilities::Stage;
use crate::host::rehearsal::{Dependencies, PROMPT, Rehearsal};
use crate::site::Site;
use crate::sys::fs;

impl Stage for Codex {
    fn rehearse(&self, _: &Site, rehearsal: &Rehearsal) -> Result<()> {
        let stand_in = fs::real_path(rehearsal.directory).join("codex");
        let hooks = fs::read(&self.hooks_path())?.unwrap_or_default();
        listing::mirror(self, &hooks, &stand_in)?;
        let provider = format!(
            r#"model_providers.iris = {{name = "iris", base_url = "{}/v1", wire_api = "responses"}}"#,
            rehearsal.model_url
        );
        let mut command = rehearsal.staged(&self.0, &stand_in)?;
        command.env("CODEX_SQLITE_HOME", &stand_in);
        command.args(["exec", "--ephemeral", "--skip-git-repo-check"]);
        // A sandbox that stopped the command would vouch for a gate that does not.
        command.args([
            "--sandbox",
            "danger-full-access",
            "--model",
            "iris-rehearsal",
        ]);
        command.args(["-c", "model_provider = \"iris\"", "-c", &provider]);
        command.args(listing::OFFLINE).arg(PROMPT);
        rehearsal.run(&mut command).map(drop)
    }

    fn dependencies(&self, _: &Site) -> Result<Dependencies> {
        let system = Path::new(LAYOUT.system_directories[0]);
        let managed = [SETTINGS_FILE, "managed_config.toml", "requirements.toml"];
        let mut files = Vec::from(managed.map(|name| system.join(name)));
        files.push(self.hooks_path());
        let projects = project_settings(self, self.0.env.directory()?);
        files.extend(projects.into_iter().filter(|path| path.exists()));
        // Codex rewrites the rest of this file in ordinary use.
        let settings = read_settings(&self.settings_path())?;
        Ok(Dependencies {
            files,
            variables: vec![LAYOUT.home_variable],
            values: ["hooks", "features"]
                .map(|key| settings.get(&[key]).to_string())
                .into(),
        })
    }

    fn shell_for_model(&self) -> Option<(&'static str, &'static str)> {
        Some(("exec_command", "cmd"))
    }
}
