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
use crate::host::{Host, HostCommand};
use crate::i18n::notice;
use crate::store::Store;
use crate::sys::fs::{self, Attributes, Staged};
use crate::sys::{process, user};

const ATTEMPTS: usize = 5;
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(120);

/// Hears of each step done, and of how many there are.
type Progress<'a> = &'a dyn Fn(usize, usize);
pub type MakePlans<'a> = &'a dyn Fn() -> Result<Vec<Plan>>;

/// Applies a plan for each of the hosts, all or none, with no other installer at work. Plans again
/// if a host saves a file meanwhile. Returns the plans that were applied.
pub fn apply(hosts: &[&dyn Host], make_plans: MakePlans, progress: Progress) -> Result<Vec<Plan>> {
    let mut new_roots = Vec::new();
    for host in hosts.iter().filter(|host| !host.root().exists()) {
        let levels = host
            .root()
            .ancestors()
            .take_while(|it| !it.exists())
            .count();
        create_directories(host.root(), host.store().is_for_all_users()).at(host.root())?;
        new_roots.push((host, levels));
    }
    // Locking the directory itself leaves no file behind. The sorted order rules out a deadlock.
    let roots = BTreeSet::from_iter(hosts.iter().map(|host| fs::real_path(host.root())));
    let lock = |root: &PathBuf| {
        File::open(root)
            .and_then(|it| fs::lock(it, PATIENCE))
            .at(root)
    };
    let _locks = roots.iter().map(lock).collect::<Result<Vec<_>>>()?;
    let mut still_changed = BTreeSet::new();
    let mut outcome = attempt(hosts, make_plans, progress, &mut still_changed);
    for _ in 1..ATTEMPTS {
        if matches!(&outcome, Err(error) if error.kind == ErrorKind::Stale) {
            outcome = attempt(hosts, make_plans, progress, &mut still_changed);
        }
    }
    for (host, levels) in new_roots {
        let store = host.store();
        if outcome.is_ok() && store.receipt().exists() && !store.is_for_all_users() {
            // Without this note, a purge leaves an empty directory.
            let _ = fs::write_json(&store.made_directories(), &levels);
        }
        for directory in host.root().ancestors().take(levels) {
            // Succeeds only if nothing was put in it.
            let _ = std::fs::remove_dir(directory);
        }
    }
    match outcome {
        Err(error) if !still_changed.is_empty() => {
            let paths = Vec::from_iter(still_changed.iter().map(|path| path.to_string_lossy()));
            let notice = notice!("rollback-stopped", paths = paths.join("\n  "));
            Err(Error::caused(notice, error))
        }
        outcome => outcome,
    }
}

/// Adds to `still_changed` the files that a failure could not put back.
fn attempt(
    hosts: &[&dyn Host],
    make_plans: MakePlans,
    progress: Progress,
    still_changed: &mut BTreeSet<PathBuf>,
) -> Result<Vec<Plan>> {
    let mut plans = make_plans()?;
    let stores = hosts.iter().map(|host| host.store());
    let mut work = Vec::from_iter(stores.zip(&mut plans).filter(|(_, plan)| !plan.is_empty()));
    for (store, plan) in &mut work {
        sweep(plan);
        plan.commands_first.iter_mut().try_for_each(run)?;
        plan.backup = backup::location(store, plan);
    }
    let mut transaction = Transaction::default();
    let written = transaction.write(&work, progress);
    let mut commands = work
        .iter_mut()
        .flat_map(|(_, plan)| &mut plan.commands_last);
    if let Err(error) = written.and_then(|()| commands.try_for_each(run)) {
        still_changed.extend(transaction.roll_back());
        return Err(error);
    }
    drop(transaction);
    for (store, plan) in work {
        backup::prune(store);
        for tree in &plan.trees {
            std::fs::remove_dir_all(tree).at(tree)?;
        }
        for directory in &plan.empty_directories {
            // Only the empty ones go.
            let _ = std::fs::remove_dir(directory);
        }
    }
    Ok(plans)
}

