//! `~/.iris-undo`: the copies of all of a user's agents, and the room that they may take.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::entry::now;
use super::rebuildable::CACHE_TAG;
use super::tree::Gap;
use super::unit::{KEPT, Kind, OPEN, Unit};
use crate::error::{AtPath, Result};
use crate::policy;
use crate::store::UNDO_DIRECTORY;
use crate::sys::fs;

/// Where the home is a host's own directory, as in a container, its backup skips this name.
const LEFT_OUT_OF_BACKUPS: &str = "checkpoints";
const MOST_MINOR: usize = 500;
const MOST_PROJECTS: usize = 20;
/// A real loss that is younger never makes way for anything.
const PROTECTED_FOR: Duration = Duration::from_secs(86_400);

pub struct UndoStore {
    /// What `uninstall --purge` removes.
    pub root: PathBuf,
    directory: PathBuf,
    pub limits: policy::Undo,
}

/// The store, while nobody else changes it.
pub struct Locked<'a> {
    pub store: &'a UndoStore,
    /// The oldest first.
    pub units: Vec<Unit>,
    /// The keys of units that must not make way.
    pub pinned: Vec<String>,
    _lock: Option<File>,
}

/// What may make way for a write.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Minor changes and other projects.
    Spare,
    /// Older real losses too. It is for what a call is sure to destroy.
    Pressing,
}

impl UndoStore {
    /// The one in a home. A live test has one in a directory of its own.
    pub fn below(home: &Path, limits: &policy::Undo) -> UndoStore {
        let root = home.join(UNDO_DIRECTORY);
        UndoStore {
            directory: root.join(LEFT_OUT_OF_BACKUPS),
            root,
            limits: limits.clone(),
        }
    }

    pub fn path(&self, unit: &Unit) -> PathBuf {
        unit.path_in(&self.directory)
    }

    pub fn exists(&self) -> bool {
        self.directory.exists()
    }

    fn units_in(&self, group: &str) -> Result<Vec<Unit>> {
        let paths = fs::list(&self.directory.join(group))?;
        Ok(paths.iter().filter_map(|path| Unit::parse(path)).collect())
    }

    pub fn open_calls(&self) -> Result<Vec<Unit>> {
        self.units_in(OPEN)
    }

    /// For a look that changes nothing.
    pub fn unlocked(&self) -> Result<Locked<'_>> {
        let mut units = [self.units_in(OPEN)?, self.units_in(KEPT)?].concat();
        units.sort_by_key(|unit| unit.time);
        Ok(Locked {
            store: self,
            units,
            pinned: Vec::new(),
            _lock: None,
        })
    }

    /// Also removes what has expired, and what a kill has left half done.
    pub fn lock(&self, deadline: Instant) -> Result<Locked<'_>> {
        if !self.directory.join(KEPT).exists() {
            self.create()?;
        }
        let path = self.directory.join("lock");
        let patience = deadline.saturating_duration_since(Instant::now());
        let lock = fs::lock_path(&path, patience).at(&path)?;
        let mut locked = Locked {
            _lock: Some(lock),
            ..self.unlocked()?
        };
        for unit in locked.units.clone() {
            if unit.kind == Kind::Partial || age(&unit) > self.limits.keep {
                locked.remove(&unit)?;
            }
        }
        Ok(locked)
    }

    /// Backup programs heed the tag, and a home that is a repository the `.gitignore`.
    fn create(&self) -> Result<()> {
        let tag = "Signature: 8a477f597d28d172789f06886806bc55\n";
        fs::write_private(&self.root.join(CACHE_TAG), tag)?;
        fs::write_private(&self.root.join(".gitignore"), "*\n")?;
        let groups = [OPEN, KEPT].map(|group| self.directory.join(group));
        groups
            .iter()
            .try_for_each(|it| fs::create_private_dir(it).at(it))
    }

    /// Whether recent losses leave room for nothing but small files.
    pub fn is_full(&self) -> Result<bool> {
        let wanted = self.limits.max_size / 32;
        Ok(self.unlocked()?.room(wanted, Need::Pressing).0 < wanted)
    }

    /// What can be written before the last tenth of the disk. Less than nothing once that is reached.
    pub fn room_on_disk(&self) -> i128 {
        let mut above = self.directory.ancestors();
        match above.find_map(|path| nix::sys::statvfs::statvfs(path).ok()) {
            // Some file systems count no blocks at all.
            Some(disk) if disk.blocks() > 0 => {
                let blocks = i128::from(disk.blocks_available()) - i128::from(disk.blocks() / 10);
                blocks * i128::from(disk.fragment_size())
            }
            _ => self.limits.max_size.into(),
        }
    }
}

