//! Before a call: keeping what it may destroy, and saying what cannot be kept.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::{Duration, Instant};

use nix::unistd::{AccessFlags, access};

use super::call::{CallInfo, Cause, Destination, OpenCall, Undo, Worth};
use super::entry::{self, Content, on_disk};
use super::named::{Named, Search};
use super::project::take_smallest;
use super::store::{Locked, Need};
use super::survey::Survey;
use super::tree::Gap;
use super::unit::{Kind, RECORD, Unit};
use super::{copies, rebuildable, record};
use crate::error::{AtPath, Error, Result};
use crate::gate::{AtRisk, Risk, Target, Unsaved, is_env_file_name};
use crate::policy::RuleId;
use crate::sys::fs;
use crate::sys::git::Repository;

/// All of a save. The gate as a whole has ten seconds.
const TIME: Duration = Duration::from_secs(6);
/// A look at a project comes around every program, and so has less.
const TIME_FOR_PROJECTS: Duration = Duration::from_secs(3);
/// To ask git about what could not be copied in time.
const EXTRA_TIME: Duration = Duration::from_millis(1_500);
/// What one call keeps of files that it may not destroy, or that nobody would miss.
const SPARE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Saving {
    pub unsaved: Vec<Unsaved>,
    /// The disk has no room for a look at the project.
    pub is_disk_full: bool,
    /// Why the store could not be written.
    pub fault: Option<Error>,
}

