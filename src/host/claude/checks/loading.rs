//! Whether Claude Code loads a settings file. Its schema grows with each version, so it is asked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{io, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::edit::Document;
use crate::error::{AtPath, Result};
use crate::host::claude::scope::{Claude, Layer, Placement};
use crate::host::presence::Presence;
use crate::i18n::{Notice, notice};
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

/// A run of `claude doctor` on a copy of one file.
struct Question<'a> {
    path: &'a Path,
    settings: &'a Document,
    command: Command,
    _scratch: TempDir,
}

impl<'a> Loader<'a> {
    pub fn new(claude: &'a Claude, presence: &'a Presence) -> Loader<'a> {
        let can_tell = presence.version.known().is_some()
            && presence.too_old(claude.installation.spec).is_none();
        let program = if can_tell && claude.placement == Placement::Personal {
            presence.program.as_deref()
        } else {
            None
        };
        Loader {
            claude,
            program,
            loadings: RefCell::default(),
        }
    }

    /// A file that Claude Code has not been asked about is taken to load.
    pub fn loading(&self, path: &Path) -> Loading {
        self.loadings
            .borrow()
            .get(path)
            .cloned()
            .unwrap_or(Loading::Loaded)
    }

    /// The files that a session in `directory` loads, weakest first.
    pub fn load(&self, directory: &Path) -> Result<Vec<(Layer, Document)>> {
        let mut parsed = Vec::new();
        for layer in self.claude.layers(directory)? {
            match self.claude.installation.spec.registrar.read(&layer.path) {
                Ok(settings) => parsed.push((layer, settings)),
                Err(error) => self.note(&layer.path, Loading::Dropped(error.notice)),
            }
        }
        if let Some(program) = self.program {
            self.ask(program, &parsed);
        }
        parsed.retain(|(layer, _)| !matches!(self.loading(&layer.path), Loading::Dropped(_)));
        Ok(parsed)
    }

    fn note(&self, path: &Path, loading: Loading) {
        self.loadings.borrow_mut().insert(path.to_owned(), loading);
    }

    fn ask(&self, program: &Path, files: &[(Layer, Document)]) {
        let mut questions = Vec::new();
        for (layer, settings) in files {
            if layer.is_managed || self.loadings.borrow().contains_key(&layer.path) {
                continue;
            }
            match self.question(program, layer, settings) {
                Ok(question) => questions.push(question),
                Err(error) => self.note(&layer.path, Loading::Unknown(error.notice)),
            }
        }
        let answers = run_together(questions.iter_mut().map(|question| &mut question.command));
        for (question, answer) in questions.iter().zip(answers) {
            let loading = match answer.at(program) {
                Ok(finished) => loading_in(&finished, question),
                Err(error) => Loading::Unknown(error.notice),
            };
            self.note(question.path, loading);
        }
    }

    fn question<'f>(
        &self,
        program: &Path,
        layer: &'f Layer,
        settings: &'f Document,
    ) -> Result<Question<'f>> {
        let scratch = fs::scratch("iris-settings-")?;
        let home = scratch.path().join("home");
        let project = scratch.path().join("project");
        // A project's file gets no more trust than it has where it is.
        let (user_copy, project_copy) = if layer.is_a_projects {
            (json!({}), copy_of(settings))
        } else {
            (copy_of(settings), json!({}))
        };
        fs::write_private(&home.join("settings.json"), user_copy.to_string())?;
        fs::write_private(
            &project.join(".claude/settings.json"),
            project_copy.to_string(),
        )?;
        let mut command = self.claude.installation.env.clean_command(program);
        command
            .arg("doctor")
            .current_dir(&project)
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("CLAUDE_CONFIG_DIR", &home)
            .env("HOME", &home);
        Ok(Question {
            path: &layer.path,
            settings,
            command,
            _scratch: scratch,
        })
    }
}

fn run_together<'a>(commands: impl Iterator<Item = &'a mut Command>) -> Vec<io::Result<Finished>> {
    thread::scope(|scope| {
        let runs: Vec<_> = commands
            .map(|command| scope.spawn(|| process::run(command, b"", PATIENCE)))
            .collect();
        runs.into_iter()
            .map(|run| run.join().expect("running a program does not panic"))
            .collect()
    })
}

/// The copy holds no credentials, and one setting that the report shows only if it is loaded.
fn copy_of(settings: &Document) -> Value {
    let mut copy = settings.get(&[]).as_object().cloned().unwrap_or_default();
    copy.retain(|key, _| key != "env" && key != "apiKeyHelper");
    // Another value may be the very mistake.
    if copy
        .get("autoUpdatesChannel")
        .is_none_or(|channel| channel == "latest")
    {
        copy.insert("autoUpdatesChannel".into(), "stable".into());
    }
    Value::Object(copy)
}

fn loading_in(finished: &Finished, question: &Question) -> Loading {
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
            path = question.path,
            line = question.settings.line(&Vec::from_iter(key.split('.'))),
            key,
            cause = text::clip(cause.trim_end_matches('.'), 200)
        )),
        None if finished.succeeded() => Loading::Loaded,
        None => Loading::Unknown(notice!(
            "config-unasked",
            words = text::clip(&finished.last_words(), 200)
        )),
    }
}
