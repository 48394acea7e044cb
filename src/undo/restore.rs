//! Bringing a loss back. What that replaces is saved first, and nothing is deleted.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::call::{CallInfo, Undo};
use super::comparison::{have_same_bytes, have_same_journals};
use super::entry::{self, Content, Entry, on_disk};
use super::loss::{Fate, Loss, LostFile, PATIENCE};
use super::sqlite::{self, INDEX, JOURNALS, with_ending};
use super::store::{Locked, Need};
use super::unit::{Kind, RECORD, Unit};
use super::{copies, record, refs};
use crate::error::{AtPath, Error, Result};
use crate::i18n::{notice, t};
use crate::sys::fs::{self, Attributes, Staged};
use crate::sys::git::Repository;

/// For reading from git and for saving what is replaced.
const TIME: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// What is there has changed since the call.
    ReplaceNewer,
    /// A directory is in a file's place, or the other way round, and gets another name.
    MoveAside,
    Replace,
    Create,
    /// It would weaken the hooks.
    Protected,
    NoCopy,
    /// It is as it was.
    Nothing,
}

pub struct Step {
    pub file: LostFile,
    pub action: Action,
    /// The file that has the bytes.
    pub source: Option<PathBuf>,
    now: Option<Entry>,
}

pub struct Restoration {
    pub loss: Loss,
    pub steps: Vec<Step>,
    /// Has the blobs that were read from git.
    _blobs: tempfile::TempDir,
}

#[derive(Default)]
pub struct Restored {
    pub count: usize,
    /// The id under which what was replaced is kept.
    pub replaced: Option<String>,
    pub failures: Vec<Error>,
}

impl Action {
    pub fn writes(self) -> bool {
        self <= Action::Create
    }

    /// It touches something that is newer than the loss.
    pub fn needs_yes(self) -> bool {
        matches!(self, Action::ReplaceNewer | Action::MoveAside)
    }
}

impl Step {
    /// What it saves before it writes.
    fn replaced(&self) -> Option<&Entry> {
        let replaces = matches!(self.action, Action::Replace | Action::ReplaceNewer);
        self.now
            .as_ref()
            .filter(|now| replaces && !now.is_directory())
    }
}

impl Restoration {
    /// A line for each file, the weightiest first, and no more than `most` for each action.
    pub fn preview(&self, home: &Path, most: usize) -> Vec<String> {
        let mut steps = Vec::from_iter(&self.steps);
        let has_files = steps.iter().any(|step| !step.file.entry.is_directory());
        steps.retain(|it| {
            !(has_files && it.file.entry.is_directory() && it.action >= Action::Create)
        });
        steps.retain(|step| step.action != Action::Nothing);
        steps.sort_by_key(|step| step.action);
        let mut lines = Vec::new();
        for group in steps.chunk_by(|one, other| one.action == other.action) {
            for Step { file, action, .. } in group.iter().take(most) {
                let path = self.loss.shown(&file.entry.path, home);
                lines.push(t!("undo-step", action, path));
            }
            if group.len() > most {
                lines.push(t!("undo-steps-more", count = group.len() - most));
            }
        }
        lines
    }
}

impl Restored {
    /// `command` is what a person types before `undo`.
    pub fn lines(&self, command: &str) -> Vec<String> {
        let way_back = self
            .replaced
            .iter()
            .map(|id| t!("undo-way-back", command, id));
        [t!("undo-done", count = self.count)]
            .into_iter()
            .chain(way_back)
            .collect()
    }
}

