//! What the built-in audit needs to know of a setup, and the ways of looking that hosts share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::i18n::t;
use crate::sensitive::Detector;
use crate::sys::{env, fs, process};
use crate::text;

const FILES_A_COMPONENT: usize = 200;

#[derive(Clone, Debug)]
pub struct Concern {
    pub id: &'static str,
    /// Tells it from others of its kind, in any language.
    pub key: String,
    pub message: String,
}

#[derive(Default)]
pub struct Inventory {
    pub conditions: Vec<Concern>,
    /// Skills, plugins, MCP servers and hooks, each with a checksum.
    pub components: BTreeMap<String, String>,
    /// Components that the host ships, and so are not news when they appear.
    pub bundled: BTreeSet<String>,
}

impl Inventory {
    pub fn flag(&mut self, id: &'static str, path: &Path, detail: &str, message: String) {
        self.conditions.push(Concern { id, key: format!("{id} {} {detail}", path.display()), message });
    }

    /// A file of secrets must be private, and out of git.
    pub fn check_secret_file(&mut self, path: &Path) {
        let Some(mode) = fs::mode(path) else { return };
        if mode & 0o044 != 0 {
            self.flag(
                "readable",
                path,
                "",
                t!("concern-readable", path = path.display(), quoted = text::shell_path(path)),
            );
        }
        let real = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let Some((repository, git)) =
            real.ancestors().find(|directory| directory.join(".git").exists()).zip(env::which("git"))
        else {
            return;
        };
        let exit_of = |arguments: &[&str]| {
            let mut command = process::clean_command(&git);
            // The repository's own config could otherwise name a program to run.
            command.args(["-c", "core.fsmonitor=false", "-C"]).arg(repository).args(arguments).arg(&real);
            process::run(&mut command, b"", Duration::from_secs(5)).ok()?.status?.code()
        };
        if exit_of(&["ls-files", "--error-unmatch"]) == Some(0) {
            self.flag("tracked", path, "", t!("concern-tracked", path = path.display()));
        } else if exit_of(&["check-ignore", "-q"]) == Some(1) {
            self.flag(
                "tracked",
                path,
                "unignored",
                t!("concern-unignored", path = path.display(), repository = repository.display()),
            );
        }
    }

    pub fn check_for_keys(&mut self, path: &Path) {
        let source = std::fs::read_to_string(path).unwrap_or_default();
        for hit in Detector::default().find(&source) {
            let message = t!(
                "concern-key-in-config",
                path = path.display(),
                kind = hit.kind.label(),
                line = text::line_at(&source, hit.span.start)
            );
            self.flag("key-in-config", path, &text::sha256(&source[hit.span])[..8], message);
        }
    }

    pub fn approvals_off(&mut self, path: &Path, setting: &str) {
        self.flag(
            "approvals-off",
            path,
            setting,
            t!("concern-approvals-off", setting = setting, path = path.display()),
        );
    }

    /// Each field of a mapping is a component.
    pub fn add_fields(&mut self, kind: &str, mapping: &Value) {
        for (name, value) in mapping.as_object().into_iter().flatten() {
            self.components.insert(format!("{kind} {name}"), crate::journal::input_checksum(value));
        }
    }

    /// Each directory below `directory` that holds `manifest` is a component, unless it is ours.
    pub fn add_directories(&mut self, kind: &str, directory: &Path, manifest: &str) {
        for found in
            directories_with(directory, manifest).into_iter().filter(|found| !fs::name_of(found).starts_with("iris-"))
        {
            let files = files_below(&found, 4).into_iter().take(FILES_A_COMPONENT);
            let contents = files.map(|file| format!("{} {}", fs::name_of(&file), checksum(&file)));
            self.components
                .insert(format!("{kind} {}", fs::name_of(&found)), text::sha256(contents.collect::<String>()));
        }
    }
}

/// A large file goes by its size.
fn checksum(file: &Path) -> String {
    match file.metadata().map_or(0, |metadata| metadata.len()) {
        size if size > 1 << 20 => size.to_string(),
        _ => text::sha256(std::fs::read(file).unwrap_or_default()),
    }
}

fn files_below(directory: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = fs::list_or_nothing(directory)
        .into_iter()
        .filter(|path| !text::listed("__pycache__ .git node_modules", fs::name_of(path)));
    entries
        .flat_map(|path| {
            if path.is_file() {
                vec![path]
            } else if depth > 0 {
                files_below(&path, depth - 1)
            } else {
                Vec::new()
            }
        })
        .collect()
}

/// The directories up to three levels below `directory` that hold a file called `manifest`.
pub fn directories_with(directory: &Path, manifest: &str) -> Vec<PathBuf> {
    let (mut found, mut level) = (Vec::new(), vec![directory.to_owned()]);
    for _ in 0..3 {
        let below = level
            .iter()
            .flat_map(|directory| fs::list_or_nothing(directory))
            .filter(|path| !fs::name_of(path).starts_with('.'));
        let (holding, others): (Vec<_>, Vec<_>) = below.partition(|path| path.join(manifest).is_file());
        found.extend(holding);
        level = others;
    }
    found
}