pub fn age(unit: &Unit) -> Duration {
    Duration::from_nanos(now().saturating_sub(unit.time).max(0).cast_unsigned())
}

impl Locked<'_> {
    pub fn path(&self, unit: &Unit) -> PathBuf {
        self.store.path(unit)
    }

    pub fn find(&self, kind: Kind, key: &str) -> Option<Unit> {
        let mut units = self.units.iter();
        units
            .find(|unit| unit.kind == kind && unit.key == key)
            .cloned()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.kind == kind)
    }

    /// The calls that rest on a look at this project.
    pub fn calls_in(&self, project: &str) -> impl Iterator<Item = &Unit> {
        let calls = self.of_kind(Kind::Call);
        calls.filter(move |call| self.path(call).join(project).exists())
    }

    /// What may make way, in that order. A large loss goes before a small one.
    fn expendable(&self, need: Need) -> Vec<Unit> {
        let projects = self.of_kind(Kind::Project);
        let idle = projects.filter(|project| self.calls_in(&project.key).next().is_none());
        let mut losses = Vec::from_iter(self.of_kind(Kind::Loss));
        losses.retain(|loss| need == Need::Pressing && age(loss) > PROTECTED_FOR);
        losses.sort_by_key(|loss| std::cmp::Reverse(loss.bytes));
        let all = self.of_kind(Kind::Minor).chain(idle).chain(losses);
        all.filter(|unit| !self.pinned.contains(&unit.key))
            .cloned()
            .collect()
    }

    /// What is free for a write of that size, and which limit sets that. A large write leaves a
    /// sixteenth of the store, so that there is always room for small ones.
    fn free(&self, bytes: u64) -> (i128, Gap) {
        let most = self.store.limits.max_size;
        let reserved = if bytes > most / 64 { most / 16 } else { 0 };
        let used: u64 = self.units.iter().map(|unit| unit.bytes).sum();
        let in_store = i128::from(most - reserved) - i128::from(used);
        match self.store.room_on_disk() {
            on_disk if on_disk < in_store => (on_disk, Gap::Disk),
            _ => (in_store, Gap::Size),
        }
    }

    /// The most of `wanted` bytes for which room could be made, and the limit that cuts it short.
    pub fn room(&self, wanted: u64, need: Need) -> (u64, Gap) {
        let (mut free, limit) = self.free(wanted);
        if free < wanted.into() {
            free += i128::from(self.expendable(need).iter().map(|it| it.bytes).sum::<u64>());
        }
        (free.clamp(0, wanted.into()) as u64, limit)
    }

    /// Before a write into a unit: makes room for what `room` has granted, and counts it.
    pub fn grow(&mut self, unit: &mut Unit, bytes: u64, need: Need) -> Result<()> {
        let mut lacking = i128::from(bytes) - self.free(bytes).0;
        if lacking > 0 {
            for other in self.expendable(need) {
                if lacking > 0 && other != *unit {
                    lacking -= i128::from(other.bytes);
                    self.remove(&other)?;
                }
            }
        }
        self.change(unit, |unit| unit.bytes += bytes)
    }

    /// An empty unit.
    pub fn begin(&mut self, kind: Kind, key: &str) -> Result<Unit> {
        let unit = Unit {
            time: now(),
            kind,
            key: key.to_owned(),
            bytes: 0,
        };
        let path = self.path(&unit);
        fs::create_private_dir(&path).at(&path)?;
        self.units.push(unit.clone());
        Ok(unit)
    }

    pub fn change(&mut self, unit: &mut Unit, change: impl FnOnce(&mut Unit)) -> Result<()> {
        let before = unit.clone();
        change(unit);
        let path = self.path(&before);
        std::fs::rename(&path, self.path(unit)).at(&path)?;
        for known in self.units.iter_mut().filter(|known| **known == before) {
            *known = unit.clone();
        }
        Ok(())
    }

    pub fn remove(&mut self, unit: &Unit) -> Result<()> {
        let mut unit = unit.clone();
        self.change(&mut unit, |unit| unit.kind = Kind::Partial)?;
        self.units.retain(|known| *known != unit);
        let path = self.path(&unit);
        match std::fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at(&path),
            _ => Ok(()),
        }
    }

    /// Removes the oldest minor changes and projects past their number.
    pub fn trim(&mut self) -> Result<()> {
        for (kind, most) in [(Kind::Minor, MOST_MINOR), (Kind::Project, MOST_PROJECTS)] {
            let excess = self.of_kind(kind).count().saturating_sub(most);
            if excess > 0 {
                let oldest = self.expendable(Need::Spare).into_iter();
                for unit in oldest.filter(|unit| unit.kind == kind).take(excess) {
                    self.remove(&unit)?;
                }
            }
        }
        Ok(())
    }
}
