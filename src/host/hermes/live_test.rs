//! `doctor --live`: the real Hermes, in the person's directory and with a profile's own files.

use super::dependencies;
use super::profile::Hermes;
use super::sandbox::Sandbox;
use crate::error::Result;
use crate::host::installation::Installation;
use crate::host::live_test::run::{Dependencies, LiveTest, LiveTestHost};
use crate::i18n::notice;
use crate::site::Site;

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
        let first = chat(&["-q", "Run the commands."])?;
        let mut lines = first.stderr.lines().chain(first.stdout.lines());
        let session = lines.find_map(|line| line.strip_prefix("session_id: "));
        let session = session
            .ok_or_else(|| notice!("live-host-failed", words = first.last_words()))?
            .trim();
        (live_test.park)(store, session)?;
        // The plugin takes the sandbox for the root, and looks for reports there.
        sandbox.link_reports(self)?;
        chat(&["--resume", session, "-q", "Anything new?"]).map(drop)
    }

    fn dependencies(&self, site: &Site) -> Result<Dependencies> {
        dependencies::of(self, site)
    }
}
