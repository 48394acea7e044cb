//! What the doctor has read of an installation.

use crate::host::{Host, Presence, SiteView};
use crate::policy::Policy;
use crate::receipt::Receipt;
use crate::site::Site;

pub struct Examination<'a> {
    pub host: &'a dyn Host,
    pub policy: Policy,
    pub receipt: Receipt,
    pub presence: Presence,
    pub sites: Vec<SiteView>,
}

impl Examination<'_> {
    pub fn site_names(&self) -> Vec<Site> {
        self.sites.iter().map(|view| view.site.clone()).collect()
    }

    pub fn command_line(&self, words: &str) -> String {
        self.host.installation().command_line(words)
    }

    pub fn fix_command(&self) -> String {
        self.command_line("doctor --fix")
    }
}
