//! The plan that installs, upgrades or repairs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::plan::{FileAction, Nature, Phase, Plan, Step};
use super::remove::{block_file, strip, take_back};
use crate::error::Result;
use crate::host::{Host, OwnFile, Request, SharedFile};
use crate::policy::edit::Setting;
use crate::policy::{self, HostKind, Policy};
use crate::receipt::{Receipt, Written};
use crate::sys::fs::{self, Attributes};
use crate::sys::{clock, env};
use crate::{assets, fence, text};

/// What the person asks for.
#[derive(Clone, Default)]
pub struct Goal {
    pub sites: Vec<String>,
    pub consent: bool,
    /// The text of an `iris.toml` that takes the place of the installed one.
    pub replayed: Option<String>,
    /// Changes to `iris.toml`.
    pub settings: Vec<Setting>,
    /// Moves the auditor to the local backend this once.
    pub local_auditor: bool,
}

impl Goal {
    /// The text of `iris.toml` as it will be, and its meaning.
    pub fn policy(&self, host: &dyn Host) -> Result<(String, Policy)> {
        let path = host.store().policy();
        let installed = if self.replayed.is_some() { self.replayed.clone() } else { fs::read_text(&path)? };
        let source = installed.unwrap_or_else(|| assets::DEFAULT_POLICY.to_owned());
        Policy::parse(&source, &path)?;
        let source = policy::edit::apply(&source, &self.settings);
        let mut policy = Policy::parse(&source, &path)?;
        policy.setup.local_auditor |= self.local_auditor;
        Ok((source, policy))
    }
}

struct Planner<'a> {
    host: &'a dyn Host,
    plan: Plan,
    receipt: Receipt,
    now: SystemTime,
}

pub fn converge(host: &dyn Host, goal: &Goal) -> Result<Plan> {
    let (store, old) = (host.store(), Receipt::load(host.store())?);
    let (source, policy) = goal.policy(host)?;
    // Whole seconds, which every file system stores exactly: Hermes compares a script's time as text.
    let now = UNIX_EPOCH + Duration::from_secs(clock::now().as_second().unsigned_abs());
    let mut wanted = host.wanted(&Request {
        sites: &goal.sites,
        policy: &policy,
        receipt: &old,
        consent: goal.consent,
        now,
        removing: false,
    })?;
    let mut plan = Plan::default();
    plan.notes = wanted.notes;
    plan.commands_last = wanted.commands;
    plan.needs_consent.extend(wanted.needs_consent);
    let mut planner = Planner { host, plan, receipt: old.clone(), now };
    planner.receipt.sites.extend(wanted.sites.iter().cloned());
    let protected = planner.receipt.protected().filter(|site| !wanted.retired.contains_key(*site)).cloned().collect();
    planner.receipt.host_program = wanted.host_program;

    let binary = OwnFile {
        path: store.binary(),
        site: None,
        bytes: crate::sys::process::own_binary()?.into(),
        executable: true,
    };
    wanted.files.insert(0, binary);
    wanted.files.iter().try_for_each(|file| planner.own_file(file))?;
    planner.policy_file(&source, protected)?;
    wanted.edits.extend(instructions_file(&policy)?);
    wanted.edits.iter().try_for_each(|file| planner.shared_file(file))?;

    // What an earlier run wrote for these sites and is no longer wanted goes last, when nothing names it any more.
    let Planner { mut plan, mut receipt, .. } = planner;
    let paths = wanted.files.iter().map(|file| &file.path).chain(wanted.edits.iter().map(|file| &file.path));
    let current: BTreeSet<_> = paths.map(|path| Receipt::key(host.root(), path)).collect();
    let is_touched =
        |site: &str| wanted.retired.contains_key(site) || wanted.sites.iter().any(|(name, _)| name == site);
    let in_hand = |written: &Written| written.site.as_deref().is_none_or(is_touched);
    let is_leftover = |key: &PathBuf, written: &Written| !current.contains(key) && in_hand(written);
    let retired: Vec<_> = wanted.retired.values().flatten().collect();
    for file in retired.iter().rev() {
        strip(&mut plan, store, file, old.written(host.root(), &file.path), false)?;
    }
    for (key, written) in old.files.iter().filter(|(key, written)| is_leftover(key, written)) {
        let path = host.root().join(key);
        if retired.iter().all(|file| file.path != path) {
            take_back(&mut plan, host, &path, written)?;
        }
    }
    let created = plan.create_directories(&wanted.directories);
    receipt.directories.extend(
        created.iter().filter(|path| !host.root().starts_with(path)).map(|path| Receipt::key(host.root(), path)),
    );
    plan.write_receipt(Phase::Intent, store, &receipt)?;
    // The receipt lists leftovers until they are gone, so that the run after a kill still finds them.
    receipt.files.retain(|key, written| !is_leftover(key, written));
    receipt.sites.retain(|site, _| !wanted.retired.contains_key(site));
    plan.write_receipt(Phase::Record, store, &receipt)?;
    plan.drop_spare_originals(store, &receipt)?;
    Ok(plan)
}

