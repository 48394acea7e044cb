//! Finding Hermes's root and its profiles, as Hermes does, and reading a profile's files.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::spec::SPEC;
use crate::edit::{Document, dotenv};
use crate::error::{Error, Result};
use crate::host::config::registered::Registered;
use crate::host::installation::Installation;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::receipt::Role;
use crate::site::Site;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::text;

pub const DEFAULT: &str = "default";
pub const PLUGIN: &str = "iris-guard";
/// The keys under `terminal` that choose a backend, the strongest first.
pub const BACKEND_KEYS: [&str; 2] = ["backend", "env_type"];
const RESERVED_NAMES: [&str; 5] = ["hermes", "test", "tmp", "root", "sudo"];

pub struct Hermes {
    pub installation: Installation,
    /// The profile that `HERMES_HOME` or `--hermes-home` points into.
    pointed_at: Option<String>,
}

#[derive(Clone)]
pub struct Profile {
    pub name: String,
    pub directory: PathBuf,
}

/// A terminal backend other than `local`, and the file and line that set it.
pub struct ForeignBackend {
    pub name: String,
    pub place: String,
}

/// The name of the profile that a directory is, if it is one below `profiles/`.
fn named_profile(directory: &Path) -> Option<String> {
    (fs::name_of(directory.parent()?) == "profiles").then(|| fs::name_of(directory).to_owned())
}

fn is_valid_name(name: &str) -> bool {
    let allowed =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    (1..=64).contains(&name.len()) && !name.starts_with(['_', '-']) && name.bytes().all(allowed)
}

/// The root, and the directory that led to it.
fn resolve(env: &Environment, given: Option<&Path>) -> Result<(PathBuf, PathBuf)> {
    let usual = Path::new("~/.hermes");
    let named = given.or(env.var("HERMES_HOME").map(Path::new));
    let home = env.absolute(named.unwrap_or(usual))?;
    let root = match env.absolute(usual) {
        Ok(usual) if home.starts_with(&usual) => usual,
        _ if named_profile(&home).is_some() => home.ancestors().nth(2).unwrap_or(&home).to_owned(),
        _ => home.clone(),
    };
    Ok((root, home))
}

impl Hermes {
    pub fn at(env: &Environment, root: PathBuf) -> Hermes {
        let mut installation = Installation::new(&SPEC, env, root);
        installation.store.pending = installation.root.join("run/iris-pending");
        let is_usual = resolve(env, None).is_ok_and(|(usual, _)| usual == installation.root);
        installation.address = if is_usual {
            String::new()
        } else {
            format!(" --hermes-home {}", text::shell_path(&installation.root))
        };
        let home = env.var("HERMES_HOME").map(Path::new);
        Hermes {
            installation,
            pointed_at: home.and_then(named_profile),
        }
    }

    pub fn locate(env: &Environment, given: Option<&Path>) -> Result<Hermes> {
        let (root, home) = resolve(env, given)?;
        Ok(Hermes {
            pointed_at: named_profile(&home),
            ..Hermes::at(env, root)
        })
    }

    pub fn root(&self) -> &Path {
        &self.installation.root
    }

    pub fn profile(&self, name: &str) -> Profile {
        let directory = if name == DEFAULT {
            self.root().to_owned()
        } else {
            self.root().join("profiles").join(name)
        };
        Profile {
            name: name.to_owned(),
            directory,
        }
    }

    pub fn profile_names(&self) -> Result<Vec<String>> {
        let mut names = vec![DEFAULT.to_owned()];
        for path in fs::list(&self.root().join("profiles"))? {
            let name = fs::name_of(&path);
            if path.is_dir() && is_valid_name(name) && name != DEFAULT {
                names.push(name.to_owned());
            }
        }
        Ok(names)
    }

    pub fn profiles(&self) -> Result<Vec<Profile>> {
        let names = self.profile_names()?;
        Ok(names.iter().map(|name| self.profile(name)).collect())
    }

    pub fn active_profile(&self) -> Result<String> {
        if let Some(name) = &self.pointed_at {
            return Ok(name.clone());
        }
        let chosen = fs::read_lossily(&self.root().join("active_profile"))?;
        let name = text::without_bom(&chosen).trim();
        Ok(if name.is_empty() { DEFAULT } else { name }.to_owned())
    }

    /// Whether `HERMES_HOME` or `--hermes-home` is a named profile's directory.
    pub fn points_at_a_profile(&self) -> bool {
        self.pointed_at.as_ref().is_some_and(|name| name != DEFAULT)
    }

