//! What the built-in audit needs to know of a setup, and the ways of looking that hosts share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use crate::error::{AtPath, Result};
use crate::host::config::layers::is_repository;
use crate::host::config::registrar::{Registration, commented_settings};
use crate::host::installation::Installation;
use crate::i18n::{Notice, notice};
use crate::sensitive::Detector;
use crate::severity::Severity;
use crate::sys::env::Environment;
use crate::sys::{fs, process};
use crate::text;

const FILES_A_COMPONENT: usize = 200;
const GENERATED: [&str; 3] = ["__pycache__", ".git", "node_modules"];

#[derive(Clone, Debug)]
pub struct Concern {
    pub id: &'static str,
    pub severity: Severity,
    /// Tells it from others of its kind, in any language.
    pub key: String,
    pub notice: Notice,
}

/// A kind of concern about a setup: its id, and how grave it is.
pub struct Condition(&'static str, Severity);

pub const ALL_INTERFACES: Condition = Condition("all-interfaces", Severity::High);
const TRACKED: Condition = Condition("tracked", Severity::High);
const UNIGNORED: Condition = Condition("tracked", Severity::Medium);
const READABLE: Condition = Condition("readable", Severity::Medium);
const KEY_IN_CONFIG: Condition = Condition("key-in-config", Severity::Medium);
const APPROVALS_OFF: Condition = Condition("approvals-off", Severity::Medium);
const UNCHECKED: Condition = Condition("unchecked", Severity::Low);

#[derive(Default)]
pub struct Inventory {
    pub conditions: Vec<Concern>,
    /// Skills, plugins, MCP servers and hooks, each with a checksum.
    pub components: BTreeMap<String, String>,
    /// What each of them would run, where it names anything.
    pub commands: BTreeMap<String, Vec<String>>,
    /// Components that the host ships, each with its own checksum of the release. They are not news
    /// when they appear, or change with that.
    pub bundled: BTreeMap<String, String>,
    /// The kinds and names of our own components, which the doctor watches.
    pub ours: &'static [(&'static str, &'static str)],
}

impl Inventory {
    /// Starts with the project's `.env`, and the files of credentials that the host's layout names.
    pub fn of_secrets(installation: &Installation, project: &Path) -> Inventory {
        let Installation {
            spec, env, root, ..
        } = installation;
        let mut paths = vec![project.join(".env")];
        let stores = spec.layout.credential_stores;
        paths.extend(stores.iter().map(|name| root.join(name)));
        for (directory, names) in spec.layout.other_stores {
            let directory = env.home().unwrap_or(root).join(directory);
            paths.extend(names.iter().map(|name| directory.join(name)));
        }
        let mut inventory = Inventory::default();
        for path in paths.iter().filter(|path| path.is_file()) {
            inventory.check_secret_file(path, env);
        }
        inventory
    }

    pub fn flag(&mut self, condition: Condition, path: &Path, detail: &str, notice: Notice) {
        let Condition(id, severity) = condition;
        self.conditions.push(Concern {
            id,
            severity,
            key: format!("{id} {} {detail}", path.display()),
            notice,
        });
    }

    /// What could not be looked at is a concern too, so that an audit is never clean by being
    /// blind.
    pub fn attempt<T>(&mut self, path: &Path, result: Result<T>) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let notice = notice!("concern-unchecked", cause = error);
        if self.conditions.iter().all(|it| it.notice != notice) {
            self.flag(UNCHECKED, path, "", notice);
        }
        None
    }

    /// The same, with an empty value in the place of what could not be read.
    pub fn or_empty<T: Default>(&mut self, path: &Path, result: Result<T>) -> T {
        self.attempt(path, result).unwrap_or_default()
    }

    pub fn text_of(&mut self, path: &Path) -> String {
        self.or_empty(path, fs::read_lossily(path))
    }

    /// A file of secrets must be private, and out of git.
    pub fn check_secret_file(&mut self, path: &Path, env: &Environment) {
        let Some(mode) = fs::mode(path) else { return };

        if mode & 0o044 != 0 {
            let notice = notice!("concern-readable", path, quoted = text::shell_path(path));
            self.flag(READABLE, path, "", notice);
        }
        let real = fs::real_path(path);
        let Some(repository) = real.ancestors().find(|directory| is_repository(directory)) else {
            return;
        };
        let Some(git) = env.which("git") else { return };
        // Both queries exit 0 for yes and 1 for no.
        let ask = |arguments: &[&str]| -> Result<bool> {
            let mut command = env.clean_command(&git);
            // The repository's own config could otherwise name a program to run.
            command
                .args(["-c", "core.fsmonitor=false", "-C"])
                .arg(repository);
            command.args(arguments).arg(&real);
            let finished = process::run(&mut command, b"", Duration::from_secs(5)).at(&git)?;
            match finished.status.and_then(|status| status.code()) {
                Some(code @ (0 | 1)) => Ok(code == 0),
                _ => Err(notice!("git-failed", path, words = finished.last_words()).into()),
            }
        };
        let Some(is_tracked) = self.attempt(path, ask(&["ls-files", "--error-unmatch"])) else {
            return;
        };
        if is_tracked {
            self.flag(TRACKED, path, "", notice!("concern-tracked", path));
        } else if self.attempt(path, ask(&["check-ignore", "-q"])) == Some(false) {
            let notice = notice!("concern-unignored", path, repository);
            self.flag(UNIGNORED, path, "unignored", notice);
        }
    }

    pub fn check_for_keys(&mut self, path: &Path) {
        let source = self.text_of(path);
        for hit in Detector::default().find(&source) {
            let line = text::line_at(&source, hit.span.start);
            let notice = notice!("concern-key-in-config", path, kind = hit.kind.label(), line);
            let checksum = text::sha256(&source[hit.span]);
            self.flag(KEY_IN_CONFIG, path, &checksum[..8], notice);
        }
    }

    pub fn approvals_off(&mut self, path: &Path, setting: &str) {
        let notice = notice!("concern-approvals-off", setting, path);
        self.flag(APPROVALS_OFF, path, setting, notice);
    }

    pub fn add(&mut self, kind: &str, name: &str, checksum: String, commands: Vec<String>) {
        let name = format!("{kind} {name}");
        self.commands
            .extend((!commands.is_empty()).then(|| (name.clone(), commands)));
        self.components.insert(name, checksum);
    }

    /// A skill with no script is only text for the model.
    pub fn runs_code(&self, name: &str) -> bool {
        !name.starts_with("skill ") || self.commands.contains_key(name)
    }

    /// Each field of a mapping is a component.
    pub fn add_fields(&mut self, kind: &str, mapping: &Value) {
        for (name, value) in mapping.as_object().into_iter().flatten() {
            self.add(kind, name, text::json_checksum(value), commands_in(value));
        }
    }

    /// Each item of a list is a component.
    pub fn add_items(&mut self, kind: &str, list: &Value) {
        for item in list.as_array().into_iter().flatten() {
            let name = Detector::default().excerpt(item.as_str().unwrap_or(&item.to_string()), 80);
            self.add(kind, &name, text::json_checksum(item), Vec::new());
        }
    }

    /// Each hook that is not ours is a component.
    pub fn add_hooks(&mut self, entries: &[Registration]) {
        for entry in entries.iter().filter(|entry| !entry.is_ours()) {
            let command = Detector::default().excerpt(&entry.command, 80);
            let checksum = text::sha256(entry.value.to_string());
            let name = format!("{} {command}", entry.event);
            self.add("hook", &name, checksum, commands_in(&entry.value));
        }
    }

    /// Each file in `directory` is a component, unless it is ours.
    pub fn add_files(&mut self, kind: &str, directory: &Path) {
        for path in self.or_empty(directory, fs::list(directory)) {
            let name = fs::name_of(&path);
            if path.is_file() && !name.starts_with("iris-setup.") {
                let text = self.text_of(&path);
                let settings = serde_json::from_str(text::without_bom(&text)).unwrap_or_default();
                self.add(kind, name, text::sha256(text), commands_in(&settings));
            }
        }
    }

    /// A file in JSON with comments, which should hold no key.
    pub fn settings_in(&mut self, path: &Path) -> Value {
        self.check_for_keys(path);
        self.or_empty(path, commented_settings(path))
    }

    /// Each directory below `directory` that holds `manifest` is a component.
    pub fn add_directories(&mut self, kind: &str, directory: &Path, manifest: &str) {
        for found in self.or_empty(directory, directories_with(directory, manifest)) {
            if !self.ours.contains(&(kind, fs::name_of(&found)))
                && let Some((checksum, scripts)) = self.attempt(&found, contents_of(&found))
            {
                self.add(kind, fs::name_of(&found), checksum, scripts);
            }
        }
    }
}

