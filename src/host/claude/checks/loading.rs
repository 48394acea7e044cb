//! Whether Claude Code loads a settings file. Its schema grows with each version, so it is asked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::edit::Document;
use crate::error::{AtPath, Result};
use crate::host::claude::scope::{Claude, Placement};
use crate::host::config::layers::{Layer, Owner};
use crate::host::presence::Presence;
use crate::i18n::{Notice, notice};
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::sys::process::{self, Finished};
use crate::text;

/// How `claude doctor` says that it leaves out one entry and keeps the file.
const HARMLESS: [&str; 3] = ["skipped", "removed", "ignored"];
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub enum Loading {
    Loaded,
    Dropped(Notice),
    /// Claude Code could not be asked.
    Unknown(Notice),
}

/// Asks about each file once, and about the files of one session at the same time.
pub struct Loader<'a> {
    claude: &'a Claude,
    /// `None` if there is no Claude Code that can tell.
    program: Option<&'a Path>,
    loadings: RefCell<BTreeMap<PathBuf, Loading>>,
}

impl<'a> Loader<'a> {
    pub fn new(claude: &'a Claude, presence: &'a Presence) -> Loader<'a> {
        let can_tell = presence.version.known().is_some()
            && presence.too_old(claude.installation.spec).is_none();
        let is_asked = can_tell && claude.placement == Placement::Personal;
        Loader {
            claude,
            program: presence.program.as_deref().filter(|_| is_asked),
            loadings: RefCell::default(),
        }
    }

    /// A file that Claude Code has not been asked about is taken to load.
    pub fn loading(&self, path: &Path) -> Loading {
        let known = self.loadings.borrow().get(path).cloned();
        known.unwrap_or(Loading::Loaded)
    }

    /// The files that a session in `directory` loads, weakest first.
    pub fn load(&self, directory: &Path) -> Result<Vec<Layer>> {
        let mut parsed = Vec::new();
        for path in self.claude.settings_files(directory)? {
            let owner = self.claude.owner_of(&path);
            match self.claude.installation.spec.registrar.read(&path) {
                Ok(settings) => parsed.push(Layer::new(path, settings, owner)),
                Err(error) => self.note(&path, Loading::Dropped(error.notice)),
            }
        }
        if let Some(program) = self.program {
            self.ask(program, &parsed);
        }
        parsed.retain(|layer| !matches!(self.loading(&layer.path), Loading::Dropped(_)));
        Ok(parsed)
    }

    fn note(&self, path: &Path, loading: Loading) {
        self.loadings.borrow_mut().insert(path.to_owned(), loading);
    }

    fn ask(&self, program: &Path, layers: &[Layer]) {
        let env = &self.claude.installation.env;
        thread::scope(|scope| {
            let mut runs = Vec::new();
            for layer in layers.iter().filter(|it| it.owner != Owner::Administrator) {
                if !self.loadings.borrow().contains_key(&layer.path) {
                    let (copy, owner) = (copy_of(&layer.settings), layer.owner);
                    let run = scope.spawn(move || run_doctor(env, program, copy, owner));
                    runs.push((layer, run));
                }
            }
            for (layer, run) in runs {
                let loading = match run.join().expect("running a program does not panic") {
                    Ok(finished) => loading_in(&finished, layer),
                    Err(error) => Loading::Unknown(error.notice),
                };
                self.note(&layer.path, loading);
            }
        });
    }
}

/// Runs `claude doctor` where `settings` are the only ones.
fn run_doctor(
    env: &Environment,
    program: &Path,
    settings: Value,
    owner: Owner,
) -> Result<Finished> {
    let scratch = fs::scratch("iris-settings-")?;
    let home = scratch.path().join("home");
    let project = scratch.path().join("project");
    // A project's file gets no more trust than it has where it is.
    let (of_user, of_project) = match owner {
        Owner::Project => ("{}".into(), settings.to_string()),
        _ => (settings.to_string(), "{}".into()),
    };
    fs::write_private(&home.join("settings.json"), of_user)?;
    fs::write_private(&project.join(".claude/settings.json"), of_project)?;
    let mut command = env.clean_command(program);
    command
        .arg("doctor")
        .current_dir(&project)
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .env("CLAUDE_CONFIG_DIR", &home)
        .env("HOME", &home);
    process::run(&mut command, b"", PATIENCE).at(program)
}

/// The copy holds no credentials, and one setting that the report shows only if it is loaded.
fn copy_of(settings: &Document) -> Value {
    let mut copy = settings.get(&[]).as_object().cloned().unwrap_or_default();
    copy.retain(|key, _| key != "env" && key != "apiKeyHelper");
    // Another value may be the very mistake.
    let channel = copy.get("autoUpdatesChannel");
    if channel.is_none_or(|channel| channel == "latest") {
        copy.insert("autoUpdatesChannel".into(), "stable".into());
    }
    Value::Object(copy)
}

fn loading_in(finished: &Finished, layer: &Layer) -> Loading {
    let report = &finished.stdout;
    if report.contains("Auto-update channel: stable") {
        return Loading::Loaded;
    }
    let mut complaints = report
        .lines()
        .filter_map(|line| line.split_once("settings.json › ")?.1.split_once(": "));
    match complaints.find(|(_, cause)| !HARMLESS.iter().any(|word| cause.contains(word))) {
        Some((key, cause)) => Loading::Dropped(notice!(
            "config-dropped",
            path = layer.path,
            line = layer.settings.line(&Vec::from_iter(key.split('.'))),
            key,
            cause = text::clip(cause.trim_end_matches('.'), 200)
        )),
        None if finished.succeeded() => Loading::Loaded,
        None => {
            let words = text::clip(&finished.last_words(), 200);
            Loading::Unknown(notice!("config-unasked", words))
        }
    }
}
