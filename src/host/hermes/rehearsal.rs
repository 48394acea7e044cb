//! `doctor --live`: the real Hermes, in the person's directory and with a profile's own files.

use super::dependencies;
use super::profile::Hermes;
use super::stand_in::StandIn;
use crate::error::Result;
use crate::host::installation::Installation;
use crate::host::live_test::run::{Dependencies, Rehearsal, Stage};
use crate::i18n::notice;
use crate::site::Site;

impl Stage for Hermes {
    fn rehearse(&self, site: &Site, rehearsal: &Rehearsal) -> Result<()> {
        let Installation { env, store, .. } = &self.installation;
        let stand_in = StandIn::build(self, &self.profile(&site.0), rehearsal)?;
        if store.data.exists() {
            (rehearsal.announce)(store)?;
        }
        let chat = |arguments: &[&str]| {
            let mut command = rehearsal.command(env)?;
            command.current_dir(env.directory()?);
            stand_in.direct(&mut command);
            // With `--yolo`, it cannot be Hermes's own approval prompt that stops the command.
            command.args(["-p", &site.0, "chat", "-Q", "--yolo", "-t", "terminal"]);
            command.args(["--provider", "custom", "-m", "scripted"]);
            rehearsal.run(command.args(arguments))
        };
        let first = chat(&["-q", "Run the commands."])?;
        let mut lines = first.stderr.lines().chain(first.stdout.lines());
        let session = lines.find_map(|line| line.strip_prefix("session_id: "));
        let session = session
            .ok_or_else(|| notice!("live-host-failed", words = first.last_words()))?
            .trim();
        (rehearsal.park)(store, session)?;
        // The plugin takes the stand-in for the root, and looks for reports there.
        stand_in.link_reports(self)?;
        chat(&["--resume", session, "-q", "Anything new?"]).map(drop)
    }

    fn dependencies(&self, site: &Site) -> Result<Dependencies> {
        dependencies::of(self, site)
    }
}