/// The command lines in the settings of a hook or a server, in any host's form.
fn commands_in(settings: &Value) -> Vec<String> {
    let quoted = |list: &Value| {
        let words = list
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        Vec::from_iter(words.map(|word| text::shell_word(word).into_owned()))
    };
    let words = match settings.get("command").or(settings.get("bash")) {
        Some(Value::String(start)) => [vec![start.clone()], quoted(&settings["args"])].concat(),
        Some(list @ Value::Array(_)) => quoted(list),
        _ => {
            let fields = settings.as_object().into_iter().flat_map(|it| it.values());
            let inside = fields.chain(settings.as_array().into_iter().flatten());
            return inside.flat_map(commands_in).collect();
        }
    };
    vec![words.join(" ")]
}

fn walk(directory: &Path, depth: usize) -> walkdir::IntoIter {
    WalkDir::new(directory)
        .min_depth(1)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
}

/// `None` for a link that leads nowhere or in a circle.
fn reached(step: Result<DirEntry, walkdir::Error>) -> Result<Option<DirEntry>> {
    let error = match step {
        Ok(entry) => return Ok(Some(entry)),
        Err(error) => error,
    };
    let path = error.path().map(Path::to_owned).unwrap_or_default();
    match error.into_io_error() {
        Some(cause) => fs::unless_missing(Err(cause)).at(&path),
        None => Ok(None),
    }
}

