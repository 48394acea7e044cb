//! Applies a plan whole or not at all. Every write is a rename, so a kill leaves no half-written file.

use std::collections::BTreeSet;
use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::backup;
use super::plan::{Action, Plan, Step};
use crate::error::{AtPath, Error, ErrorKind, Result};
use crate::host::HostCommand;
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::fs::{self, Attributes, Staged};
use crate::sys::{process, user};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const COMMAND_PATIENCE: Duration = Duration::from_secs(120);

enum Undo<'a> {
    RemoveDirectory(&'a Path),
    RemoveTree(PathBuf),
    RemoveLock(&'a Path),
    SetMode(&'a Path, u32),
    /// Puts the old file back, or removes the new one, unless somebody has written it since.
    Put {
        path: PathBuf,
        written: Option<&'a [u8]>,
        old: Option<Staged>,
    },
}

/// Undoes itself when dropped. The old files are staged ahead, so undoing needs no space on the disk.
struct Transaction<'a> {
    undo: Vec<Undo<'a>>,
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        while let Some(undo) = self.undo.pop() {
            let outcome = match undo {
                Undo::RemoveDirectory(path) => std::fs::remove_dir(path).or(Ok(())),
                Undo::RemoveLock(path) => std::fs::remove_file(path).or(Ok(())),
                Undo::RemoveTree(path) => {
                    std::fs::remove_dir_all(&path).map(|()| drop(path.parent().map(std::fs::remove_dir)))
                }
                Undo::SetMode(path, mode) => std::fs::set_permissions(path, Permissions::from_mode(mode)),
                Undo::Put { path, written, .. } if std::fs::read(&path).ok().as_deref() != written => {
                    Err(io::ErrorKind::AlreadyExists.into())
                }
                Undo::Put { old: Some(old), .. } => old.sync().and_then(Staged::publish),
                Undo::Put { path, .. } => std::fs::remove_file(path),
            };
            // An entry that could not be taken back needs all that was written before it, and the backup.
            if outcome.is_err() {
                return;
            }
        }
    }
}

pub fn apply(store: &Store, plan: &mut Plan, progress: &dyn Fn(usize, usize)) -> Result<()> {
    if plan.is_empty() {
        return Ok(());
    }
    sweep(plan);
    plan.commands_first.iter_mut().try_for_each(run)?;
    let mut transaction = Transaction { undo: Vec::new() };
    let directories = plan.steps.iter().take_while(|step| matches!(step.action, Action::CreateDirectory)).count();
    for (index, step) in plan.steps.iter().enumerate() {
        if index == directories {
            plan.backup = backup::location(store, &plan.steps);
            if let Some(directory) = &plan.backup {
                fs::create_private_dir(directory).at(directory)?;
                transaction.undo.push(Undo::RemoveTree(directory.clone()));
                backup::save(directory, &plan.steps).at(directory)?;
            }
        }
        transaction.step(step, plan.for_all_users && !step.path.starts_with(store.backups()))?;
        progress(index + 1, plan.steps.len());
    }
    plan.commands_last.iter_mut().try_for_each(run)?;
    transaction.undo.clear();
    backup::prune(store);
    for tree in &plan.trees {
        std::fs::remove_dir_all(tree).at(tree)?;
    }
    // Only the empty ones go.
    plan.empty_directories.iter().for_each(|directory| drop(std::fs::remove_dir(directory)));
    Ok(())
}

/// Removes the temporary files of a run that was killed.
fn sweep(plan: &Plan) {
    let targets: Vec<_> = plan.steps.iter().map(|step| fs::link_target(&step.path)).collect();
    let directories: BTreeSet<_> = targets.iter().filter_map(|path| path.parent()).collect();
    let strays =
        directories.into_iter().flat_map(fs::list).filter(|path| fs::name_of(path).starts_with(fs::TEMPORARY_PREFIX));
    strays.for_each(|path| drop(std::fs::remove_file(path)));
}

fn run(host_command: &mut HostCommand) -> Result<()> {
    let finished = process::run(&mut host_command.command, b"", COMMAND_PATIENCE);
    if (host_command.succeeded)() {
        return Ok(());
    }
    let words = finished.map_or_else(|cause| cause.to_string(), |finished| finished.last_words());
    Err(notice!("host-command", step = host_command.summary, words = words).into())
}

pub fn create_directories(path: &Path, for_all_users: bool) -> io::Result<()> {
    let mode = if for_all_users { 0o755 } else { 0o700 };
    let missing: Vec<_> = path.ancestors().take_while(|step| !step.exists()).collect();
    DirBuilder::new().recursive(true).mode(mode).create(path)?;
    // Whatever the umask.
    missing.iter().try_for_each(|step| std::fs::set_permissions(step, Permissions::from_mode(mode)))?;
    let owner = user::other_owner(path);
    missing
        .iter()
        .filter(|_| owner.is_some())
        .try_for_each(|step| std::os::unix::fs::lchown(step, owner.map(|ids| ids.0), owner.map(|ids| ids.1)))
}

impl<'a> Transaction<'a> {
    fn step(&mut self, step: &'a Step, for_all_users: bool) -> Result<()> {
        let path = step.path.as_path();
        match &step.action {
            Action::CreateDirectory => {
                self.undo.push(Undo::RemoveDirectory(path));
                create_directories(path, for_all_users).at(path)
            }
            Action::SetMode(mode) => {
                let old = fs::mode(path);
                std::fs::set_permissions(path, Permissions::from_mode(*mode)).at(path)?;
                self.undo.extend(old.map(|old| Undo::SetMode(path, old)));
                Ok(())
            }
            Action::Write(bytes, attributes) => self.replace(step, Some((bytes, *attributes))),
            Action::Remove => self.replace(step, None),
        }
    }

    fn lock(&mut self, step: &'a Step) -> Result<Option<File>> {
        let Some(path) = &step.lock else { return Ok(None) };
        self.undo.extend((!path.exists()).then_some(Undo::RemoveLock(path)));
        fs::lock_path(path, LOCK_PATIENCE).at(path).map(Some)
    }

    fn replace(&mut self, step: &'a Step, new: Option<(&'a [u8], Attributes)>) -> Result<()> {
        let path = fs::link_target(&step.path);
        let stage = |(bytes, attributes): (&[u8], Attributes)| Staged::new(&path, bytes, attributes);
        let staged = new.map(|new| stage(new).and_then(Staged::sync)).transpose().at(&path)?;
        let old = step.before.as_deref().zip(Attributes::of(&path)).map(stage).transpose().at(&path)?;
        let _lock = self.lock(step)?;
        let current = fs::read(&path)?;
        // Two sites can share one file through a link, and the first step has then done the second's work.
        if current != step.before && current.as_deref() == new.map(|(bytes, _)| bytes) {
            return Ok(());
        }
        if current != step.before {
            return Err(Error::from(notice!("changed-meanwhile", path = path.display())).of_kind(ErrorKind::Stale));
        }
        staged.map_or_else(|| std::fs::remove_file(&path), Staged::publish).at(&path)?;
        self.undo.push(Undo::Put { path, written: new.map(|(bytes, _)| bytes), old });
        Ok(())
    }
}
