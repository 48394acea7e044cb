//! Applies a plan whole or not at all. Every write is a rename, so a kill leaves no half-written
//! file.

use std::collections::BTreeSet;
use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::backup;
use super::plan::{FileAction, Phase, Plan, Step};
use crate::error::{AtPath, Error, ErrorKind, Result};
use crate::host::HostCommand;
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::fs::{self, Attributes, Staged};
use crate::sys::{process, user};

const ATTEMPTS: usize = 5;
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(120);

/// Hears of each step done, and of how many there are.
type Progress<'a> = &'a dyn Fn(usize, usize);

/// Plans and applies with no other installer at work, and plans again if the host saves a file
/// meanwhile. Returns the plan that was applied.
pub fn apply(
    root: &Path,
    store: &Store,
    make_plan: &dyn Fn() -> Result<Plan>,
    progress: Progress,
) -> Result<Plan> {
    let root_is_new = !root.exists();
    if root_is_new {
        create_directories(root, store.is_for_all_users()).at(root)?;
    }
    // The lock is on the directory itself, so that it leaves no file behind.
    let _lock = File::open(root)
        .and_then(|directory| fs::lock(directory, PATIENCE))
        .at(root)?;
    let mut still_changed = BTreeSet::new();
    let mut outcome = attempt(store, make_plan, progress, &mut still_changed);
    for _ in 1..ATTEMPTS {
        if outcome
            .as_ref()
            .is_err_and(|error| error.kind == ErrorKind::Stale)
        {
            outcome = attempt(store, make_plan, progress, &mut still_changed);
        }
    }
    if root_is_new {
        // Succeeds only if nothing was put in it.
        let _ = std::fs::remove_dir(root);
    }
    match outcome {
        Err(error) if !still_changed.is_empty() => {
            let paths: Vec<_> = still_changed
                .iter()
                .map(|path| path.to_string_lossy())
                .collect();
            Err(Error::caused(
                notice!("rollback-stopped", paths = paths.join("\n  ")),
                error,
            ))
        }
        outcome => outcome,
    }
}

/// Adds to `still_changed` the files that a failure could not put back.
fn attempt(
    store: &Store,
    make_plan: &dyn Fn() -> Result<Plan>,
    progress: Progress,
    still_changed: &mut BTreeSet<PathBuf>,
) -> Result<Plan> {
    let mut plan = make_plan()?;
    if plan.is_empty() {
        return Ok(plan);
    }
    sweep(&plan);
    plan.commands_first.iter_mut().try_for_each(run)?;
    plan.backup = backup::location(store, &plan);
    let mut transaction = Transaction {
        store,
        undo: Vec::new(),
    };
    let written = transaction.write(&plan, progress);
    if let Err(error) = written.and_then(|()| plan.commands_last.iter_mut().try_for_each(run)) {
        still_changed.extend(transaction.roll_back());
        return Err(error);
    }
    drop(transaction);
    backup::prune(store);
    for tree in &plan.trees {
        std::fs::remove_dir_all(tree).at(tree)?;
    }
    for directory in &plan.empty_directories {
        // Only the empty ones go.
        let _ = std::fs::remove_dir(directory);
    }
    Ok(plan)
}

/// Removes the temporary files of a run that was killed. One that will not go does no harm.
fn sweep(plan: &Plan) {
    let targets: Vec<_> = plan
        .steps()
        .map(|step| fs::link_target(&step.path))
        .collect();
    let directories: BTreeSet<_> = targets.iter().filter_map(|path| path.parent()).collect();
    for path in directories.into_iter().flat_map(fs::list).flatten() {
        if fs::name_of(&path).starts_with(fs::TEMPORARY_PREFIX) {
            let _ = std::fs::remove_file(path);
        }
    }
}

fn run(host_command: &mut HostCommand) -> Result<()> {
    let finished = process::run(&mut host_command.command, b"", PATIENCE);
    if (host_command.succeeded)()? {
        return Ok(());
    }
    let words = finished.map_or_else(|cause| cause.to_string(), |finished| finished.last_words());
    Err(notice!("host-command", step = host_command.summary, words = words).into())
}

fn create_directories(path: &Path, for_all_users: bool) -> io::Result<()> {
    let mode = if for_all_users { 0o755 } else { 0o700 };
    let missing: Vec<_> = path.ancestors().take_while(|step| !step.exists()).collect();
    DirBuilder::new().recursive(true).mode(mode).create(path)?;
    let owner = user::other_owner(path);
    for directory in missing {
        // Whatever the umask.
        std::fs::set_permissions(directory, Permissions::from_mode(mode))?;
        if let Some((user, group)) = owner {
            lchown(directory, Some(user), Some(group))?;
        }
    }
    Ok(())
}

enum Undo {
    RemoveDirectory,
    RemoveBackup,
    RemoveLock,
    SetMode(u32),
    /// Puts the old file back, or removes the new one, unless somebody has written it since.
    Put {
        written: Option<Vec<u8>>,
        old: Option<Staged>,
    },
}

