//! Finding Hermes's root and its profiles, as Hermes does, and reading a profile's files.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Hermes;
use crate::edit::{Document, Format, dotenv};
use crate::error::{Error, Result};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::{env, fs};
use crate::text;

pub const DEFAULT: &str = "default";

#[derive(Clone)]
pub struct Profile {
    pub name: String,
    pub directory: PathBuf,
}

/// The name of the profile that a directory is, if it is one below `profiles/`.
fn named_profile(directory: &Path) -> Option<String> {
    (fs::name_of(directory.parent()?) == "profiles").then(|| fs::name_of(directory).to_owned())
}

fn is_valid_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    (1..=64).contains(&name.len()) && !name.starts_with(['_', '-']) && name.bytes().all(allowed)
}

impl Hermes {
    pub fn at(root: PathBuf) -> Hermes {
        let store =
            Store { installed: root.join("iris"), data: root.join("iris"), pending: root.join("run/iris-pending") };
        Hermes { root, store, pointed_at: env::var("HERMES_HOME").and_then(|home| named_profile(Path::new(&home))) }
    }

    pub fn locate(given: Option<&Path>) -> Result<Hermes> {
        let usual = || env::absolute(&env::home()?.join(".hermes"));
        let Some(home) = given.map(Path::to_owned).or(env::var("HERMES_HOME").map(PathBuf::from)) else {
            return Ok(Hermes::at(usual()?));
        };
        let home = env::absolute(&home)?;
        let pointed_at = named_profile(&home);
        let root = match usual().ok().filter(|usual| home.starts_with(usual)) {
            Some(usual) => usual,
            None => home.ancestors().nth(if pointed_at.is_some() { 2 } else { 0 }).unwrap_or(&home).to_owned(),
        };
        Ok(Hermes { pointed_at, ..Hermes::at(root) })
    }

    pub(super) fn profile(&self, name: &str) -> Profile {
        let directory = if name == DEFAULT { self.root.clone() } else { self.root.join("profiles").join(name) };
        Profile { name: name.to_owned(), directory }
    }

    pub fn profile_names(&self) -> Vec<String> {
        let named = fs::list_or_nothing(&self.root.join("profiles")).into_iter().filter(|path| path.is_dir());
        let named =
            named.map(|path| fs::name_of(&path).to_owned()).filter(|name| is_valid_name(name) && name != DEFAULT);
        [DEFAULT.to_owned()].into_iter().chain(named).collect()
    }

    pub fn active_profile(&self) -> String {
        let chosen = || {
            Some(text::without_bom(&std::fs::read_to_string(self.root.join("active_profile")).ok()?).trim().to_owned())
        };
        self.pointed_at.clone().or_else(chosen).filter(|name| !name.is_empty()).unwrap_or_else(|| DEFAULT.to_owned())
    }

    /// The profile that the running hook belongs to.
    pub(super) fn calling_profile(&self) -> &str {
        self.pointed_at.as_deref().unwrap_or(DEFAULT)
    }

    /// Refuses a name that Hermes would refuse or, unless `may_create`, does not know.
    pub fn require_profile(&self, name: &str, may_create: bool) -> Result<()> {
        let usable = is_valid_name(name) && !text::listed("hermes test tmp root sudo", name);
        if usable && (may_create || name == DEFAULT || self.profile(name).directory.is_dir()) {
            return Ok(());
        }
        let known = self.profile_names();
        Err(Error::usage(match text::closest(&name.to_lowercase(), known.iter().map(String::as_str)) {
            Some(suggestion) if !may_create => notice!("profile-misspelt", name = name, suggestion = suggestion),
            _ if !usable => notice!("profile-name", name = name),
            _ => notice!("profile-unknown", name = name, known = text::clip(&known.join(", "), 200)),
        }))
    }

    pub fn has_model(&self, name: &str) -> bool {
        self.profile(name).config().is_ok_and(|config| names_model(config.get(&["model"])))
    }

    /// A profile's terminal backend, if that is not `local`.
    pub fn foreign_backend(&self, name: &str) -> Option<String> {
        self.profile(name).backend().map(|(backend, _)| backend).filter(|backend| backend != "local")
    }
}

pub fn names_model(model: &Value) -> bool {
    [model, &model["default"], &model["model"], &model["provider"]]
        .iter()
        .any(|name| name.as_str().is_some_and(|name| !text::listed("auto", name) && !name.is_empty()))
}

/// YAML 1.1 and Hermes's environment switches agree on these.
pub fn is_on(value: &Value) -> bool {
    *value == true
        || *value == 1
        || value.as_str().is_some_and(|word| text::listed("1 true yes on", &word.trim().to_ascii_lowercase()))
}

pub fn read_config(path: &Path) -> Result<Document> {
    let document = Document::parse(Format::Yaml, &fs::read_text(path)?.unwrap_or_default());
    document
        .and_then(|document| document.require_unique("hooks").map(|()| document))
        .map_err(|refusal| refusal.about(path))
}

/// The config that an administrator lays over every user's.
pub fn overlay_path() -> PathBuf {
    PathBuf::from(env::var("HERMES_MANAGED_DIR").unwrap_or_else(|| "/etc/hermes".into())).join("config.yaml")
}

impl Profile {
    pub fn config_path(&self) -> PathBuf {
        self.directory.join("config.yaml")
    }

    pub fn dotenv_path(&self) -> PathBuf {
        self.directory.join(".env")
    }

    pub fn plugin_directory(&self) -> PathBuf {
        self.directory.join("plugins").join(super::wanted::PLUGIN)
    }

    pub fn config(&self) -> Result<Document> {
        read_config(&self.config_path())
    }

    pub fn dotenv(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.dotenv_path()).unwrap_or_default()).into_owned()
    }

    /// The terminal backend that is set, and where. `.env` beats the config.
    pub fn backend(&self) -> Option<(String, String)> {
        let at = |path: PathBuf, line: usize| format!("{}:{line}", path.display());
        let from_dotenv = dotenv::get(&self.dotenv(), "TERMINAL_ENV")
            .filter(|(_, value)| !value.is_empty())
            .map(|(line, value)| (value.to_owned(), at(self.dotenv_path(), line)));
        from_dotenv.or_else(|| {
            let config = self.config().ok()?;
            let key = ["backend", "env_type"].into_iter().find(|key| config.get(&["terminal", key]).is_string())?;
            Some((
                config.get(&["terminal", key]).as_str()?.to_owned(),
                at(self.config_path(), config.line(&["terminal", key])),
            ))
        })
    }

    /// What says that a package manager owns the config, if anything does.
    pub fn managed_by(&self) -> Option<String> {
        let marker = self.directory.join(".managed");
        let variable = env::var("HERMES_MANAGED")
            .filter(|value| !text::listed("0 false no", value))
            .map(|_| "HERMES_MANAGED".to_owned());
        marker.exists().then(|| marker.display().to_string()).or(variable)
    }
}
