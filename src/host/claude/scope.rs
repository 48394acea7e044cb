//! Where Claude Code's settings are, and where our files go for each scope.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Claude;
use crate::edit::{Document, Format};
use crate::error::{AtPath, Result};
use crate::policy::Scope;
use crate::receipt::Receipt;
use crate::store::Store;
use crate::sys::{env, fs, process};

const MANAGED_DIRECTORY: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };
/// Tells a hook that its installation is not the user's own, so what it writes goes to the user's directory.
const SHARED_FLAG: &str = "--shared";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Plugin,
    Settings,
}

impl Export {
    pub fn name(self) -> &'static str {
        match self {
            Export::Plugin => "plugin",
            Export::Settings => "settings",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// In the user's directory, for the user, project and local scopes.
    Personal,
    Managed {
        staged_in: Option<PathBuf>,
    },
    Exported(Export),
}

fn config_directory() -> Result<PathBuf> {
    env::absolute(
        &env::var("CLAUDE_CONFIG_DIR")
            .map_or_else(|| env::home().map(|home| home.join(".claude")), |directory| Ok(directory.into()))?,
    )
}

fn managed_directory(staged_in: Option<&Path>) -> PathBuf {
    staged_in.unwrap_or(Path::new("/")).join(&MANAGED_DIRECTORY[1..])
}

pub fn read_settings(path: &Path) -> Result<Document> {
    let document = Document::parse(Format::Json, &fs::read_text(path)?.unwrap_or_default());
    document
        .and_then(|document| super::validate::check(&document).map(|()| document))
        .map_err(|refusal| refusal.about(path))
}

impl Claude {
    fn new(root: PathBuf, placement: Placement, config_directory: PathBuf, project: PathBuf) -> Claude {
        let data = if placement == Placement::Personal { &root } else { &config_directory }.join("iris");
        let store = Store { installed: root.join("iris"), pending: data.join("pending"), data };
        Claude { root, store, placement, config_directory, project }
    }

    fn placed(root: impl FnOnce(&Path) -> PathBuf, placement: Placement) -> Result<Claude> {
        let (directory, project) = (config_directory()?, std::env::current_dir().at(Path::new("."))?);
        Ok(Claude::new(root(&directory), placement, directory, project))
    }

    pub fn personal() -> Result<Claude> {
        Claude::placed(Path::to_owned, Placement::Personal)
    }

    pub fn managed(staged_in: Option<&Path>) -> Result<Claude> {
        let staged_in = staged_in.map(env::absolute).transpose()?;
        let root = managed_directory(staged_in.as_deref());
        Claude::placed(|_| root, Placement::Managed { staged_in })
    }

    pub fn exported(directory: &Path, export: Export) -> Result<Claude> {
        let directory = env::absolute(directory)?;
        Claude::placed(|_| directory, Placement::Exported(export))
    }

    pub fn for_hook(root: PathBuf, arguments: &[String]) -> Claude {
        let placement = match arguments.iter().any(|argument| argument == SHARED_FLAG) {
            true if root.ends_with(&MANAGED_DIRECTORY[1..]) => Placement::Managed { staged_in: None },
            true if root.join(".claude-plugin").exists() => Placement::Exported(Export::Plugin),
            true => Placement::Exported(Export::Settings),
            false => Placement::Personal,
        };
        let directory = if placement == Placement::Personal {
            root.clone()
        } else {
            config_directory().unwrap_or_else(|_| root.clone())
        };
        Claude::new(root, placement, directory, env::var("CLAUDE_PROJECT_DIR").unwrap_or_default().into())
    }

    pub(super) fn hook_arguments(&self, hook: &str) -> Vec<String> {
        let shared = (self.placement != Placement::Personal).then_some(SHARED_FLAG);
        ["hook", "claude", hook].into_iter().chain(shared).map(str::to_owned).collect()
    }