/// Removes the temporary files of a run that was killed. One that will not go does no harm.
fn sweep(plan: &Plan) {
    let targets = Vec::from_iter(plan.steps().map(|step| fs::link_target(&step.path)));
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
    Err(notice!("host-command", step = host_command.summary, words).into())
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

fn set_symlink(path: &Path, target: Option<&Path>) -> io::Result<()> {
    match target {
        Some(target) => Staged::symlink(path, target)?.publish(),
        None => std::fs::remove_file(path),
    }
}

fn changed_meanwhile(path: &Path) -> Error {
    Error::from(notice!("changed-meanwhile", path)).of_kind(ErrorKind::Stale)
}

enum Undo {
    RemoveDirectory,
    RemoveBackup,
    RemoveLock,
    SetMode(u32),
    Symlink(Option<PathBuf>),
    MoveFrom(PathBuf),
    /// Puts the old file back, or removes the new one, unless somebody has written it since.
    Put {
        written: Option<Vec<u8>>,
        old: Option<Staged>,
    },
}

impl Undo {
    fn run(self, path: &Path) -> io::Result<()> {
        match self {
            // A directory or a lock file that stays does no harm.
            Undo::RemoveDirectory => std::fs::remove_dir(path).or(Ok(())),
            Undo::RemoveLock => std::fs::remove_file(path).or(Ok(())),
            Undo::RemoveBackup => {
                std::fs::remove_dir_all(path)?;
                path.parent()
                    .map_or(Ok(()), |backups| Undo::RemoveDirectory.run(backups))
            }
            Undo::SetMode(mode) => std::fs::set_permissions(path, Permissions::from_mode(mode)),
            Undo::Symlink(target) => set_symlink(path, target.as_deref()),
            // If a hook has made the directory again, the old one is still read where it is.
            Undo::MoveFrom(_) if path.exists() => Ok(()),
            Undo::MoveFrom(place) => std::fs::rename(place, path),
            Undo::Put { written, .. } if !fs::read(path).is_ok_and(|now| now == written) => {
                Err(io::ErrorKind::AlreadyExists.into())
            }
            Undo::Put { old: Some(old), .. } => old.sync().and_then(Staged::publish),
            Undo::Put { old: None, .. } => std::fs::remove_file(path),
        }
    }

    fn is_of_a_file(&self) -> bool {
        !matches!(
            self,
            Undo::RemoveDirectory | Undo::RemoveBackup | Undo::RemoveLock
        )
    }
}

/// The old files are staged ahead, so undoing needs no space on the disk.
#[derive(Default)]
struct Transaction {
    undo: Vec<(PathBuf, Undo)>,
}

impl Transaction {
    /// Each phase is done for all hosts before the next.
    fn write(&mut self, work: &[(&Store, &mut Plan)], progress: Progress) -> Result<()> {
        let mut steps = Vec::new();
        for (store, plan) in work {
            for (phase, step) in plan.phased_steps() {
                steps.push((phase, *store, step));
            }
        }
        steps.sort_by_key(|(phase, ..)| *phase);
        let directories = steps.partition_point(|(phase, ..)| *phase == Phase::Directories);
        for (_, store, step) in &steps[..directories] {
            self.step(store, step)?;
        }
        for (_, plan) in work {
            if let Some(directory) = &plan.backup {
                fs::create_private_dir(directory).at(directory)?;
                self.undo.push((directory.clone(), Undo::RemoveBackup));
                backup::save(directory, plan)?;
            }
        }
        for (number, (_, store, step)) in steps.iter().enumerate().skip(directories) {
            self.step(store, step)?;
            progress(number + 1, steps.len());
        }
        Ok(())
    }

    /// Returns the files that stay changed. It stops at the first that cannot be put back, because
    /// an entry needs all that was written before it, and the backup.
    fn roll_back(mut self) -> Vec<PathBuf> {
        while let Some((path, undo)) = self.undo.pop() {
            if undo.run(&path).is_err() {
                self.undo.retain(|(_, undo)| undo.is_of_a_file());
                let earlier = self.undo.into_iter();
                return earlier.map(|(path, _)| path).chain([path]).collect();
            }
        }
        Vec::new()
    }

    fn step(&mut self, store: &Store, step: &Step) -> Result<()> {
        let path = step.path.as_path();
        let mut on_failure = |undo| self.undo.push((path.to_owned(), undo));
        match &step.action {
            FileAction::CreateDirectory => {
                on_failure(Undo::RemoveDirectory);
                let for_all_users = store.is_for_all_users() && !path.starts_with(store.backups());
                create_directories(path, for_all_users).at(path)
            }
            FileAction::SetMode(mode) => {
                let old = fs::mode(path);
                std::fs::set_permissions(path, Permissions::from_mode(*mode)).at(path)?;
                if let Some(old) = old {
                    on_failure(Undo::SetMode(old));
                }
                Ok(())
            }
            FileAction::Symlink(target) => {
                // A hook has made the directory since the plan was made, or since it was moved away.
                if path.is_dir() && !path.is_symlink() {
                    return Err(changed_meanwhile(path));
                }
                let old = std::fs::read_link(path).ok();
                set_symlink(path, target.as_deref()).at(path)?;
                on_failure(Undo::Symlink(old));
                Ok(())
            }
            FileAction::MoveTo(place) => {
                std::fs::rename(path, place).at(path)?;
                on_failure(Undo::MoveFrom(place.clone()));
                Ok(())
            }
            FileAction::Write(bytes, attributes) => {
                let path = fs::link_target(path);
                let staged = Staged::new(&path, bytes, *attributes).and_then(Staged::sync);
                self.replace(step, Some(staged.at(&path)?), Some(bytes.to_vec()))
            }
            FileAction::HardLink(file) => {
                let staged = Staged::hard_link(&fs::link_target(path), file).at(path)?;
                self.replace(step, Some(staged), fs::read(file)?)
            }
            FileAction::Remove => self.replace(step, None, None),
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

    /// `written` is what the file holds once `staged` has taken its place.
    fn replace(
        &mut self,
        step: &Step,
        staged: Option<Staged>,
        written: Option<Vec<u8>>,
    ) -> Result<()> {
        let path = fs::link_target(&step.path);
        let stage = |(bytes, attributes)| Staged::new(&path, bytes, attributes);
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
            if current == written {
                return Ok(());
            }
            return Err(changed_meanwhile(&path));
        }
        match staged {
            Some(staged) => staged.publish().at(&path)?,
            None => std::fs::remove_file(&path).at(&path)?,
        }
        self.undo.push((path, Undo::Put { written, old }));
        Ok(())
    }
}