impl Undo<'_> {
    /// What bringing back these paths of a loss would do, or with none all of it. `weakens` is given
    /// a path and the file with the bytes for it.
    pub fn plan(
        &self,
        loss: Loss,
        paths: &[PathBuf],
        weakens: &dyn Fn(&Path, Option<&Path>) -> bool,
    ) -> Result<Restoration> {
        let store = self.store.unlocked()?;
        let mut units = store.units.iter();
        let unit = units.find(|unit| unit.is_restorable() && unit.key == loss.id);
        let directory = store.path(unit.ok_or_else(|| notice!("undo-expired", id = loss.id))?);
        let files = chosen(&loss, paths)?;
        let blobs = fs::scratch("iris-undo-")?;
        for repository in &loss.repositories {
            let is_its = |file: &&&LostFile| {
                Repository::innermost(&loss.repositories, &file.entry.path) == Some(repository)
            };
            let ids = files
                .iter()
                .filter(is_its)
                .filter_map(|it| match &it.entry.content {
                    Content::Git(id) => Some((id.as_str(), blobs.path().join(id))),
                    _ => None,
                });
            let mut ids = Vec::from_iter(ids);
            ids.sort();
            ids.dedup();
            ids.retain(|(_, file)| !file.exists());
            // What git cannot give is listed as having no copy.
            if !ids.is_empty() {
                let git = repository.open(self.env, Instant::now() + TIME);
                let _ = git.and_then(|git| git.extract(&ids));
            }
        }
        let step = |file: &LostFile| {
            let source = match &file.entry.content {
                Content::Copy(copy) => Some(copies::path_of(&directory, *copy)),
                Content::Git(id) => Some(blobs.path().join(id)),
                _ => None,
            };
            // A power cut can leave a copy short. A database may have grown while it was copied.
            let size = file.entry.version.size;
            let is_whole = |it: &PathBuf| {
                it.metadata()
                    .is_ok_and(|copy| copy.len() == size || sqlite::is_database(it, copy.len()))
            };
            let source = source.filter(is_whole);
            Step {
                file: file.clone(),
                action: Action::Create,
                source,
                now: None,
            }
        };
        let mut steps = Vec::from_iter(files.into_iter().map(step));
        keep_newer_stashes(&mut steps, blobs.path())?;
        choose_actions(&mut steps);
        for step in steps.iter_mut().filter(|step| step.action.writes()) {
            if weakens(&step.file.entry.path, step.source.as_deref()) {
                step.action = Action::Protected;
            }
        }
        Ok(Restoration {
            steps,
            loss,
            _blobs: blobs,
        })
    }

    /// `by` describes this undo, for the record of what it replaces.
    pub fn restore(&self, restoration: &mut Restoration, by: CallInfo) -> Result<Restored> {
        let mut locked = self.store.lock(Instant::now() + PATIENCE)?;
        locked.pinned.push(restoration.loss.id.clone());
        let steps = &mut restoration.steps;
        // Files may have changed while the person read the preview.
        choose_actions(steps);
        let mut saved = save_replaced(&mut locked, steps, by)?;
        let mut restored = Restored::default();
        let kept = saved
            .iter()
            .flat_map(|(_, loss)| &loss.files)
            .filter(|it| it.is_kept());
        let kept = std::collections::HashSet::<_>::from_iter(kept.map(|it| it.entry.path.clone()));
        for step in steps.iter().filter(|step| step.action.writes()) {
            let path = &step.file.entry.path;
            if step.replaced().is_some() && !kept.contains(path) {
                restored
                    .failures
                    .push(notice!("undo-cannot-save", path).into());
                continue;
            }
            match write(step, &restoration.loss.id).at(path) {
                Ok(()) => restored.count += usize::from(!step.file.entry.is_directory()),
                Err(error) => restored.failures.push(error),
            }
        }
        // Last and from the inside out, since a directory's mode may forbid writing in it.
        for step in steps.iter().rev().filter(|step| step.action.writes()) {
            let Entry {
                path, mode, owner, ..
            } = &step.file.entry;
            if step.file.entry.is_directory() && path.is_dir() {
                let (user, group) = owner_to_give(*owner).unzip();
                let given = std::os::unix::fs::chown(path, user, group)
                    .and_then(|()| std::fs::set_permissions(path, Permissions::from_mode(*mode)));
                restored.failures.extend(given.at(path).err());
            }
        }
        if let Some((unit, loss)) = &mut saved {
            for file in &mut loss.files {
                let now = Entry::at(&file.entry.path).map(Entry::with_journal);
                file.after = now.map(|now| now.version.of_contents());
            }
            record::write(&locked.path(unit).join(RECORD), loss)?;
            restored.replaced = Some(loss.id.clone());
        }
        Ok(restored)
    }
}