fn instructions_file(policy: &Policy) -> Result<Option<SharedFile>> {
    let path = policy.guards.instructions_file.as_ref().map(|path| env::absolute(Path::new(path))).transpose()?;
    Ok(path.map(|path| block_file(&path, fence::instruction(&policy.guards))))
}

impl Planner<'_> {
    fn own_file(&mut self, file: &OwnFile) -> Result<()> {
        let (store, key, before) =
            (self.host.store(), Receipt::key(self.host.root(), &file.path), fs::read(&file.path)?);
        let nature = if file.path == store.binary() { Nature::Program } else { Nature::Own };
        let is_current = before.as_deref() == Some(&file.bytes);
        let original = match (self.receipt.files.get(&key), &before) {
            (Some(written), _) => written.original.clone(),
            // Somebody made it by hand. It is set aside, and comes back when we leave.
            (None, Some(theirs)) if !is_current && nature == Nature::Own => {
                Some(self.plan.keep_original(store, theirs))
            }
            (None, _) => None,
        };
        self.receipt.files.insert(
            key,
            Written { sha256: text::sha256(&file.bytes), site: file.site.clone(), original, ..Written::default() },
        );
        let mode = if file.executable { 0o755 } else { 0o644 };
        if is_current {
            self.tighten(&file.path, mode & 0o500);
        } else {
            let attributes = Attributes { mode, owner: None, modified: Some(self.now) };
            self.plan.add(
                Phase::Files,
                Step::new(&file.path, before, FileAction::Write(file.bytes.clone(), attributes), nature),
            );
        }
        if let Some(directory) = file.path.parent() {
            self.tighten(directory, 0);
        }
        Ok(())
    }

    /// Gives the owner the `needed` permissions, and takes writing away from others.
    fn tighten(&mut self, path: &Path, needed: u32) {
        let Some(mode) = fs::mode(path) else { return };
        let wanted = (mode | needed) & !fs::bits_that_let_others_write(path);
        if wanted != mode && !self.plan.steps_in(Phase::Files).iter().any(|step| step.path == path) {
            self.plan.add(Phase::Files, Step::new(path, None, FileAction::SetMode(wanted), Nature::Own));
        }
    }

    fn policy_file(&mut self, source: &str, protected: Vec<String>) -> Result<()> {
        let path = self.host.store().policy();
        let listed =
            (self.host.kind() == HostKind::Hermes).then(|| ("setup.profiles", Some(protected.iter().collect())));
        let source = policy::edit::apply(source, listed.as_slice());
        let file = SharedFile::new(path.clone(), None, Box::new(|text| Ok(text.to_owned())));
        if let Some(mut step) = Step::for_config(self.host.store(), &file, fs::read_text(&path)?, Some(source))? {
            if step.before.is_none() {
                step.nature = Nature::Own;
            }
            if let FileAction::Write(_, attributes) = &mut step.action {
                attributes.mode &= !fs::bits_that_let_others_write(&path);
            }
            self.plan.add(Phase::Files, step);
        }
        self.tighten(&path, 0o400);
        self.tighten(&self.host.store().installed, 0);
        Ok(())
    }

    fn shared_file(&mut self, file: &SharedFile) -> Result<()> {
        let before = fs::read_text(&file.path)?;
        let text = before.as_deref().unwrap_or_default();
        let after = (file.add)(text).map_err(|error| error.with_snippet(file.snippet.clone()))?;
        if after == text {
            return Ok(());
        }
        let (store, key) = (self.host.store(), Receipt::key(self.host.root(), &file.path));
        let (checksum, sha256) = (text::sha256(text), text::sha256(&after));
        // A run that was killed may have recorded this very edit without making it.
        let is_known = |written: &Written| {
            [&checksum, &sha256].contains(&&written.sha256) || written.original.as_ref() == Some(&checksum)
        };
        let (original, adopted) = match self.receipt.files.get(&key) {
            Some(written) if is_known(written) => (written.original.clone(), written.adopted),
            _ if before.is_none() => (None, false),
            // Changed by someone since we wrote it: what comes back later is their version without us.
            Some(_) => (Some(self.plan.keep_original(store, (file.strip)(text)?.as_bytes())), false),
            None => (Some(self.plan.keep_original(store, text.as_bytes())), (file.strip)(text)? != text),
        };
        self.receipt.files.insert(key, Written { sha256, site: file.site.clone(), shared: true, original, adopted });
        let step = Step::for_config(store, file, before, Some(after));
        self.plan.add(Phase::Entries, step.map_err(|error| error.with_snippet(file.snippet.clone()))?);
        Ok(())
    }
}