/// A checksum, and a command for each script.
fn contents_of(directory: &Path) -> Result<(String, Vec<String>)> {
    let steps =
        walk(directory, 5).filter_entry(|entry| !GENERATED.contains(&fs::name_of(entry.path())));
    let (mut contents, mut scripts) = (Vec::new(), Vec::new());
    for step in steps {
        let Some(entry) = reached(step)?.filter(|entry| entry.file_type().is_file()) else {
            continue;
        };
        let file = entry.path();
        let interpreter = match file.extension().and_then(|it| it.to_str()) {
            Some("sh" | "bash" | "zsh") => Some("bash "),
            Some("py") => Some("python3 "),
            Some("js" | "mjs" | "cjs" | "ts") => Some("node "),
            None if fs::is_executable(file) => Some(""),
            _ => None,
        };
        scripts.extend(interpreter.map(|it| format!("{it}{}", text::shell_path(file))));
        // A large file goes by its size.
        let checksum = match file.metadata().at(file)?.len() {
            size if size > 1 << 20 => size.to_string(),
            _ => text::sha256(std::fs::read(file).at(file)?),
        };
        contents.push(format!("{} {checksum}", fs::name_of(file)));
        if contents.len() == FILES_A_COMPONENT {
            break;
        }
    }
    Ok((text::sha256(contents.concat()), scripts))
}

/// The directories up to three levels below `directory` that hold a file called `manifest`.
pub fn directories_with(directory: &Path, manifest: &str) -> Result<Vec<PathBuf>> {
    let mut steps =
        walk(directory, 3).filter_entry(|entry| !fs::name_of(entry.path()).starts_with('.'));
    let mut found = Vec::new();
    while let Some(step) = steps.next() {
        if let Some(entry) = reached(step)?.filter(|entry| entry.path().join(manifest).is_file()) {
            found.push(entry.into_path());
            steps.skip_current_dir();
        }
    }
    Ok(found)
}