impl Undo<'_> {
    /// With no `key`, nothing is written: it only says what a save would leave out.
    pub fn save(&self, info: &CallInfo, at_risk: &AtRisk, key: Option<&str>) -> Saving {
        if !self.store.limits.enabled {
            return self.unsaved_while_off(info, at_risk);
        }
        let (since, deadline) = (entry::now(), Instant::now() + TIME);
        let worth = self.worth(info);
        let mut survey = self.survey(&at_risk.targets, &worth, deadline);
        let mut saving = Saving::default();
        let mut gap = None;
        if let Some(key) = key {
            saving.fault = note_owners(&mut survey.search, &worth, since).err();
            let call = OpenCall {
                info: info.clone(),
                goes_on: at_risk.leaves_running,
                ..OpenCall::default()
            };
            match self.keep(&mut survey, &at_risk.targets, &worth, call, key, deadline) {
                Ok(limit) => gap = limit,
                Err(error) => {
                    survey.forget_copies();
                    gap = Some(if error.notice.id == "io-full" {
                        Gap::Disk
                    } else {
                        Gap::Store
                    });
                    self.add_discarded(&mut survey, &at_risk.targets, deadline + EXTRA_TIME);
                    saving.fault = Some(error);
                }
            }
            saving.is_disk_full = gap == Some(Gap::Disk);
        } else if at_risk.may_destroy() {
            self.add_discarded(&mut survey, &at_risk.targets, deadline);
            gap = self.foresee(&mut survey.search.named, &worth);
        }
        let Search { named, gaps, .. } = &mut survey.search;
        self.leave_to_git(named, &worth, deadline + EXTRA_TIME);
        let lacking = named.iter().filter(|named| is_lacking(named, &worth));
        let mut causes =
            BTreeMap::from_iter(lacking.map(|it| (it.target, gap.unwrap_or(Gap::Size))));
        causes.extend(gaps.iter().copied().filter(|(index, _)| {
            let start = at_risk.targets[*index].path.start();
            !worth.is_temporary(&start.join("*")) && worth.own.made(&start).is_none()
        }));
        saving
            .unsaved
            .extend(causes.into_iter().map(|(index, gap)| Unsaved {
                target: at_risk.targets[index].clone(),
                cause: gap.into(),
            }));
        saving
    }

    /// Whoever has switched undo off is not asked about each file. But git's discards and a SQLite
    /// file then have nothing behind them, and their own rules want to know.
    fn unsaved_while_off(&self, info: &CallInfo, at_risk: &AtRisk) -> Saving {
        let mut targets = at_risk.targets.clone();
        targets.retain(|target| target.rule != RuleId::Unsaved);
        let (worth, deadline) = (self.worth(info), Instant::now() + TIME);
        let mut survey = self.survey(&targets, &worth, deadline);
        self.add_discarded(&mut survey, &targets, deadline);
        let named = survey
            .search
            .named
            .iter()
            .filter(|it| is_lacking(it, &worth));
        let indices = BTreeSet::from_iter(named.map(|it| it.target));
        let unsaved = indices.into_iter().map(|index| Unsaved {
            target: targets[index].clone(),
            cause: Gap::Off.into(),
        });
        Saving {
            unsaved: unsaved.collect(),
            ..Saving::default()
        }
    }

    /// For tools that work in a container or on another machine, where nothing can be kept. Whether
    /// a file is there cannot be seen either, so one that is written counts as new unless it is an
    /// env file.
    pub fn unsaved_elsewhere(&self, info: &CallInfo, at_risk: &AtRisk) -> Saving {
        let worth = self.worth(info);
        let (mut saving, mut created) = (Saving::default(), Vec::new());
        for target in &at_risk.targets {
            let (start, name) = (target.path.start(), target.path.name());
            let is_lost = match target.risk {
                Risk::Delete { .. } | Risk::Discard(_) | Risk::DropRef(_) | Risk::Mirror { .. } => {
                    true
                }
                Risk::Replace | Risk::CopyOver { .. }
                    if is_env_file_name(&name) || target.rule != RuleId::Unsaved =>
                {
                    true
                }
                Risk::Replace | Risk::CopyOver { .. } | Risk::Create => {
                    created.extend(target.path.rest().is_empty().then_some(start));
                    continue;
                }
                Risk::Edit | Risk::Program | Risk::Checkout => false,
            };
            let mut names = start
                .iter()
                .filter_map(|name| name.to_str())
                .chain([&*name]);
            let is_scratch = (!self.store.limits.enabled && target.rule == RuleId::Unsaved)
                || target.is_vague
                || names.any(rebuildable::is_cache_name)
                || rebuildable::is_output_name(&name)
                || rebuildable::is_disposable_name(&name)
                || worth.is_temporary(&start.join(&name))
                || created.contains(&start)
                || worth.own.made(&start).is_some();
            saving
                .unsaved
                .extend((is_lost && !is_scratch).then(|| Unsaved {
                    target: target.clone(),
                    cause: Gap::Remote.into(),
                }));
        }
        saving.fault = worth.own.add(&created, entry::now()).err();
        saving
    }

    /// Writes the call's unit. Returns the limit that has left something out, if one has.
    fn keep(
        &self,
        survey: &mut Survey,
        targets: &[Target],
        worth: &Worth,
        mut call: OpenCall,
        key: &str,
        deadline: Instant,
    ) -> Result<Option<Gap>> {
        let has_discard = targets.iter().any(|it| matches!(it.risk, Risk::Discard(_)));
        let is_idle = survey.search.named.is_empty() && survey.packed_refs.is_empty();
        if is_idle && survey.projects.is_empty() && !has_discard {
            return Ok(None);
        }
        let early = deadline.min(Instant::now() + TIME_FOR_PROJECTS);
        let projects = survey.projects.iter();
        let looks = projects.filter_map(|(root, cause)| Some((self.look_at(root, early)?, *cause)));
        let looks = Vec::from_iter(looks);
        for (look, cause) in &looks {
            self.add_tracked(&mut survey.search, &look.tree.left_out, 0, *cause);
        }
        let mut locked = self.store.lock(deadline)?;
        self.close_oldest_call(&mut locked)?;
        let mut unit = locked.begin(Kind::Partial, key)?;
        let mut gap = keep_named(
            &mut locked,
            &mut unit,
            &mut survey.search.named,
            worth,
            deadline,
        )?;
        let mut has_all_discarded = looks.iter().any(|(_, cause)| *cause == Cause::Discard);
        for (look, cause) in looks {
            let (key, early) = (
                look.key.clone(),
                deadline.min(Instant::now() + TIME_FOR_PROJECTS),
            );
            let limit = self.keep_project(&mut locked, look, &mut unit, early)?;
            has_all_discarded &= limit.is_none();
            gap = gap.or(limit);
            call.projects.extend(
                locked
                    .path(&unit)
                    .join(&key)
                    .exists()
                    .then_some((key, cause)),
            );
        }
        if has_discard && !has_all_discarded {
            self.add_discarded(survey, targets, deadline);
            let named = &mut survey.search.named;
            gap = keep_named(&mut locked, &mut unit, named, worth, deadline)?.or(gap);
        }
        self.leave_to_git(&mut survey.search.named, worth, deadline + EXTRA_TIME);
        for (mut entry, id) in std::mem::take(&mut survey.packed_refs) {
            let copy = entry::now();
            fs::write_private(
                &copies::path_of(&locked.path(&unit), copy),
                format!("{id}\n"),
            )?;
            entry.content = Content::Copy(copy);
            call.named.push((entry, Cause::Named));
        }
        let named = survey.search.named.iter();
        call.named
            .extend(named.map(|it| (it.entry.clone(), it.cause)));
        call.destinations
            .extend(survey.search.destinations.drain(..).map(Destination));
        let record = record::encode(&call);
        let bytes = on_disk(record.len() as u64) + on_disk(0);
        let (room, limit) = locked.room(bytes, Need::Spare);
        if room < bytes {
            locked.remove(&unit)?;
            survey.forget_copies();
            return Ok(Some(limit));
        }
        locked.grow(&mut unit, bytes, Need::Spare)?;
        let path = locked.path(&unit).join(RECORD);
        io::Write::write_all(&mut fs::open_append(&path).at(&path)?, &record).at(&path)?;
        locked.change(&mut unit, |unit| {
            (unit.kind, unit.time) = (Kind::Call, entry::now())
        })?;
        locked.trim()?;
        Ok(gap)
    }

    /// Marks as kept what a save would keep.
    fn foresee(&self, named: &mut [Named], worth: &Worth) -> Option<Gap> {
        let mut lacking = Vec::from_iter(named.iter_mut().filter(|it| is_lacking(it, worth)));
        let bytes = lacking.iter().map(|it| it.entry.bytes()).sum();
        if bytes == 0 {
            return None;
        }
        let room = self
            .store
            .unlocked()
            .map(|store| store.room(bytes, Need::Pressing));
        match room {
            Ok((room, limit)) if room < bytes => return Some(limit),
            Ok(_) => lacking.retain(|it| access(&it.entry.path, AccessFlags::R_OK).is_ok()),
            Err(_) => return Some(Gap::Store),
        }
        lacking
            .iter_mut()
            .for_each(|it| it.entry.content = Content::Copy(0));
        Some(Gap::Unreadable)
    }

    /// What could not be copied is still safe if git has it, and the call leaves git's objects alone.
    fn leave_to_git(&self, named: &mut [Named], worth: &Worth, deadline: Instant) {
        let Some(first) = named.iter().find(|it| is_lacking(it, worth)) else {
            return;
        };
        let Some(repository) = Repository::around(&first.entry.path) else {
            return;
        };
        if named
            .iter()
            .any(|it| it.entry.path.starts_with(repository.common.join("objects")))
        {
            return;
        }
        let lacking = named.iter_mut().filter(|it| is_lacking(it, worth));
        let mut files = Vec::from_iter(lacking.map(|it| &mut it.entry));
        // If git fails, they stay as not kept.
        let _ = repository
            .open(self.env, deadline)
            .and_then(|git| git.identify(&mut files));
    }
}