    /// Most people who use named profiles never set the default one up.
    pub fn is_in_use(&self, name: &str) -> bool {
        let is_there = |file: &&str| self.profile(name).directory.join(file).exists();
        name != DEFAULT || ["config.yaml", ".env", "auth.json"].iter().any(is_there)
    }

    /// The profile that the running hook belongs to.
    pub fn calling_profile(&self) -> Profile {
        self.profile(self.pointed_at.as_deref().unwrap_or(DEFAULT))
    }

    /// Refuses a name that Hermes would refuse or, unless `may_create`, does not know.
    pub fn require_profile(&self, name: &str, may_create: bool) -> Result<()> {
        let usable = is_valid_name(name) && !RESERVED_NAMES.contains(&name);
        if usable && (may_create || name == DEFAULT || self.profile(name).directory.is_dir()) {
            return Ok(());
        }
        let known = self.profile_names()?;
        let closest = text::closest(&name.to_lowercase(), known.iter().map(String::as_str));
        let known = text::clip(&known.join(", "), 200);
        Err(Error::usage(match closest {
            Some(suggestion) if !may_create => notice!("profile-misspelt", name, suggestion),
            _ if !usable => notice!("profile-name", name),
            _ => notice!("profile-unknown", name, known),
        }))
    }

    pub fn registered(&self, profile: &Profile) -> Result<Registered> {
        Registered::read(&self.installation, &profile.site(), profile.config_path())
    }

    /// A config that does not load has none.
    pub fn has_our_entries(&self, profile: &Profile) -> bool {
        self.registered(profile).is_ok_and(|found| found.has_ours())
    }

    /// What says that a package manager owns a profile's config, if anything does.
    pub fn manager_of(&self, profile: &Profile) -> Option<String> {
        let marker = profile.directory.join(".managed");
        if marker.exists() {
            return Some(marker.display().to_string());
        }
        let value = self.installation.env.var("HERMES_MANAGED")?;
        (!matches!(value, "0" | "false" | "no")).then(|| "HERMES_MANAGED".to_owned())
    }

    /// Hermes for a profile. Without `-p` it would obey `active_profile`.
    pub fn command_for(&self, program: &Path, profile: &Profile) -> Command {
        let mut command = self.installation.auditor_command(program);
        command
            .env("HERMES_HOME", self.root())
            .args(["-p", &profile.name])
            .current_dir(self.root());
        command
    }
}

pub fn names_model(model: &Value) -> bool {
    let is_name = |name: &Value| !matches!(name.as_str(), None | Some("" | "auto"));
    let keys = ["default", "model", "provider"];
    is_name(model) || keys.iter().any(|key| is_name(&model[key]))
}

impl Profile {
    pub fn site(&self) -> Site {
        Site(self.name.clone())
    }

    pub fn role(&self, policy: &Policy) -> Role {
        if self.name == policy.setup.auditor {
            Role::Auditor
        } else {
            Role::Protected
        }
    }

    pub fn is_gone(&self) -> bool {
        fs::is_missing(&self.directory)
    }

    pub fn config_path(&self) -> PathBuf {
        self.directory.join("config.yaml")
    }

    pub fn dotenv_path(&self) -> PathBuf {
        self.directory.join(".env")
    }

    pub fn plugin_directory(&self) -> PathBuf {
        self.directory.join("plugins").join(PLUGIN)
    }

    pub fn config(&self) -> Result<Document> {
        SPEC.registrar.read(&self.config_path())
    }

    pub fn dotenv(&self) -> Result<String> {
        dotenv::read(&self.dotenv_path())
    }

    /// With a config that does not load, Hermes has none.
    pub fn has_model(&self) -> bool {
        self.config()
            .is_ok_and(|config| names_model(config.get(&["model"])))
    }

    /// `.env` beats the config.
    pub fn foreign_backend(&self) -> Result<Option<ForeignBackend>> {
        let unless_local = |name: &str, path: PathBuf, line: usize| {
            (name != "local").then(|| ForeignBackend {
                name: name.into(),
                place: format!("{}:{line}", path.display()),
            })
        };
        if let Some((line, name)) = dotenv::get(&self.dotenv()?, "TERMINAL_ENV")
            && !name.is_empty()
        {
            return Ok(unless_local(name, self.dotenv_path(), line));
        }
        let config = self.config()?;
        for key in BACKEND_KEYS {
            if let Some(name) = config.get(&["terminal", key]).as_str() {
                let line = config.line(&["terminal", key]);
                return Ok(unless_local(name, self.config_path(), line));
            }
        }
        Ok(None)
    }
}