impl Undo {
    fn run(self, path: &Path) -> io::Result<()> {
        match self {
            // Neither is in anybody's way if it stays.
            Undo::RemoveDirectory => std::fs::remove_dir(path).or(Ok(())),
            Undo::RemoveLock => std::fs::remove_file(path).or(Ok(())),
            Undo::RemoveBackup => {
                std::fs::remove_dir_all(path)?;
                path.parent()
                    .map_or(Ok(()), |backups| Undo::RemoveDirectory.run(backups))
            }
            Undo::SetMode(mode) => std::fs::set_permissions(path, Permissions::from_mode(mode)),
            Undo::Put { written, .. } if !fs::read(path).is_ok_and(|now| now == written) => {
                Err(io::ErrorKind::AlreadyExists.into())
            }
            Undo::Put { old: Some(old), .. } => old.sync().and_then(Staged::publish),
            Undo::Put { old: None, .. } => std::fs::remove_file(path),
        }
    }

    fn is_of_a_file(&self) -> bool {
        matches!(self, Undo::SetMode(_) | Undo::Put { .. })
    }
}

/// The old files are staged ahead, so undoing needs no space on the disk.
struct Transaction<'a> {
    store: &'a Store,
    undo: Vec<(PathBuf, Undo)>,
}

impl Transaction<'_> {
    fn write(&mut self, plan: &Plan, progress: Progress) -> Result<()> {
        let total = plan.steps().count();
        let mut steps = plan.steps().zip(1..);
        for (step, _) in steps.by_ref().take(plan.steps_in(Phase::Directories).len()) {
            self.step(step)?;
        }
        if let Some(directory) = &plan.backup {
            fs::create_private_dir(directory).at(directory)?;
            self.undo.push((directory.clone(), Undo::RemoveBackup));
            backup::save(directory, plan)?;
        }
        for (step, number) in steps {
            self.step(step)?;
            progress(number, total);
        }
        Ok(())
    }

    /// Returns the files that stay changed. It stops at the first that cannot be put back, because
    /// an entry needs all that was written before it, and the backup.
    fn roll_back(mut self) -> Vec<PathBuf> {
        while let Some((path, undo)) = self.undo.pop() {
            if undo.run(&path).is_err() {
                let earlier = self
                    .undo
                    .into_iter()
                    .filter(|(_, undo)| undo.is_of_a_file());
                return earlier.map(|(path, _)| path).chain([path]).collect();
            }
        }
        Vec::new()
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        let path = step.path.as_path();
        match &step.action {
            FileAction::CreateDirectory => {
                self.undo.push((path.to_owned(), Undo::RemoveDirectory));
                let for_all_users =
                    self.store.is_for_all_users() && !path.starts_with(self.store.backups());
                create_directories(path, for_all_users).at(path)
            }
            FileAction::SetMode(mode) => {
                let old = fs::mode(path);
                std::fs::set_permissions(path, Permissions::from_mode(*mode)).at(path)?;
                self.undo
                    .extend(old.map(|old| (path.to_owned(), Undo::SetMode(old))));
                Ok(())
            }
            FileAction::Write(bytes, attributes) => self.replace(step, Some((bytes, *attributes))),
            FileAction::Remove => self.replace(step, None),
        }
    }

    fn lock(&mut self, step: &Step) -> Result<Option<File>> {
        let Some(path) = &step.lock else {
            return Ok(None);
        };
        if !path.exists() {
            self.undo.push((path.clone(), Undo::RemoveLock));
        }
        fs::lock_path(path, LOCK_PATIENCE).at(path).map(Some)
    }

    fn replace(&mut self, step: &Step, new: Option<(&[u8], Attributes)>) -> Result<()> {
        let path = fs::link_target(&step.path);
        let stage =
            |(bytes, attributes): (&[u8], Attributes)| Staged::new(&path, bytes, attributes);
        let staged = new
            .map(|new| stage(new).and_then(Staged::sync))
            .transpose()
            .at(&path)?;
        let old = step
            .before
            .as_deref()
            .zip(Attributes::of(&path))
            .map(stage)
            .transpose()
            .at(&path)?;
        let _lock = self.lock(step)?;
        let current = fs::read(&path)?;
        if current != step.before {
            // Two sites can share one file through a link, and the first has then done this work.
            if current.as_deref() == step.written() {
                return Ok(());
            }
            let notice = notice!("changed-meanwhile", path = path.display());
            return Err(Error::from(notice).of_kind(ErrorKind::Stale));
        }
        match staged {
            Some(staged) => staged.publish().at(&path)?,
            None => std::fs::remove_file(&path).at(&path)?,
        }
        self.undo.push((
            path,
            Undo::Put {
                written: step.written().map(<[u8]>::to_vec),
                old,
            },
        ));
        Ok(())
    }
}
