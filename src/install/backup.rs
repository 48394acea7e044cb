//! Private copies of what each transaction replaced, and the plan that puts one back.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::plan::{Action, Nature, Plan, Step};
use crate::error::{AtPath, Result};
use crate::store::Store;
use crate::sys::clock;
use crate::sys::fs::{self, Attributes};

const KEPT: usize = 20;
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

fn saved(steps: &[Step]) -> impl Iterator<Item = (&Step, &Vec<u8>)> {
    steps.iter().filter(|step| step.nature >= Nature::Own).filter_map(|step| Some((step, step.before.as_ref()?)))
}

/// Where the backup of these steps goes, if they replace anything.
pub fn location(store: &Store, steps: &[Step]) -> Option<PathBuf> {
    saved(steps).next().map(|_| store.backups().join(clock::stamp(clock::now())))
}

/// The manifest comes last: a directory without one is no backup.
pub fn save(directory: &Path, steps: &[Step]) -> io::Result<()> {
    let mut backup = Backup { id: String::new(), time: clock::now(), files: Vec::new() };
    for (index, (step, bytes)) in saved(steps).enumerate() {
        let copy = format!("{index}-{}", fs::name_of(&step.path));
        fs::open_append(&directory.join(&copy))?.write_all(bytes)?;
        backup.files.push(Saved {
            path: step.path.clone(),
            copy,
            mode: fs::mode(&step.path).unwrap_or(0o600),
            config: step.nature == Nature::Config,
        });
    }
    fs::write_private(&directory.join(MANIFEST), serde_json::to_vec_pretty(&backup)?)
}

fn directories(store: &Store) -> Vec<PathBuf> {
    fs::list(&store.backups())
        .into_iter()
        .filter(|path| fs::name_of(path).starts_with(|c: char| c.is_ascii_digit()))
        .collect()
}

/// Oldest first.
pub fn list(store: &Store) -> Vec<Backup> {
    let load = |directory: &PathBuf| {
        let backup = serde_json::from_slice(&std::fs::read(directory.join(MANIFEST)).ok()?).ok()?;
        Some(Backup { id: fs::name_of(directory).to_owned(), ..backup })
    };
    directories(store).iter().filter_map(load).collect()
}

pub fn prune(store: &Store) {
    // One that will not go is tried again next time.
    directories(store).iter().rev().skip(KEPT).for_each(|directory| drop(std::fs::remove_dir_all(directory)));
}

/// Puts a backup's files back, configs last. Files that did not exist then are left alone.
pub fn restore(store: &Store, backup: &Backup) -> Result<Plan> {
    let mut plan = Plan { for_all_users: store.installed != store.data, ..Plan::default() };
    // The backup of an uninstall has everything but the binary.
    if backup.files.iter().any(|file| file.path == store.receipt()) && !store.binary().exists() {
        let action =
            Action::Write(crate::sys::process::own_binary()?.into(), Attributes { mode: 0o755, ..Attributes::PRIVATE });
        plan.steps.push(Step::new(&store.binary(), None, action, Nature::Program));
    }
    for file in &backup.files {
        let copy = store.backups().join(&backup.id).join(&file.copy);
        let (bytes, before) = (std::fs::read(&copy).at(&copy)?, fs::read(&file.path)?);
        if before.as_ref() != Some(&bytes) {
            let attributes = Attributes {
                mode: file.mode,
                owner: Attributes::of(&file.path).and_then(|now| now.owner),
                modified: None,
            };
            let nature = if file.config { Nature::Config } else { Nature::Own };
            plan.steps.push(Step::new(&file.path, before, Action::Write(bytes.into(), attributes), nature));
        }
    }
    plan.steps.sort_by_key(|step| step.nature);
    plan.create_directories(&[]);
    Ok(plan)
}
