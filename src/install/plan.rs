//! A plan: the steps from what is on disk to what should be, in an order that is safe to stop in.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::host::{HostCommand, SharedFile, Shown, Unapproved};
use crate::i18n::notice;
use crate::receipt::Receipt;
use crate::site::Site;
use crate::store::Store;
use crate::sys::fs::{self, Attributes};
use crate::sys::user;
use crate::text;

/// The phases run in this order. Stopped anywhere, no entry names a file that is not there, and
/// the receipt knows all that the next run has to take back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Directories,
    /// Copies of what we are about to change, for an uninstall to bring back.
    Originals,
    /// The binary that several hosts share.
    SharedBinary,
    /// The binary and the launchers. An old binary may not know the new policy's keys.
    Files,
    Policy,
    /// Links to and from the shared directory. A linked host's policy counts for all hosts, so it
    /// is written first.
    Links,
    /// The receipt, listing both what is about to be written and what is about to go.
    Intent,
    /// Unapproved and configs: from here on a host runs the hooks, or no longer does.
    Entries,
    /// Files that no entry names any more.
    Leftovers,
    /// The receipt as it stays, or its removal.
    Record,
    SpareOriginals,
}

#[derive(Default)]
pub struct Plan {
    phases: BTreeMap<Phase, Vec<Step>>,
    pub commands_first: Vec<HostCommand>,
    pub commands_last: Vec<HostCommand>,
    /// Directories to remove afterwards, with all that is in them.
    pub trees: Vec<PathBuf>,
    /// Directories to remove afterwards, if they are empty.
    pub empty_directories: Vec<PathBuf>,
    pub needs_consent: BTreeSet<Unapproved>,
    /// The sites whose working hooks would give way to some that lack consent.
    pub endangered: Vec<Site>,
    pub notes: Vec<String>,
    /// Where the transaction has put what it replaced.
    pub backup: Option<PathBuf>,
}

pub struct Step {
    pub path: PathBuf,
    /// What the file held when the plan was made. The step fails if it holds anything else by then.
    pub before: Option<Vec<u8>>,
    pub action: FileAction,
    pub kind: FileKind,
    pub lock: Option<PathBuf>,
    /// `None` for a file that all sites share.
    pub site: Option<Site>,
}

pub enum FileAction {
    CreateDirectory,
    Write(Cow<'static, [u8]>, Attributes),
    /// Makes it a hard link to this file, which an earlier phase has written.
    HardLink(PathBuf),
    /// Makes it a symbolic link with this target, or removes one.
    Symlink(Option<PathBuf>),
    MoveTo(PathBuf),
    SetMode(u32),
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    /// Bookkeeping: not shown, and not backed up.
    Internal,
    /// The binary: shown, but too large to back up.
    Program,
    /// A file that is ours whole.
    Own,
    /// A file that a person edits: its changes are shown line by line.
    Config(Shown),
}

impl Step {
    pub fn new(path: &Path, before: Option<Vec<u8>>, action: FileAction, kind: FileKind) -> Step {
        Step {
            path: path.to_owned(),
            before,
            action,
            kind,
            lock: None,
            site: None,
        }
    }

    /// Makes a person's file hold `after`, or removes it. The owner stays, and so does the mode,
    /// unless the file gets credentials.
    pub fn for_config(
        store: &Store,
        file: &SharedFile,
        before: Option<String>,
        after: Option<String>,
    ) -> Result<Option<Step>> {
        if before == after {
            return Ok(None);
        }
        let path = &file.path;
        let owner = user::other_owner(path);
        let is_foreign_link = |step: &Path| step.is_symlink() && user::other_owner(step).is_some();
        if owner.is_some() && path.ancestors().any(is_foreign_link) {
            return Err(notice!("foreign-link", path).into());
        }
        let attributes = match Attributes::of(path) {
            Some(old) => Attributes {
                mode: old.mode & if file.gets_credentials { 0o700 } else { 0o7777 },
                modified: None,
                ..old
            },
            None => Attributes {
                owner,
                ..new_file_attributes(store)
            },
        };
        let is_mounted_read_only = fs::require_writable(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::ReadOnlyFilesystem);
        if is_mounted_read_only {
            return Err(notice!("read-only-mount", path).into());
        }
        if attributes.mode & 0o200 == 0 {
            return Err(notice!("read-only", path).into());
        }
        let action = match after {
            Some(text) => FileAction::Write(text.into_bytes().into(), attributes),
            None => FileAction::Remove,
        };
        Ok(Some(Step {
            path: path.clone(),
            before: before.map(String::into_bytes),
            action,
            kind: FileKind::Config(file.shown),
            lock: file.lock.clone(),
            site: file.site.clone(),
        }))
    }

    /// `None` if the file is not there.
    pub fn removal(path: &Path, kind: FileKind) -> Result<Option<Step>> {
        let remove = |bytes| Step::new(path, Some(bytes), FileAction::Remove, kind);
        Ok(fs::read(path)?.map(remove))
    }

    pub fn internal(path: &Path, action: FileAction) -> Step {
        Step::new(path, None, action, FileKind::Internal)
    }

    pub fn at(self, site: &Option<Site>) -> Step {
        Step {
            site: site.clone(),
            ..self
        }
    }

    pub fn is_shown(&self) -> bool {
        self.kind != FileKind::Internal
    }

    pub fn is_backed_up(&self) -> bool {
        matches!(self.kind, FileKind::Own | FileKind::Config(_))
    }

    pub fn written(&self) -> Option<&[u8]> {
        match &self.action {
            FileAction::Write(bytes, _) => Some(bytes),
            _ => None,
        }
    }

