//! Choosing a scope.

use clap::ValueEnum;

use super::scope::{Claude, ScopeSite};
use crate::error::Result;
use crate::host::choosing::chooser::{Choice, Chooser};
use crate::host::choosing::dialog::Dialog;
use crate::host::choosing::options::{HostOptions, SetupOptions};
use crate::host::traits::Host;
use crate::i18n::t;
use crate::policy::{Policy, Scope};
use crate::receipt::Receipt;

impl Chooser for Claude {
    fn choose(
        &self,
        options: &HostOptions,
        _: &SetupOptions,
        policy: &Policy,
        _: Option<&dyn Dialog>,
    ) -> Result<Choice> {
        let mut sites = match options.scope {
            Some(scope) => vec![self.site_of(scope)?.into()],
            None => Vec::from_iter(Receipt::load(&self.installation.store)?.sites.into_keys()),
        };
        sites.retain(|site| !self.is_gone(site));
        if sites.is_empty() {
            sites.push(self.own_sites().remove(0).into());
        }
        // By name, the user's scope is the last.
        let site = ScopeSite::from(&sites[sites.len() - 1]);
        let memory_file = match &site {
            ScopeSite::Project(directory) => directory.join("CLAUDE.md"),
            ScopeSite::Local(directory) => directory.join("CLAUDE.local.md"),
            _ => self.installation.root.join("CLAUDE.md"),
        };
        // Installing into a second scope does not change which one is replayed.
        let replayed = policy.setup.scope.unwrap_or(site.scope());
        Ok(Choice {
            sites,
            dropped: Vec::new(),
            shared_project: (options.scope == Some(Scope::Project)).then(|| self.project.clone()),
            settings: vec![("setup.scope", Some(replayed.to_string().into()))],
            memory_file: Some(memory_file),
        })
    }

    fn interview(
        &self,
        options: &mut HostOptions,
        _: &mut SetupOptions,
        dialog: &dyn Dialog,
    ) -> Result<()> {
        if options.scope.is_none() {
            let scopes = Scope::value_variants();
            let labels = Vec::from_iter(scopes.iter().map(|scope| t!(&format!("scope-{scope}"))));
            options.scope = Some(scopes[dialog.choose(&t!("ask-scope"), &labels)?]);
        }
        Ok(())
    }
}
