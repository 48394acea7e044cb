//! `doctor --live`: the real Hermes, in the person's directory and with a profile's own files.

use super::layout::LAYOUT;
use super::profile::Hermes;
use super::sandbox::Sandbox;
use super::variables::Variables;
use crate::assets;
use crate::error::Result;
use crate::host::installation::Installation;
use crate::host::live_test::run::{Dependencies, LiveTest, LiveTestHost};
use crate::host::live_test::sandbox::link;
use crate::i18n::notice;
use crate::site::Site;

/// Hermes talks to a hook in the locale's encoding.
const VARIABLES: &[&str] = &[
    "HERMES_IGNORE_USER_CONFIG",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "PYTHONUTF8",
    "TERMINAL_ENV",
];
const SETTINGS: &[&[&str]] = &[
    &["hooks"],
    &["hooks_auto_accept"],
    &["plugins"],
    &["terminal", "backend"],
];

impl LiveTestHost for Hermes {
    fn run_live_test(&self, site: &Site, live_test: &LiveTest) -> Result<()> {
        let Installation { env, store, .. } = &self.installation;
        let sandbox = Sandbox::build(self, &self.profile(&site.0), live_test)?;
        if store.data.exists() {
            (live_test.announce)(store)?;
        }
        let chat = |arguments: &[&str]| {
            let mut command = live_test.command(env)?;
            command.current_dir(env.directory()?);
            sandbox.direct(&mut command);
            // With `--yolo`, it cannot be Hermes's own approval prompt that stops the command.
            command.args(["-p", &site.0, "chat", "-Q", "--yolo", "-t", "terminal"]);
            command.args(["--provider", "custom", "-m", "scripted"]);
            live_test.run(command.args(arguments))
        };
        let first = chat(&["-q", live_test.prompt])?;
        let mut lines = first.stderr.lines().chain(first.stdout.lines());
        let session = lines.find_map(|line| line.strip_prefix("session_id: "));
        let session = session
            .ok_or_else(|| notice!("live-host-failed", words = first.last_words()))?
            .trim();
        (live_test.park)(store, session)?;
        // The plugin takes the sandbox for the root, and looks for reports there.
        link(self.root(), &sandbox.root, &["run/iris-pending"])?;
        chat(&["--resume", session, "-q", "Anything new?"]).map(drop)
    }

    fn dependencies(&self, site: &Site) -> Result<Dependencies> {
        let profile = self.profile(&site.0);
        let variables = Variables::as_far_as_readable(self, &profile);
        let mut files = vec![variables.managed_directory().join("config.yaml")];
        let plugin = profile.plugin_directory();
        files.extend(assets::PLUGIN.iter().map(|(name, _)| plugin.join(name)));
        // Of the directory, only a name that cannot be put in a payload matters.
        let directory = self.installation.env.directory()?;
        let mut values = Vec::from_iter(
            directory
                .to_str()
                .is_none()
                .then(|| directory.display().to_string()),
        );
        // Hermes writes to both files in ordinary use, and so does whoever saves a key.
        let config = profile.config()?;
        values.extend(SETTINGS.iter().map(|key| config.get(key).to_string()));
        let names = [LAYOUT.off_variables, LAYOUT.consent_variables, VARIABLES].concat();
        let value = |name| {
            variables
                .get(name)
                .map_or_else(String::new, |it| it.value.clone())
        };
        let environment = names.into_iter().map(value).collect();
        Ok(Dependencies {
            files,
            variables: VARIABLES,
            values,
            environment,
        })
    }
}
