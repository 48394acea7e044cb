//! `doctor --live`: the real Codex, in the person's directory, with their hooks and their trust.

use std::path::Path;

use serde_json::{Value, json};

use super::filter;
use super::layers;
use super::layout::LAYOUT;
use super::listing;
use super::spec::Codex;
use crate::error::Result;
use crate::host::live_test::run::{Dependencies, LiveTest, LiveTestHost};
use crate::host::shell_filter::Reach;
use crate::i18n::notice;
use crate::site::Site;
use crate::sys::fs;

impl LiveTestHost for Codex {
    fn run_live_test(&self, _: &Site, live_test: &LiveTest) -> Result<()> {
        // Codex fetches these with the person's login, which a live test does not have.
        let path = self.0.root.join("cloud-config-bundle-cache.json");
        if path.exists() {
            return Err(notice!("live-remote-policy", path).into());
        }
        let sandbox = fs::real_path(live_test.directory).join("codex");
        let hooks = fs::read(&self.hooks_path())?.unwrap_or_default();
        listing::mirror(self, &hooks, &sandbox)?;
        let provider = format!(
            r#"model_providers.iris = {{name = "iris", base_url = "{}/v1", wire_api = "responses"}}"#,
            live_test.model_url
        );
        let mut command = live_test.sandboxed(&self.0, &sandbox)?;
        command.env("CODEX_SQLITE_HOME", &sandbox);
        command.args(["exec", "--ephemeral", "--skip-git-repo-check"]);
        // A sandbox that stopped the command would vouch for a gate that does not.
        command.args(["--sandbox", "danger-full-access"]);
        command.args(["--model", "iris-live-test"]);
        command.args(["-c", "model_provider = \"iris\"", "-c", &provider]);
        command.args(listing::OFFLINE).arg(live_test.prompt);
        live_test.run(&mut command).map(drop)
    }

    fn dependencies(&self, _: &Site) -> Result<Dependencies> {
        let system = Path::new(LAYOUT.system_directories[0]);
        let files = vec![self.hooks_path(), system.join("managed_config.toml")];
        let mut values = Vec::new();
        // Codex rewrites the rest of the person's file in ordinary use.
        for layer in layers::read(self)?.iter().filter(|layer| layer.is_in_force) {
            let switches = LAYOUT.off_settings.iter().map(|switch| switch.key[0]);
            let keys = switches.chain(["hooks", "shell_environment_policy"]);
            values.extend(keys.map(|key| layer.settings.get(&[key]).to_string()));
        }
        Ok(Dependencies {
            files,
            values,
            ..Dependencies::default()
        })
    }

    fn shell_for_model(&self) -> Option<(&'static str, &'static str)> {
        Some(("exec_command", "cmd"))
    }

    fn returning_early(&self) -> Option<Value> {
        let mut arguments = json!({"yield_time_ms": 250});
        if filter::reach_of_shells(self) == Reach::NamedShells {
            arguments["shell"] = "bash".into();
        }
        Some(arguments)
    }
}