/// The files at or below the paths, and the lost directories above those.
fn chosen<'l>(loss: &'l Loss, paths: &[PathBuf]) -> Result<Vec<&'l LostFile>> {
    let has = |path: &Path| {
        loss.files
            .iter()
            .any(|file| file.entry.path.starts_with(path))
    };
    if let Some(path) = paths.iter().find(|path| !has(path)) {
        return Err(Error::usage(notice!(
            "undo-no-such-path",
            path,
            id = loss.id
        )));
    }
    let is_chosen = |file: &&LostFile| {
        let own = &file.entry.path;
        let is_related = |path: &PathBuf| {
            own.starts_with(path) || (file.entry.is_directory() && path.starts_with(own))
        };
        paths.is_empty() || paths.iter().any(is_related)
    };
    Ok(loss.files.iter().filter(is_chosen).collect())
}

/// Looks at what is in each file's place. A directory's step comes before those of its files.
fn choose_actions(steps: &mut [Step]) {
    let mut cleared: Vec<PathBuf> = Vec::new();
    for step in steps.iter_mut().filter(|step| step.action.writes()) {
        let path = &step.file.entry.path;
        let is_cleared = cleared.iter().any(|it| path.starts_with(it));
        step.now = Entry::at(path)
            .filter(|_| !is_cleared)
            .map(Entry::with_journal);
        step.action = match action_for(&step.file, step.source.as_deref(), step.now.as_ref()) {
            Action::MoveAside if is_cleared => Action::Create,
            action => action,
        };
        cleared.extend((step.action == Action::MoveAside).then(|| path.clone()));
    }
}

/// The stash is a log, and a ref for its last line. Stashes made since the loss go on top.
fn keep_newer_stashes(steps: &mut [Step], scratch: &Path) -> Result<()> {
    let mut logs = steps
        .iter()
        .filter(|it| it.file.entry.path.ends_with("logs/refs/stash"));
    let Some((log, Some(copy))) = logs.next().map(|it| (&it.file.entry.path, &it.source)) else {
        return Ok(());
    };
    let Some((log, top)) = refs::joined_stashes(&fs::read_lossily(copy)?, &fs::read_lossily(log)?)
    else {
        return Ok(());
    };
    for step in steps
        .iter_mut()
        .filter(|it| it.file.entry.path.ends_with("refs/stash"))
    {
        let is_log = step.file.entry.path.ends_with("logs/refs/stash");
        let source = scratch.join(if is_log { "stashes" } else { "stash" });
        fs::write_private(&source, if is_log { &log } else { &top })?;
        step.source = Some(source);
    }
    Ok(())
}

fn action_for(file: &LostFile, source: Option<&Path>, now: Option<&Entry>) -> Action {
    let old = &file.entry;
    if old.is_file() && source.is_none() {
        return Action::NoCopy;
    }
    let Some(now) = now else {
        // A pipe or a device holds nothing that could be saved.
        let is_special = old.path.symlink_metadata().is_ok();
        return if is_special {
            Action::MoveAside
        } else {
            Action::Create
        };
    };
    let is_same = match source {
        Some(source) if now.is_file() => {
            now.mode == old.mode
                && have_same_bytes(source, &now.path)
                && (!sqlite::is_database(source, old.version.size)
                    || have_same_journals(source, &now.path))
        }
        _ => now.content == old.content,
    };
    match () {
        // A directory gets its mode last, so an undo that was killed has left it private.
        () if is_same && old.is_directory() && now.mode != old.mode => Action::Replace,
        () if is_same => Action::Nothing,
        () if now.is_directory() || old.is_directory() => Action::MoveAside,
        () if file.after == Some(now.version.of_contents()) => Action::Replace,
        () => Action::ReplaceNewer,
    }
}

