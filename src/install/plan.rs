//! A plan: the steps from what is on disk to what should be, in an order that is safe to stop in.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::host::{HostCommand, SharedFile};
use crate::i18n::notice;
use crate::receipt::Receipt;
use crate::store::Store;
use crate::sys::fs::{self, Attributes};
use crate::sys::user;
use crate::text;

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub commands_first: Vec<HostCommand>,
    pub commands_last: Vec<HostCommand>,
    /// Directories to remove afterwards, with all that is in them.
    pub trees: Vec<PathBuf>,
    /// Directories to remove afterwards, if they are empty.
    pub empty_directories: Vec<PathBuf>,
    pub needs_consent: Vec<String>,
    pub notes: Vec<String>,
    pub for_all_users: bool,
    /// Where the transaction has put what it replaced.
    pub backup: Option<PathBuf>,
}

pub struct Step {
    pub path: PathBuf,
    /// What the file held when the plan was made. The step fails if it holds anything else by then.
    pub before: Option<Vec<u8>>,
    pub action: Action,
    pub nature: Nature,
    pub lock: Option<PathBuf>,
    pub telling_lines: Option<&'static str>,
    pub shown_values: Option<&'static str>,
}

pub enum Action {
    CreateDirectory,
    Write(Cow<'static, [u8]>, Attributes),
    SetMode(u32),
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Nature {
    /// Copies for undoing: not shown, and not backed up.
    Internal,
    /// The binary: shown, but too large to back up.
    Program,
    /// A file that is ours whole.
    Own,
    /// A file that a person edits: its changes are shown line by line.
    Config,
}

impl Step {
    pub fn new(path: &Path, before: Option<Vec<u8>>, action: Action, nature: Nature) -> Step {
        Step { path: path.to_owned(), before, action, nature, lock: None, telling_lines: None, shown_values: None }
    }

    pub fn is_shown(&self) -> bool {
        self.nature != Nature::Internal && !matches!(self.action, Action::CreateDirectory)
    }

    pub fn verb(&self) -> &'static str {
        match self.action {
            Action::Remove => "remove",
            Action::SetMode(_) => "chmod",
            _ if self.before.is_some() => "update",
            _ => "create",
        }
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.commands().next().is_none() && self.trees.is_empty()
    }

    pub fn commands(&self) -> impl Iterator<Item = &HostCommand> {
        self.commands_first.iter().chain(&self.commands_last)
    }

    pub fn new_file_attributes(&self) -> Attributes {
        Attributes { mode: if self.for_all_users { 0o644 } else { 0o600 }, ..Attributes::PRIVATE }
    }

    /// The step that makes a person's file hold `after`, or removes it, keeping its mode, owner and links.
    pub fn config_step(
        &self,
        file: &SharedFile,
        before: Option<String>,
        after: Option<String>,
    ) -> Result<Option<Step>> {
        if before == after {
            return Ok(None);
        }
        let refuse = |id: &str| Error::from(notice!(id, path = file.path.display())).with_snippet(file.snippet.clone());
        let owner = user::other_owner(&file.path);
        if owner.is_some() && file.path.ancestors().any(|step| step.is_symlink() && user::other_owner(step).is_some()) {
            return Err(refuse("foreign-link"));
        }
        let attributes = Attributes::of(&file.path)
            .map_or(Attributes { owner, ..self.new_file_attributes() }, |old| Attributes { modified: None, ..old });
        if attributes.mode & 0o200 == 0 {
            return Err(refuse("read-only"));
        }
        let action = after.map_or(Action::Remove, |text| Action::Write(text.into_bytes().into(), attributes));
        Ok(Some(Step {
            lock: file.lock.clone(),
            telling_lines: file.telling_lines,
            shown_values: file.shown_values,
            ..Step::new(&file.path, before.map(String::into_bytes), action, Nature::Config)
        }))
    }

    pub fn remove_own(&mut self, path: &Path, nature: Nature) -> Result<()> {
        self.steps.extend(fs::read(path)?.map(|bytes| Step::new(path, Some(bytes), Action::Remove, nature)));
        Ok(())
    }

    /// A second write in one plan follows on from the first, which is the one that is shown and backed up.
    pub fn write_receipt(&mut self, store: &Store, receipt: &Receipt) -> Result<()> {
        let (path, after) = (store.receipt(), receipt.to_json().into_bytes());
        let (before, nature) = match self.steps.iter().rfind(|step| step.path == path).map(|step| &step.action) {
            Some(Action::Write(planned, _)) => (Some(planned.to_vec()), Nature::Internal),
            _ => (fs::read(&path)?, Nature::Own),
        };
        if before.as_ref() != Some(&after) {
            self.steps.push(Step::new(&path, before, Action::Write(after.into(), self.new_file_attributes()), nature));
        }
        Ok(())
    }

    /// Keeps what a file held before we first touched it, and returns the name to find it by.
    pub fn keep_original(&mut self, store: &Store, bytes: &[u8]) -> String {
        let checksum = text::sha256(bytes);
        let path = original_path(store, &checksum);
        if !path.exists() && self.steps.iter().all(|step| step.nature != Nature::Internal || step.path != path) {
            self.steps.push(Step::new(
                &path,
                None,
                Action::Write(bytes.to_vec().into(), Attributes::PRIVATE),
                Nature::Internal,
            ));
        }
        checksum
    }

    /// Removes the originals that the receipt no longer names.
    pub fn drop_unused_originals(&mut self, store: &Store, receipt: &Receipt) -> Result<()> {
        if self.steps.is_empty() {
            return Ok(());
        }
        let used: BTreeSet<_> = receipt.files.values().filter_map(|file| file.original.as_deref()).collect();
        let stored = fs::list(&store.backups().join("originals"));
        let unused = |path: &&PathBuf| !used.contains(fs::name_of(path)) && !fs::name_of(path).starts_with('.');
        stored.iter().filter(unused).try_for_each(|path| self.remove_own(path, Nature::Internal))
    }

    /// Puts first the creation of every directory that a step or the host needs. Returns those directories.
    pub fn create_directories(&mut self, wanted: &[PathBuf]) -> BTreeSet<PathBuf> {
        let written = self
            .steps
            .iter()
            .filter(|step| matches!(step.action, Action::Write(..)))
            .filter_map(|step| step.path.parent());
        let needed = written.chain(wanted.iter().map(PathBuf::as_path));
        let missing: BTreeSet<_> = needed
            .flat_map(|directory| directory.ancestors().take_while(|step| !step.exists()))
            .map(Path::to_owned)
            .collect();
        self.steps.splice(..0, missing.iter().map(|path| Step::new(path, None, Action::CreateDirectory, Nature::Own)));
        missing
    }
}

pub fn original_path(store: &Store, checksum: &str) -> PathBuf {
    store.backups().join("originals").join(text::file_name_for(checksum))
}

/// Runs one of a shared file's edits. If it is refused, the error carries what to paste instead.
pub fn with_snippet(file: &SharedFile, edited: Result<String>) -> Result<String> {
    edited.map_err(|error| error.with_snippet(file.snippet.clone()))
}