    /// The binary as a settings file names it.
    pub(super) fn registered_binary(&self) -> String {
        match self.placement {
            Placement::Managed { .. } => format!("{MANAGED_DIRECTORY}/iris/bin/iris-setup"),
            Placement::Exported(Export::Plugin) => "${CLAUDE_PLUGIN_ROOT}/iris/bin/iris-setup".to_owned(),
            _ => self.store.binary().display().to_string(),
        }
    }

    /// The name of a scope's site, which for a project says which one.
    pub fn site(&self, scope: Scope) -> String {
        match scope {
            Scope::Project | Scope::Local => format!("{} {}", scope.name(), self.project.display()),
            _ => scope.name().to_owned(),
        }
    }

    /// The sites that this installation can serve from the current directory.
    pub fn own_sites(&self) -> Vec<String> {
        match self.placement {
            // In the home, the project's settings file is the user's.
            Placement::Personal if self.project.join(".claude") == self.root => {
                vec![self.site(Scope::User), self.site(Scope::Local)]
            }
            Placement::Personal => [Scope::User, Scope::Project, Scope::Local].map(|scope| self.site(scope)).into(),
            Placement::Managed { .. } => vec![self.site(Scope::Managed)],
            Placement::Exported(export) => vec![export.name().to_owned()],
        }
    }

    /// The memory file that a scope's conversations read.
    pub fn memory_file(&self, scope: Scope) -> PathBuf {
        match scope {
            Scope::User | Scope::Managed => self.root.join("CLAUDE.md"),
            Scope::Project => self.project.join("CLAUDE.md"),
            Scope::Local => self.project.join("CLAUDE.local.md"),
        }
    }

    pub(super) fn settings_path(&self, site: &str) -> PathBuf {
        match site.split_once(' ').unwrap_or((site, "")) {
            ("project", directory) => Path::new(directory).join(".claude/settings.json"),
            ("local", directory) => Path::new(directory).join(".claude/settings.local.json"),
            ("managed", _) => self.root.join("managed-settings.d/50-iris-setup.json"),
            ("plugin", _) => self.root.join("hooks/hooks.json"),
            _ => self.root.join("settings.json"),
        }
    }

    pub(super) fn settings(&self, site: &str) -> Result<Document> {
        read_settings(&self.settings_path(site))
    }

    /// Every settings file that a session in `project` reads, weakest first, and whether each is managed.
    pub(super) fn settings_in_force(&self, project: &Path) -> Vec<(PathBuf, bool)> {
        let managed =
            if let Placement::Managed { .. } = self.placement { self.root.clone() } else { managed_directory(None) };
        let drop_ins = fs::list_or_nothing(&managed.join("managed-settings.d"))
            .into_iter()
            .filter(|path| fs::name_of(path).ends_with(".json"));
        let mut personal = vec![
            self.config_directory.join("settings.json"),
            project.join(".claude/settings.json"),
            project.join(".claude/settings.local.json"),
        ];
        personal.dedup();
        let managed = [managed.join("managed-settings.json")].into_iter().chain(drop_ins).map(|path| (path, true));
        personal.into_iter().map(|path| (path, false)).chain(managed).filter(|(path, _)| path.is_file()).collect()
    }

    pub fn program(&self, receipt: &Receipt) -> Option<PathBuf> {
        env::which("claude").or(receipt.host_program.clone().filter(|program| fs::is_executable(program)))
    }

    /// The installed version. A staged image may get another, and a running host is asking for itself.
    pub(super) fn version(&self, receipt: &Receipt) -> Option<String> {
        let asks = !matches!(self.placement, Placement::Managed { staged_in: Some(_) })
            && env::var("CLAUDE_PROJECT_DIR").is_none();
        let program = self.program(receipt).filter(|program| asks && !crate::sys::user::root_must_not_run(program))?;
        let finished =
            process::run(process::clean_command(program).arg("--version"), b"", Duration::from_secs(20)).ok()?;
        finished
            .stdout
            .split_whitespace()
            .next()
            .filter(|version| crate::text::version_numbers(version).len() == 3)
            .map(str::to_owned)
    }
}
