//! Claude Code and its Agent SDK.

mod auditor;
mod checks;
mod choose;
mod command;
mod conversations;
mod dependencies;
mod entries;
mod filter;
mod guests;
mod inventory;
mod layout;
mod live_test;
mod matcher;
mod output;
mod routing;
mod scope;
mod spec;
mod tools;
mod transcript;
mod validate;
mod wire;

use std::path::{Path, PathBuf};

use super::auditing::auditor::{Auditor, Conversations};
use super::auditing::inventory::Inventory;
use super::choosing::chooser::Chooser;
use super::choosing::options::{Export, ExportOptions, HostOptions};
use super::config::survey::Survey;
use super::config::wanted::{InstallRun, OwnFile, Request, Wanted, WantedEntry};
use super::installation::Installation;
use super::live_test::run::LiveTestHost;
use super::presence::Version;
use super::shell_filter::Reach;
use super::traits::{self, Adapter, Host, Target};
use super::wire::event::Caller;
use crate::error::{Error, Result};
use crate::i18n::{Notice, notice, t};
use crate::policy::Scope;
use crate::site::{Site, Workspace};
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::text;
use scope::{Claude, MANIFEST, Placement, ScopeSite};

pub static ADAPTER: Adapter = Adapter {
    spec: &spec::SPEC,
    checks: checks::CHECKS,
    locate,
    for_hook: |env, root, is_shared| {
        let mut claude = Claude::for_hook(env, root, is_shared);
        claude.installation.is_in_hook = true;
        Box::new(claude)
    },
};

const MANIFEST_TEXT: &str = concat!(
    "{\n  \"name\": \"iris-setup\",\n  \"version\": \"",
    env!("CARGO_PKG_VERSION"),
    "\",\n  \"description\": \"Security gate, log and audit\"\n}\n"
);

fn locate(env: &Environment, options: &HostOptions) -> Result<Vec<Target>> {
    let whole = |claude: Claude| Target::new(claude, Vec::new());
    if let Some(directory) = &options.export {
        return Ok(vec![whole(Claude::exported_earlier(env, directory)?)]);
    }
    match (options.scope, &options.destdir) {
        (None | Some(Scope::Managed), Some(_)) | (Some(Scope::Managed), None) => {
            let claude = Claude::managed(env, options.destdir.as_deref())?;
            Ok(vec![whole(claude)])
        }
        (Some(_), Some(_)) => Err(Error::usage(notice!("destdir-scope"))),
        (Some(scope), None) => {
            let claude = Claude::personal(env)?;
            let site = claude.site_of(scope)?.into();
            Ok(vec![Target::new(claude, vec![site])])
        }
        (None, None) => {
            let mut targets = vec![whole(Claude::personal(env)?)];
            let managed = Claude::managed(env, None)?;
            if managed.installation.store.installed.exists() {
                targets.push(whole(managed));
            }
            Ok(targets)
        }
    }
}

/// The installation that `export` writes, and how to load it.
pub fn exported(env: &Environment, options: &ExportOptions) -> Result<(Box<dyn Host>, Notice)> {
    let claude = Claude::exported(env, &options.directory, options.format)?;
    let root = &claude.installation.root;
    let usage = match options.format {
        Export::Plugin => notice!("exported-plugin", path = text::shell_path(root)),
        Export::Settings => {
            let path = text::shell_path(&root.join("settings.json"));
            notice!("exported-settings", path)
        }
    };
    Ok((Box::new(claude), usage))
}

/// An export would take what is there for its own leftovers.
fn refuse_occupied(root: &Path, request: &Request) -> Result<()> {
    let manifest = root.join(MANIFEST);
    let is_foreign_plugin = request.receipt.written(root, &manifest).is_none()
        && fs::read(&manifest)?.is_some_and(|bytes| bytes != MANIFEST_TEXT.as_bytes());
    let mut recorded = request.receipt.sites.keys();
    if is_foreign_plugin || recorded.any(|site| !request.sites.contains(site)) {
        return Err(notice!("export-occupied", path = root).into());
    }
    Ok(())
}

impl Host for Claude {
    fn installation(&self) -> &Installation {
        &self.installation
    }

    fn config_path(&self, site: &Site) -> PathBuf {
        self.settings_path(site)
    }

    fn entries(&self, site: &Site, request: &Request) -> Vec<WantedEntry> {
        self.groups(site, request.policy)
    }

    fn sites(&self) -> Result<Vec<Site>> {
        Ok(self.own_sites().into_iter().map(Site::from).collect())
    }

    fn install_command(&self, site: &Site) -> String {
        let scope = ScopeSite::from(site).scope();
        format!("iris-setup install --host claude --scope {scope}")
    }

    fn is_gone(&self, site: &Site) -> bool {
        ScopeSite::from(site).project().is_some_and(fs::is_missing)
    }

    fn is_committed(&self, site: &Site) -> bool {
        matches!(site.into(), ScopeSite::Project(_))
    }

    fn wanted(&self, request: &Request, _: InstallRun) -> Result<Wanted> {
        let root = &self.installation.root;
        let mut wanted = traits::wanted_entries(self, request);
        if let Placement::Exported(export) = self.placement {
            refuse_occupied(root, request)?;
            if export == Export::Plugin {
                let manifest = OwnFile::text(root.join(MANIFEST), None, MANIFEST_TEXT);
                wanted.files.push(manifest);
            }
        }
        for site in request.sites {
            if self.is_committed(site) && !request.receipt.sites.contains_key(site) {
                let path = self.settings_path(site);
                wanted.notes.push(t!("note-commit-settings", path));
            }
        }
        Ok(wanted)
    }

    fn survey(&self, request: &Request) -> Result<Survey> {
        let loader = checks::Loader::new(self, request.presence);
        let mut survey = traits::survey_each(self, request, |registered, survey| {
            checks::examine(self, &loader, request, registered, survey);
        })?;
        checks::examine_other_settings(self, &loader, &mut survey)?;
        Ok(survey)
    }

    /// Not asked for a staged image, which may get another version, nor from inside a hook.
    fn version(&self, program: &Path) -> Version {
        let env = &self.installation.env;
        if self.placement == (Placement::Managed { is_staged: true })
            || env.var("CLAUDE_PROJECT_DIR").is_some()
        {
            return Version::default();
        }
        Version::ask(env, program)
    }

    fn current_workspace(&self) -> Result<Workspace> {
        Ok(Workspace(self.project.display().to_string()))
    }

    fn attach_filter(&self, caller: &Caller) -> Result<Option<Reach>> {
        Ok(Some(match filter::attach(&self.installation, caller)? {
            true => Reach::Everywhere,
            false => Reach::Nowhere,
        }))
    }

    fn memory_files(&self, caller: &Caller) -> Vec<PathBuf> {
        transcript::memory_of(Path::new(&caller.transcript), &self.project)
    }

    fn sandbox_directory(&self) -> Option<PathBuf> {
        filter::sandbox_directory(&self.installation.env)
    }

    fn inventory(&self, workspace: &Workspace) -> Inventory {
        inventory::of(self, Path::new(&workspace.0))
    }

    fn chooser(&self) -> Option<&dyn Chooser> {
        Some(self)
    }

    fn auditor(&self) -> Option<&dyn Auditor> {
        Some(self)
    }

    fn conversations(&self) -> Option<&dyn Conversations> {
        Some(self)
    }

    fn live_test_host(&self) -> Option<&dyn LiveTestHost> {
        Some(self)
    }
}
