//! After a call: finding what it has really lost, and keeping only that.

use std::time::{Duration, Instant};

use super::call::{CallInfo, Cause, OpenCall, Undo};
use super::changes::{Change, Changes};
use super::entry::{self, Content, Entry, on_disk};
use super::loss::{Fate, Loss, LostFile, PATIENCE};
use super::own_files::OwnFiles;
use super::project::Snapshot;
use super::store::{Locked, age};
use super::unit::{Kind, RECORD, Unit};
use super::{copies, in_git, record};
use crate::error::Result;
use crate::sys::git::Repository;

/// For the lock, and again for the work. The hosts give the hook fifteen seconds or more.
const TIME: Duration = Duration::from_secs(5);
/// How long a call that may still be running is watched.
const WATCHED_FOR: Duration = Duration::from_secs(3_600);
const MOST_OPEN: usize = 32;

impl Undo<'_> {
    /// When a call has ended. One that `goes_on` in the background stays watched.
    pub fn settle(&self, key: &str, goes_on: bool) -> Result<Option<Loss>> {
        let Some((mut locked, unit)) = self.open_call(key, TIME)? else {
            return Ok(None);
        };
        let mut call: OpenCall = record::read(&locked.path(&unit).join(RECORD))?;
        let loss = self.find_loss(&mut locked, &unit, &call, false)?;
        if goes_on && !call.goes_on {
            call.goes_on = true;
            record::write(&locked.path(&unit).join(RECORD), &call)?;
        } else if !call.goes_on {
            locked.remove(&unit)?;
        }
        Ok(loss)
    }

    /// When a call is refused after all.
    pub fn forget(&self, key: &str) -> Result<()> {
        let call = self.open_call(key, Duration::from_secs(1))?;
        call.map_or(Ok(()), |(mut locked, unit)| locked.remove(&unit))
    }

    /// An earlier call with the same key was refused by the person, or is still running.
    fn open_call(&self, key: &str, patience: Duration) -> Result<Option<(Locked<'_>, Unit)>> {
        if self.store.open_calls()?.iter().all(|call| call.key != key) {
            return Ok(None);
        }
        let locked = self.store.lock(Instant::now() + patience)?;
        let calls = locked.of_kind(Kind::Call);
        let latest = calls.filter(|call| call.key == key).last().cloned();
        Ok(latest.map(|unit| (locked, unit)))
    }

    /// What is written from now until the conversation's next call is not the agent's.
    pub fn note_pause(&self, conversation: &str) -> Result<()> {
        OwnFiles::of(self.installation, conversation).note_call_ended()
    }

    /// Between turns: settles the calls of a conversation's main agent, and any that are overdue. On
    /// a host whose calls can `outlast` a turn unannounced, those with a program stay watched.
    pub fn settle_turn(&self, host: &str, conversation: &str, outlast: bool) -> Result<Vec<Loss>> {
        let prefix = || CallInfo::prefix_for(host, conversation, "");
        let is_due = |call: &Unit| call.key.starts_with(&prefix()) || age(call) > WATCHED_FOR;
        if !self.store.open_calls()?.iter().any(is_due) {
            return Ok(Vec::new());
        }
        let mut locked = self.store.lock(Instant::now() + TIME)?;
        let is_over = |call: &OpenCall| !call.goes_on && (!outlast || call.projects.is_empty());
        self.settle_open(&mut locked, is_due, is_over)
    }

    /// The oldest first. Calls whose end no hook has seen are looked at now.
    pub fn losses(&self) -> Result<Vec<Result<Loss>>> {
        if !self.store.exists() {
            return Ok(Vec::new());
        }
        let mut locked = self.store.lock(Instant::now() + PATIENCE)?;
        self.settle_open(&mut locked, |_| true, |_| false)?;
        let mut units = Vec::from_iter(locked.units.iter().filter(|it| it.is_restorable()));
        units.sort_by_key(|unit| unit.time);
        Ok(units.into_iter().map(|unit| locked.loss(unit)).collect())
    }

    /// Keeps the calls whose end no hook hears of from filling the store.
    pub fn close_oldest_call(&self, locked: &mut Locked) -> Result<()> {
        if locked.of_kind(Kind::Call).count() >= MOST_OPEN {
            let oldest = locked.of_kind(Kind::Call).next().cloned();
            self.settle_open(locked, |call| Some(call) == oldest.as_ref(), |_| true)?;
        }
        Ok(())
    }

    fn settle_open(
        &self,
        locked: &mut Locked,
        is_due: impl Fn(&Unit) -> bool,
        is_over: impl Fn(&OpenCall) -> bool,
    ) -> Result<Vec<Loss>> {
        let (started, mut losses) = (Instant::now(), Vec::new());
        let due = Vec::from_iter(locked.of_kind(Kind::Call).filter(|it| is_due(it)).cloned());
        // The latest first, so that a loss goes to the call that was nearest to it.
        for unit in due.iter().rev().take_while(|_| started.elapsed() < TIME) {
            let call = record::read::<OpenCall>(&locked.path(unit).join(RECORD));
            let Ok(call) = call else {
                locked.remove(unit)?;
                continue;
            };
            losses.extend(self.find_loss(locked, unit, &call, true)?);
            if is_over(&call) || age(unit) > WATCHED_FOR {
                locked.remove(unit)?;
            }
        }
        Ok(losses)
    }

    /// Compares what was saved with the disk, and stores the difference.
    fn find_loss(
        &self,
        locked: &mut Locked,
        unit: &Unit,
        call: &OpenCall,
        is_late: bool,
    ) -> Result<Option<Loss>> {
        let deadline = Instant::now() + TIME;
        let mut changes = Changes::new(self, &call.info, deadline);
        let mut repositories: Vec<Repository> = Vec::new();
        let own = locked.path(unit);
        let (named, causes): (Vec<_>, Vec<_>) = call.named.iter().cloned().unzip();
        changes.compare(&named, |at| causes[at], [&own, &own], false);
        for (key, cause) in &call.projects {
            let snapshot: Snapshot = record::read(&own.join(key))?;
            let project = locked.find(Kind::Project, key);
            let project = project.map_or(own.clone(), |it| locked.path(&it));
            changes.compare(&snapshot.entries, |_| *cause, [&project, &own], true);
            repositories.extend(snapshot.repositories.into_iter().map(|it| it.0));
        }
        changes.drop_repeats();
        if is_late {
            changes.drop_recorded(locked, unit.time, call.goes_on);
        }
        let destinations = call.destinations.iter().map(|it| it.0.clone());
        let moved_to = changes.find_moves(destinations.collect());
        if !is_late {
            changes.note_own(moved_to, unit.time)?;
        }
        let mut changes = changes.found;
        let repositories = in_git::mark(self, &mut changes, &repositories, deadline);
        let counts = |change: &Change| {
            let LostFile {
                entry,
                fate,
                in_git,
                ..
            } = &change.file;
            let is_checked_out = change.cause == Cause::Checkout && *in_git != Some(false);
            let tells = change.file.is_kept() || change.file.is_real_loss();
            *fate != Fate::Moved
                && !is_checked_out
                && tells
                && (!entry.is_directory() || change.cause == Cause::Named)
        };
        if !changes.iter().any(counts) {
            return Ok(None);
        }
        let loss = Loss {
            id: Loss::id_for(entry::now(), &unit.key),
            began: unit.time,
            call: call.info.clone(),
            is_late,
            repositories,
            files: Vec::new(),
        };
        self.store_loss(locked, changes, loss).map(Some)
    }

    fn store_loss(
        &self,
        locked: &mut Locked,
        changes: Vec<Change>,
        mut loss: Loss,
    ) -> Result<Loss> {
        let mut unit = locked.begin(Kind::Partial, &loss.id)?;
        let directory = locked.path(&unit);
        for Change {
            mut file, copies, ..
        } in changes
        {
            if copies::link(&copies, &directory, &file.entry).is_err() {
                file.entry.content = Content::NotKept;
            }
            loss.files.push(file);
        }
        loss.files
            .sort_by(|one, other| one.entry.path.cmp(&other.entry.path));
        for repository in &loss.repositories {
            in_git::copy_out(self, locked, &mut unit, repository, &mut loss.files)?;
        }
        record::write(&locked.path(&unit).join(RECORD), &loss)?;
        let entries = || loss.files.iter().map(|file| &file.entry);
        let listed = on_disk(entries().map(Entry::bytes_listed).sum()) + on_disk(0);
        let is_real = loss.real_losses().any(LostFile::is_kept);
        locked.change(&mut unit, |unit| {
            unit.kind = if is_real { Kind::Loss } else { Kind::Minor };
            unit.time = loss.began;
            unit.bytes = listed + entries().map(Entry::bytes_kept).sum::<u64>();
        })?;
        locked.trim().map(|()| loss)
    }
}
