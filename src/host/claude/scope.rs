//! Where Claude Code's settings are, where our files go for each scope, and how we register them.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::command::{self, OWN_BINARY, config_directory};
use super::guests::Guest;
use super::spec::{CHILD_STOP, SPEC};
use crate::error::{Error, Result};
use crate::host::choosing::options::Export;
use crate::host::config::groups;
use crate::host::config::layers::{Owner, repository_of};
use crate::host::config::wanted::WantedEntry;
use crate::host::installation::Installation;
use crate::host::spec::HookSpec;
use crate::i18n::notice;
use crate::policy::{Policy, Scope};
use crate::receipt::Receipt;
use crate::site::Site;
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::text;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
const MANAGED_DIRECTORY: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

pub struct Claude {
    pub installation: Installation,
    pub placement: Placement,
    /// The user's own Claude Code directory.
    pub config_directory: PathBuf,
    pub project: PathBuf,
    /// The other program that is calling this hook, as far as is known yet.
    pub guest: Cell<Option<Guest>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// In the user's directory, for the user, project and local scopes.
    Personal,
    Managed {
        is_staged: bool,
    },
    Exported(Export),
}

/// What a site's name means.
pub enum ScopeSite {
    User,
    Project(PathBuf),
    Local(PathBuf),
    Managed,
    Exported(Export),
}

impl From<&Site> for ScopeSite {
    fn from(site: &Site) -> ScopeSite {
        match site.0.split_once(' ') {
            Some(("project", directory)) => ScopeSite::Project(directory.into()),
            Some(("local", directory)) => ScopeSite::Local(directory.into()),
            _ if site.0 == "managed" => ScopeSite::Managed,
            _ => site.0.parse().map_or(ScopeSite::User, ScopeSite::Exported),
        }
    }
}

impl From<ScopeSite> for Site {
    fn from(site: ScopeSite) -> Site {
        Site(match (&site, site.project()) {
            (ScopeSite::Exported(export), _) => export.to_string(),
            (_, Some(project)) => format!("{} {}", site.scope(), project.display()),
            (_, None) => site.scope().to_string(),
        })
    }
}

impl ScopeSite {
    pub fn scope(&self) -> Scope {
        match self {
            ScopeSite::User | ScopeSite::Exported(_) => Scope::User,
            ScopeSite::Project(_) => Scope::Project,
            ScopeSite::Local(_) => Scope::Local,
            ScopeSite::Managed => Scope::Managed,
        }
    }

    pub fn project(&self) -> Option<&Path> {
        match self {
            ScopeSite::Project(directory) | ScopeSite::Local(directory) => Some(directory),
            _ => None,
        }
    }
}

impl Claude {
    fn new(
        env: &Environment,
        root: PathBuf,
        placement: Placement,
        config_directory: PathBuf,
        project: &Path,
    ) -> Claude {
        let mut installation = Installation::new(&SPEC, env, root);
        if placement != Placement::Personal {
            installation.store = installation.store.writing_below(&config_directory);
        }
        match placement {
            Placement::Personal => {}
            Placement::Managed { .. } => installation.address += " --scope managed",
            Placement::Exported(_) => {
                installation.address = format!(" --export {}", text::shell_path(&installation.root))
            }
        }
        Claude {
            installation,
            placement,
            config_directory,
            project: project.to_owned(),
            guest: Cell::new(env.var("COPILOT_CLI").map(|_| Guest::Copilot)),
        }
    }

    fn placed(env: &Environment, root: PathBuf, placement: Placement) -> Result<Claude> {
        let (own, project) = (config_directory(env)?, env.directory()?);
        Ok(Claude::new(env, root, placement, own, project))
    }

    pub fn personal(env: &Environment) -> Result<Claude> {
        Claude::placed(env, config_directory(env)?, Placement::Personal)
    }

    pub fn managed(env: &Environment, staged_in: Option<&Path>) -> Result<Claude> {
        let top = env.absolute(staged_in.unwrap_or(Path::new("/")))?;
        let is_staged = staged_in.is_some();
        let placement = Placement::Managed { is_staged };
        let mut claude = Claude::placed(env, top.join(&MANAGED_DIRECTORY[1..]), placement)?;
        if is_staged {
            claude.installation.address += &format!(" --destdir {}", text::shell_path(&top));
        }
        Ok(claude)
    }

    pub fn exported(env: &Environment, directory: &Path, export: Export) -> Result<Claude> {
        Claude::placed(env, env.absolute(directory)?, Placement::Exported(export))
    }

    /// The receipt says what a directory was exported as.
    pub fn exported_earlier(env: &Environment, directory: &Path) -> Result<Claude> {
        let root = env.absolute(directory)?;
        let receipt = Receipt::load(&Store::new(SPEC.id, &root))?;
        match receipt.sites.keys().next().map(ScopeSite::from) {
            Some(ScopeSite::Exported(export)) => Claude::exported(env, &root, export),
            _ => Err(Error::usage(notice!("not-an-export", path = root))),
        }
    }

    pub fn for_hook(env: &Environment, root: PathBuf, is_shared: bool) -> Claude {
        let project = Path::new(env.var("CLAUDE_PROJECT_DIR").unwrap_or_default());
        if !is_shared {
            return Claude::new(env, root.clone(), Placement::Personal, root, project);
        }
        let placement = if root.ends_with(&MANAGED_DIRECTORY[1..]) {
            Placement::Managed { is_staged: false }
        } else if root.join(MANIFEST).exists() {
            Placement::Exported(Export::Plugin)
        } else {
            Placement::Exported(Export::Settings)
        };
        let directory = config_directory(env).unwrap_or_else(|_| root.clone());
        Claude::new(env, root, placement, directory, project)
    }