    pub fn verb(&self) -> &'static str {
        match self.action {
            FileAction::Remove => "remove",
            FileAction::SetMode(_) => "chmod",
            _ if self.before.is_some() => "update",
            _ => "create",
        }
    }
}

impl Plan {
    pub fn add(&mut self, phase: Phase, step: impl Into<Option<Step>>) {
        self.phases.entry(phase).or_default().extend(step.into());
    }

    pub fn steps_in(&self, phase: Phase) -> &[Step] {
        self.phases.get(&phase).map_or(&[], Vec::as_slice)
    }

    pub fn has_step(&self, phase: Phase, path: &Path) -> bool {
        self.steps_in(phase).iter().any(|step| step.path == path)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.phases.values().flatten()
    }

    pub fn phased_steps(&self) -> impl Iterator<Item = (Phase, &Step)> {
        let phases = self.phases.iter();
        phases.flat_map(|(phase, steps)| steps.iter().map(|step| (*phase, step)))
    }

    pub fn commands(&self) -> impl Iterator<Item = &HostCommand> {
        self.commands_first.iter().chain(&self.commands_last)
    }

    pub fn is_empty(&self) -> bool {
        self.steps().next().is_none() && self.commands().next().is_none() && self.trees.is_empty()
    }

    pub fn remove_own(&mut self, phase: Phase, path: &Path, kind: FileKind) -> Result<()> {
        self.add(phase, Step::removal(path, kind)?);
        Ok(())
    }

    /// A symbolic link, as into dotfiles, is the person's. It stays, and so does its target.
    pub fn remove_policy(&mut self, store: &Store) -> Result<()> {
        if store.policy().is_symlink() {
            return Ok(());
        }
        self.remove_own(Phase::Record, &store.policy(), FileKind::Own)
    }

    /// Makes these paths of the policy hold `text`. A change that several show is shown once.
    pub fn write_policy(&mut self, store: &Store, paths: &[PathBuf], text: &str) -> Result<()> {
        for path in paths {
            let file = SharedFile::changed_for_good(path.clone(), None);
            let before = fs::read_text(path)?;
            let Some(mut step) = Step::for_config(store, &file, before, Some(text.to_owned()))?
            else {
                continue;
            };
            let planned = self.steps_in(Phase::Policy);
            if planned.iter().any(|shown| shown.before == step.before) {
                step.kind = FileKind::Internal;
            } else if step.before.is_none() {
                step.kind = FileKind::Own;
            }
            if let FileAction::Write(_, attributes) = &mut step.action {
                attributes.mode &= !fs::bits_that_let_others_write(path);
            }
            self.add(Phase::Policy, step);
        }
        Ok(())
    }

    /// A plan can write the receipt twice. Only the first write is shown and backed up.
    pub fn write_receipt(&mut self, phase: Phase, store: &Store, receipt: &Receipt) -> Result<()> {
        let path = store.receipt();
        let (before, kind) = match self.steps_in(Phase::Intent).first().and_then(Step::written) {
            Some(intent) => (Some(intent.to_vec()), FileKind::Internal),
            None => (fs::read(&path)?, FileKind::Own),
        };
        let after = receipt.to_json().into_bytes();
        if before.as_ref() != Some(&after) {
            let action = FileAction::Write(after.into(), new_file_attributes(store));
            self.add(phase, Step::new(&path, before, action, kind));
        }
        Ok(())
    }

    /// Keeps what a file held before we first touched it, and returns the name to find it by.
    pub fn keep_original(&mut self, store: &Store, bytes: &[u8]) -> String {
        let checksum = text::sha256(bytes);
        let path = store.original(&checksum);
        if !self.has_step(Phase::Originals, &path) && !path.exists() {
            let action = FileAction::Write(bytes.to_vec().into(), Attributes::PRIVATE);
            self.add(Phase::Originals, Step::internal(&path, action));
        }
        checksum
    }

    /// Removes the originals that the receipt no longer names.
    pub fn drop_spare_originals(&mut self, store: &Store, receipt: &Receipt) -> Result<()> {
        if self.steps().next().is_none() {
            return Ok(());
        }
        let files = receipt.files.values();
        let used = BTreeSet::from_iter(files.filter_map(|file| file.original.as_deref()));
        for path in fs::list(&store.originals())? {
            let name = fs::name_of(&path);
            if !used.contains(name) && !name.starts_with('.') {
                self.remove_own(Phase::SpareOriginals, &path, FileKind::Internal)?;
            }
        }
        Ok(())
    }

    /// Creates every directory that a step or the host needs, and returns those that were missing.
    pub fn create_directories(&mut self, wanted: &[PathBuf]) -> BTreeSet<PathBuf> {
        let created = self.steps().filter_map(|step| match &step.action {
            FileAction::MoveTo(path) => Some(path),
            FileAction::Write(..) | FileAction::HardLink(_) | FileAction::Symlink(Some(_)) => {
                Some(&step.path)
            }
            _ => None,
        });
        let needed = created
            .filter_map(|path| path.parent())
            .chain(wanted.iter().map(PathBuf::as_path));
        let missing: BTreeSet<_> = needed
            .flat_map(|directory| directory.ancestors().take_while(|step| !step.exists()))
            .map(Path::to_owned)
            .collect();
        for path in &missing {
            if !self.has_step(Phase::Directories, path) {
                let step = Step::internal(path, FileAction::CreateDirectory);
                self.add(Phase::Directories, step);
            }
        }
        missing
    }
}

fn new_file_attributes(store: &Store) -> Attributes {
    let mode = if store.is_for_all_users() {
        0o644
    } else {
        0o600
    };
    Attributes {
        mode,
        ..Attributes::PRIVATE
    }
}
