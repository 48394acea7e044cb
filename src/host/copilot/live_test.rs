//! `doctor --live`: the real Copilot CLI, offline, in the person's directory and with their hooks.

use serde_json::{Value, json};

use super::filter::EXTENSION_DIRECTORY;
use super::settings;
use super::spec::Copilot;
use crate::error::Result;
use crate::host::live_test::run::{Dependencies, LiveTest, LiveTestHost, settings_that_matter};
use crate::host::live_test::sandbox;
use crate::site::Site;
use crate::sys::fs;

impl LiveTestHost for Copilot {
    fn run_live_test(&self, _: &Site, live_test: &LiveTest) -> Result<()> {
        let real = &self.0.root;
        let sandbox = live_test.directory.join("copilot");
        // Not config.json, which may hold the person's login.
        sandbox::copy_files(real, &sandbox, |name| name == "settings.json")?;
        sandbox::link(real, &sandbox, &["hooks", "iris", EXTENSION_DIRECTORY])?;

        let mut command = live_test.sandboxed(&self.0, &sandbox)?;
        let routes = ["COPILOT_PROVIDER_*", "COPILOT_OTEL_*", "OTEL_*"];
        for (name, _) in self.0.env.picked(&routes) {
            command.env_remove(name);
        }
        command.env("COPILOT_OFFLINE", "true");
        command.env("COPILOT_PROVIDER_BASE_URL", live_test.api_url());
        command.env("COPILOT_MODEL", "iris-live-test");
        command.args([
            "--allow-all-tools",
            "--allow-all-paths",
            "-p",
            live_test.prompt,
        ]);
        if settings::is_trusted(self)? {
            command.arg("--trust-folder");
        }
        // They would start with the person's keys.
        for name in settings::servers_of_project(self)? {
            command.args(["--disable-mcp-server", &name]);
        }
        live_test.run(&mut command).map(drop)
    }

    fn dependencies(&self, _: &Site) -> Result<Dependencies> {
        let mut found = Dependencies::default();
        found.files.extend(settings::of_project(self)?);
        if !found.files.is_empty() {
            found.values.push(settings::is_trusted(self)?.to_string());
        }
        let keys = [
            "hooks",
            "disableAllHooks",
            "enabledPlugins",
            "extensions",
            "enabledFeatureFlags",
        ];
        found.values.extend(settings_that_matter(
            &self.0.root.join("settings.json"),
            &keys,
        )?);
        found.files.extend(fs::list(&self.0.root.join("hooks"))?);
        Ok(found)
    }

    fn returning_early(&self) -> Option<Value> {
        Some(json!({"mode": "async"}))
    }
}