/// Records what the steps will replace as a loss of its own, before any of it is touched.
fn save_replaced(
    locked: &mut Locked,
    steps: &[Step],
    by: CallInfo,
) -> Result<Option<(Unit, Loss)>> {
    let began = entry::now();
    let mut loss = Loss {
        id: Loss::id_for(began, "undo"),
        began,
        call: by,
        is_late: false,
        repositories: Vec::new(),
        files: Vec::from_iter(steps.iter().filter_map(|step| {
            Some(LostFile {
                entry: step.replaced()?.clone(),
                fate: Fate::Replaced,
                in_git: None,
                // What the call itself left is no loss.
                is_scratch: step.action == Action::Replace,
                after: None,
            })
        })),
    };
    let bytes = loss
        .files
        .iter()
        .map(|it| it.entry.bytes() + it.entry.bytes_listed());
    let bytes = bytes.sum::<u64>() + 2 * on_disk(0);
    if loss.files.is_empty() || locked.room(bytes, Need::Pressing).0 < bytes {
        return Ok(None);
    }
    let mut unit = locked.begin(Kind::Partial, &loss.id)?;
    locked.grow(&mut unit, bytes, Need::Pressing)?;
    let entries = loss.files.iter_mut().map(|file| &mut file.entry);
    let mut files = Vec::from_iter(entries.filter(|entry| entry.is_file()));
    copies::keep(&mut files, &locked.path(&unit), Instant::now() + TIME);
    loss.files.retain(LostFile::is_kept);
    record::write(&locked.path(&unit).join(RECORD), &loss)?;
    let is_real = loss.real_losses().next().is_some();
    locked.change(&mut unit, |unit| {
        unit.kind = if is_real { Kind::Loss } else { Kind::Minor }
    })?;
    Ok(Some((unit, loss)))
}

/// Only root can give a file away.
fn owner_to_give(owner: (u32, u32)) -> Option<(u32, u32)> {
    nix::unistd::geteuid().is_root().then_some(owner)
}

fn write(step: &Step, id: &str) -> io::Result<()> {
    let Entry { path, content, .. } = &step.file.entry;
    if step.action == Action::MoveAside {
        let names = (1..).map(|n| with_ending(path, &format!(".before-undo-{id}-{n}")));
        let mut free = names.filter(|name| name.symlink_metadata().is_err());
        std::fs::rename(path, free.next().unwrap_or_default())?;
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    match (content, &step.source) {
        (Content::Link(target), _) => Staged::symlink(path, target)?.publish(),
        (_, Some(source)) => write_file(step, source),
        _ => fs::create_private_dir(path),
    }
}

fn write_file(step: &Step, source: &Path) -> io::Result<()> {
    let Entry {
        path,
        mode,
        owner,
        version,
        ..
    } = &step.file.entry;
    let then = UNIX_EPOCH + Duration::from_nanos(version.modified.max(0).cast_unsigned());
    let attributes = Attributes {
        mode: *mode,
        owner: owner_to_give(*owner),
        // With its old time, a build would take what it made of the replaced file for newer.
        modified: step.now.is_none().then_some(then),
    };
    let stage = |from: &Path, to: &Path| Staged::read_from(to, File::open(from)?, attributes);
    let staged = stage(source, path)?;
    let was_database = step
        .now
        .as_ref()
        .is_some_and(|now| sqlite::is_database(path, now.version.size));
    if was_database || sqlite::is_database(source, source.metadata()?.len()) {
        // SQLite would apply the present log to the old file. It is saved with its database.
        for ending in JOURNALS.into_iter().chain([INDEX]) {
            let (kept, own) = (with_ending(source, ending), with_ending(path, ending));
            if was_database || ending == INDEX {
                fs::unless_missing(std::fs::remove_file(&own))?;
            } else if own.exists() {
                std::fs::rename(&own, with_ending(&own, ".before-undo"))?;
            }
            if kept.exists() {
                stage(&kept, &own)?.publish()?;
            }
        }
    }
    staged.publish()
}