/// Notes which files are the conversation's own from now on, and which are not.
fn note_owners(search: &mut Search, worth: &Worth, since: i64) -> Result<()> {
    let own = &worth.own;
    let entries = search.named.iter().map(|named| &named.entry);
    // The person has written to these, and this call's edit must not hide that.
    let taken_over =
        entries.filter(|it| it.is_file() && own.made(&it.path).is_some() && !own.has(it));
    search
        .set_aside
        .extend(taken_over.map(|it| it.path.clone()));
    search.created.retain(|path| !worth.is_temporary(path));
    own.add_persons(&search.set_aside)?;
    own.add(&search.created, since)?;
    own.note_call_began(since)
}

/// Whether it is a file that the call will destroy and a person would miss, and has no copy.
fn is_lacking(named: &Named, worth: &Worth) -> bool {
    let Named { entry, is_sure, .. } = named;
    *is_sure
        && entry.content == Content::NotKept
        && !worth.is_disposable(entry)
        && (named.cause == Cause::Discard || !worth.own.has(entry))
}

/// What the call is sure to destroy is copied whole, at the cost of older losses if need be. If it
/// does not fit, it shares the spare room with the rest.
fn keep_named(
    locked: &mut Locked,
    unit: &mut Unit,
    named: &mut [Named],
    worth: &Worth,
    deadline: Instant,
) -> Result<Option<Gap>> {
    let listed: u64 = named.iter().map(|it| it.entry.bytes_listed()).sum::<u64>() + 4 * on_disk(0);
    let (mut pressing, mut spare) = (Vec::new(), Vec::new());
    for named in named
        .iter_mut()
        .filter(|it| it.entry.content == Content::NotKept)
    {
        match is_lacking(named, worth) {
            true => pressing.push(&mut named.entry),
            false => spare.push(&mut named.entry),
        }
    }
    let mut gap = None;
    if !pressing.is_empty() {
        let bytes = take_smallest(&mut pressing, u64::MAX) + listed;
        let (room, limit) = locked.room(bytes, Need::Pressing);
        if room == bytes {
            locked.grow(unit, bytes, Need::Pressing)?;
            let failure = copies::keep(&mut pressing, &locked.path(unit), deadline);
            locked.change(unit, |unit| unit.bytes -= listed)?;
            gap = failure.as_ref().map(Gap::of);
        } else {
            gap = Some(limit);
            spare.append(&mut pressing);
        }
    }
    if !spare.is_empty() {
        let wanted = take_smallest(&mut spare, SPARE_BYTES);
        let room = locked.room(wanted + listed, Need::Spare).0;
        let bytes = take_smallest(&mut spare, room.saturating_sub(listed));
        locked.grow(unit, bytes, Need::Spare)?;
        copies::keep(&mut spare, &locked.path(unit), deadline);
    }
    Ok(gap)
}
