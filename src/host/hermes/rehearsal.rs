//! `doctor --live`: the real Hermes, in a throw-away profile with a copy of the hook settings.

use serde_json::json;

use super::hooks::{GATE, INJECT};
use super::profile::Hermes;
use super::subject;
use super::{consent, dependencies};
use crate::error::Result;
use crate::host::rehearsal::{Dependencies, Rehearsal};
use crate::host::traits::Stage;
use crate::i18n::notice;
use crate::site::Site;
use crate::sys::fs;

impl Stage for Hermes {
    fn rehearse(&self, site: &Site, rehearsal: &Rehearsal) -> Result<()> {
        let stage = Hermes::at(&self.installation.env, rehearsal.directory.join("hermes"));
        let real = self.profile(&site.0);
        let copy = stage.profile(&site.0);

        // The gate, and an inject script that is known to be ours. No other hook runs.
        let registered = subject::in_force(self, &real)?;
        let gates = Vec::from_iter(subject::gate_among(&registered).map(|entry| &entry.value));
        let mut injects = Vec::new();
        for entry in registered.copies_of(INJECT.hook) {
            if fs::holds(&entry.script, INJECT.source.as_bytes())? {
                injects.push(&entry.value);
            }
        }
        let config = json!({
            "model": {
                "provider": "custom",
                "base_url": format!("{}/v1", rehearsal.model_url),
                "default": "scripted",
                "api_key": "none",
                "context_length": 128_000,
            },
            "security": {"tirith_enabled": false},
            "terminal": {"backend": "local"},
            "hooks": {GATE.hook.event: gates, INJECT.hook.event: injects},
            "hooks_auto_accept": registered.config.get(&["hooks_auto_accept"]),
        });
        let safe_mode = if real.safe_mode_line()?.is_some() {
            "HERMES_SAFE_MODE=1\n"
        } else {
            ""
        };
        fs::write_private(&copy.config_path(), config.to_string())?;
        fs::write_private(&copy.dotenv_path(), safe_mode)?;
        fs::write_private(
            &consent::path(&copy),
            fs::read(&consent::path(&real))?.unwrap_or_default(),
        )?;

        // With `--yolo`, it cannot be Hermes's own approval prompt that stops the command.
        let chat = |arguments: &[&str]| {
            let mut command = stage.command_for(rehearsal.program, &copy);
            command.env("HERMES_DISABLE_LAZY_INSTALLS", "1");
            rehearsal.run(
                command
                    .args(["chat", "-Q", "--yolo", "-t", "terminal"])
                    .args(arguments),
            )
        };
        let first = chat(&["-q", "Run the command."])?;
        let mut lines = first.stderr.lines().chain(first.stdout.lines());
        let session = lines.find_map(|line| line.strip_prefix("session_id: "));
        let session = session
            .ok_or_else(|| notice!("verbatim", text = first.last_words()))?
            .trim();
        (rehearsal.park)(&self.installation.store, session)?;
        chat(&["--resume", session, "-q", "Anything new?"]).map(drop)
    }

    fn dependencies(&self, site: &Site) -> Result<Dependencies> {
        dependencies::of(self, site)
    }
}
