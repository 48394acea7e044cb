//! Private copies of what each transaction replaced, and the plan that puts one back.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::one_policy;
use super::plan::{FileAction, FileKind, Phase, Plan, Step};
use crate::error::{AtPath, Result};
use crate::host::{Host, Shown};
use crate::policy::files::PolicyFiles;
use crate::store::{BACKUPS_KEPT, Shared, Store};
use crate::sys::fs::{self, Attributes};
use crate::sys::{clock, process};

const MANIFEST: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
pub struct Backup {
    #[serde(skip)]
    pub id: String,
    pub time: Timestamp,
    pub files: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub path: PathBuf,
    /// The copy's name in the backup.
    copy: String,
    mode: u32,
    config: bool,
}

fn saved(plan: &Plan) -> impl Iterator<Item = (&Step, &Vec<u8>)> {
    let steps = plan.steps().filter(|step| step.is_backed_up());
    steps.filter_map(|step| Some((step, step.before.as_ref()?)))
}

/// Where the backup of a plan goes, if it replaces anything. Those that one run makes on several
/// hosts have one id, and are restored together.
pub fn location(store: &Store, plan: &Plan) -> Option<PathBuf> {
    static RUN: LazyLock<String> = LazyLock::new(|| clock::stamp(clock::now()));
    saved(plan).next()?;
    let of_this_run = Some(store.backups().join(&*RUN)).filter(|path| !path.exists());
    Some(of_this_run.unwrap_or_else(|| store.backups().join(clock::stamp(clock::now()))))
}

/// The manifest comes last: a directory without one is no backup.
pub fn save(directory: &Path, plan: &Plan) -> Result<()> {
    let mut backup = Backup {
        id: String::new(),
        time: clock::now(),
        files: Vec::new(),
    };
    for (index, (step, bytes)) in saved(plan).enumerate() {
        let copy = format!("{index}-{}", fs::name_of(&step.path));
        fs::open_append(&directory.join(&copy))
            .and_then(|mut file| file.write_all(bytes))
            .at(directory)?;
        backup.files.push(Saved {
            path: step.path.clone(),
            copy,
            mode: fs::mode(&step.path).unwrap_or(0o600),
            config: matches!(step.kind, FileKind::Config(_)),
        });
    }
    fs::write_json(&directory.join(MANIFEST), &backup)
}

fn directories(store: &Store) -> Result<Vec<PathBuf>> {
    let mut paths = fs::list(&store.backups())?;
    paths.retain(|path| fs::name_of(path).starts_with(|c: char| c.is_ascii_digit()));
    Ok(paths)
}

/// Oldest first.
pub fn list(store: &Store) -> Result<Vec<Backup>> {
    let mut backups = Vec::new();
    for directory in directories(store)? {
        if let Some(backup) = fs::read_json(&directory.join(MANIFEST))? {
            backups.push(Backup {
                id: fs::name_of(&directory).to_owned(),
                ..backup
            });
        }
    }
    Ok(backups)
}

/// Removes the oldest backups. One that cannot be removed is tried again next time.
pub fn prune(store: &Store) {
    for directory in directories(store).iter().flatten().rev().skip(BACKUPS_KEPT) {
        let _ = std::fs::remove_dir_all(directory);
    }
}

/// Puts a backup's files back. Files that did not exist then are left alone.
pub fn restore(host: &dyn Host, backup: &Backup) -> Result<Plan> {
    let store = host.store();
    let mut plan = Plan::default();
    // The backup of an uninstall has everything but the binary.
    if backup.files.iter().any(|file| file.path == store.receipt()) && !store.binary().exists() {
        let action = FileAction::Write(process::own_binary()?.into(), Attributes::PROGRAM);
        let step = Step::new(&store.binary(), None, action, FileKind::Program);
        plan.add(Phase::Files, step);
    }
    for file in &backup.files {
        let copy = store.backups().join(&backup.id).join(&file.copy);
        let bytes = std::fs::read(&copy).at(&copy)?;
        if let Some(shared) =
            Shared::of(store).filter(|it| [it.policy(), store.policy()].contains(&file.path))
        {
            let mut text = String::from_utf8_lossy(&bytes).into_owned();
            if file.path != shared.policy() {
                text = one_policy::with_restored(host.spec(), &shared, text)?;
            }
            plan.write_policy(store, &PolicyFiles::of(store).all, &text)?;
            continue;
        }
        let before = fs::read(&file.path)?;
        // This host has left, and the hosts that stayed may have changed their policy since.
        let is_the_others = file.path != store.policy()
            && file.path.file_name() == store.policy().file_name()
            && before.is_some();
        if is_the_others || before.as_ref() == Some(&bytes) {
            continue;
        }
        let attributes = Attributes {
            mode: file.mode,
            owner: Attributes::of(&file.path).and_then(|now| now.owner),
            modified: None,
        };
        let action = FileAction::Write(bytes.into(), attributes);
        // What was added to a host's file since the backup is the person's, and can hold keys.
        let shown = if fs::name_of(&file.path).ends_with(fs::name_of(&store.policy())) {
            Shown::All
        } else {
            Shown::ValuesWith("iris")
        };
        let (phase, kind) = if file.config {
            (Phase::Entries, FileKind::Config(shown))
        } else {
            (Phase::Files, FileKind::Own)
        };
        plan.add(phase, Step::new(&file.path, before, action, kind));
    }
    plan.create_directories(&[]);
    Ok(plan)
}