    /// The binary as a settings file names it.
    pub fn registered_binary(&self) -> String {
        match self.placement {
            Placement::Personal | Placement::Exported(Export::Settings) => {
                self.installation.store.binary().display().to_string()
            }
            Placement::Managed { .. } => format!("{MANAGED_DIRECTORY}/iris/bin/iris-setup"),
            Placement::Exported(Export::Plugin) => {
                "${CLAUDE_PLUGIN_ROOT}/iris/bin/iris-setup".into()
            }
        }
    }

    /// The same, as a word for the shell.
    pub fn registered_word(&self) -> String {
        let binary = self.registered_binary();
        if self.placement == Placement::Exported(Export::Plugin) {
            format!("\"{binary}\"")
        } else {
            text::shell_word(&binary).into()
        }
    }

    /// Whether a site's entries leave the home to the shell. A relative `CLAUDE_CONFIG_DIR` would
    /// move with the agent's directory, so it is written out unless colleagues share the file.
    fn is_portable(&self, site: &Site) -> bool {
        let named = self.installation.env.var("CLAUDE_CONFIG_DIR");
        self.placement == Placement::Personal
            && (named.is_none_or(|named| named.starts_with('/'))
                || ScopeSite::from(site).scope() == Scope::Project)
    }

    /// A site's name is text, so a project's has to be too.
    pub fn site_of(&self, scope: Scope) -> Result<ScopeSite> {
        let project = || match self.project.to_str() {
            Some(_) => Ok(self.project.clone()),
            None => Err(notice!("path-unusable", path = self.project)),
        };
        Ok(match scope {
            Scope::User => ScopeSite::User,
            Scope::Project => ScopeSite::Project(project()?),
            Scope::Local => ScopeSite::Local(project()?),
            Scope::Managed => ScopeSite::Managed,
        })
    }

    /// The sites that this installation can serve from the current directory.
    pub fn own_sites(&self) -> Vec<ScopeSite> {
        let scopes: &[Scope] = match self.placement {
            Placement::Exported(export) => return vec![ScopeSite::Exported(export)],
            Placement::Managed { .. } => &[Scope::Managed],
            // In the home, the project's settings file is the user's.
            Placement::Personal if self.project.join(".claude") == self.installation.root => {
                &[Scope::User, Scope::Local]
            }
            Placement::Personal => &[Scope::User, Scope::Project, Scope::Local],
        };
        Vec::from_iter(scopes.iter().flat_map(|scope| self.site_of(*scope)))
    }

    pub fn settings_path(&self, site: &Site) -> PathBuf {
        let root = &self.installation.root;
        match site.into() {
            ScopeSite::User | ScopeSite::Exported(Export::Settings) => root.join("settings.json"),
            ScopeSite::Project(directory) => directory.join(".claude/settings.json"),
            ScopeSite::Local(directory) => directory.join(".claude/settings.local.json"),
            ScopeSite::Managed => root.join("managed-settings.d/50-iris-setup.json"),
            ScopeSite::Exported(Export::Plugin) => root.join("hooks/hooks.json"),
        }
    }

    pub fn managed_directory(&self) -> &Path {
        match self.placement {
            Placement::Managed { .. } => &self.installation.root,
            _ => Path::new(MANAGED_DIRECTORY),
        }
    }

    /// Every settings file that a session in `project` reads, weakest first.
    pub fn settings_files(&self, project: &Path) -> Result<Vec<PathBuf>> {
        let managed = self.managed_directory();
        let mut paths = vec![
            self.config_directory.join("settings.json"),
            project.join(".claude/settings.json"),
            project.join(".claude/settings.local.json"),
            managed.join("managed-settings.json"),
        ];
        // Local settings are read at the repository's root too.
        if let Some(root) = repository_of(project) {
            paths.insert(2, root.join(".claude/settings.local.json"));
        }
        let drop_ins = managed.join("managed-settings.d");
        paths.extend(fs::list_ending(&drop_ins, ".json")?);
        paths.dedup();
        paths.retain(|path| !fs::is_missing(path));
        Ok(paths)
    }

    pub fn owner_of(&self, settings: &Path) -> Owner {
        if settings.starts_with(self.managed_directory()) {
            Owner::Administrator
        } else if settings == self.config_directory.join("settings.json") {
            Owner::User
        } else {
            Owner::Project
        }
    }

    /// A group for each event.
    pub fn groups(&self, site: &Site, policy: &Policy) -> Vec<WantedEntry> {
        let group = |&hook| (hook, self.group(site, hook, policy));
        SPEC.hooks.iter().map(group).collect()
    }

    /// One line for a shell, because other programs load these settings too and ignore `args`. The
    /// shell becomes our program.
    fn group(&self, site: &Site, hook: &HookSpec, policy: &Policy) -> Value {
        let arguments = self.installation.hook_arguments(hook.name).join(" ");
        let command = if self.is_portable(site) {
            command::guarded(&format!("exec \"{OWN_BINARY}\" {arguments}"), hook)
        } else {
            format!("exec {} {arguments}", self.registered_word())
        };
        let waits = *hook == CHILD_STOP && policy.audit.wait;
        groups::group(hook, &command, if waits { 300 } else { 30 })
    }
}
