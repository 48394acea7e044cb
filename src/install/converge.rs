//! One host's plan to install, upgrade or repair.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::goal::Goal;
use super::plan::{FileAction, FileKind, Phase, Plan, Step};
use super::remove::{block_edit, block_file, strip, take_back, with_profiles};
use crate::error::{Error, Result};
use crate::host::{Addition, Host, InstallRun, OwnFile, Request, SharedFile, Wanted};
use crate::receipt::{Receipt, Written};
use crate::site::Site;
use crate::store::{Shared, Store};
use crate::sys::fs::{self, Attributes};
use crate::sys::{clock, process};
use crate::{fence, text};

const GITIGNORE: &str = "\
# Backups here can hold keys. The policy alone is fit for a repository.
*
!/iris.toml
";

struct Planner<'a> {
    host: &'a dyn Host,
    shared: Option<&'a Shared>,
    plan: Plan,
    /// As it will be.
    receipt: Receipt,
    now: SystemTime,
}

/// All but the policy's file, whose `text` gets the profiles that end up protected.
pub fn plan(
    host: &dyn Host,
    goal: &Goal,
    text: &mut String,
    shared: Option<&Shared>,
) -> Result<Plan> {
    let store = host.store();
    let policy = goal.policy_in(text, host)?;
    let old = host.receipt(&policy)?;
    let presence = host.presence(&old);
    // An old host may drop a whole file of settings for an entry that it does not know.
    if let Some(notice) = presence.too_old(host.spec()) {
        return Err(notice.into());
    }
    let request = Request {
        sites: &goal.sites,
        policy: &policy,
        receipt: &old,
        presence: &presence,
    };
    // Whole seconds, which every file system stores exactly: consent holds a script's time as text.
    let now = UNIX_EPOCH + Duration::from_secs(clock::now().as_second().unsigned_abs());
    let consent = goal.consent;
    let mut wanted = host.wanted(&request, InstallRun { consent, now })?;
    wanted.retired.extend(goal.dropped.iter().cloned());
    wanted.files.insert(0, binary_file(store)?);
    if let Some(path) = &policy.guards.instructions_file {
        let path = host.installation().env.absolute(Path::new(path))?;
        let edit = block_edit(&path, fence::instruction(&policy.guards));
        wanted.additions.push(block_file(&path).adding(edit));
    }

    let mut planner = Planner {
        host,
        shared,
        plan: Plan::default(),
        receipt: old.clone(),
        now,
    };
    planner.receipt.sites.extend(wanted.sites.clone());
    if old.sites.is_empty() && store.pending.exists() && !store.pending.starts_with(&store.data) {
        let key = Receipt::key(host.root(), &store.pending);
        planner.receipt.found.insert(key);
    }
    // One user's program is of no use to the others.
    planner.receipt.host_program = if store.is_for_all_users() {
        None
    } else {
        presence.program.clone()
    };
    keep_out_of_git(&mut planner.plan, store)?;
    for file in &wanted.files {
        planner.own_file(file)?;
    }
    planner.tighten(&store.policy(), 0o400);
    planner.tighten(&store.installed, 0);
    planner.project_policy(goal)?;
    for addition in &wanted.additions {
        planner.addition(addition)?;
    }
    let leftovers = planner.take_back_leftovers(&wanted, &request)?;

    let Planner {
        mut plan,
        mut receipt,
        ..
    } = planner;
    let created = plan.create_directories(&wanted.directories);
    let below_root = created.iter().filter(|path| !host.root().starts_with(path));
    receipt
        .directories
        .extend(below_root.map(|path| Receipt::key(host.root(), path)));
    plan.write_receipt(Phase::Intent, store, &receipt)?;
    receipt.files.retain(|key, _| !leftovers.contains(key));
    receipt
        .sites
        .retain(|site, _| !wanted.retired.contains(site));
    receipt.policy_is_chosen = true;
    plan.write_receipt(Phase::Record, store, &receipt)?;
    *text = with_profiles(host, text, receipt.protected());
    plan.drop_spare_originals(store, &receipt)?;
    plan.commands_last.splice(..0, wanted.commands);
    plan.needs_consent.extend(wanted.needs_consent);
    plan.endangered = wanted.endangered;
    plan.notes = [goal.notes.clone(), wanted.notes].concat();
    plan.notes.extend(goal.note_on_defaults(host, &policy));
    if !wanted.retired.is_empty() {
        let directories = old.directories.iter().rev();
        plan.empty_directories = directories
            .map(|key| host.root().join(key))
            .filter(|path| !wanted.directories.contains(path))
            .collect();
    }
    Ok(plan)
}

/// The running binary, as a file to install.
pub fn binary_file(store: &Store) -> Result<OwnFile> {
    Ok(OwnFile {
        path: store.binary(),
        site: None,
        bytes: process::own_binary()?.into(),
        executable: true,
    })
}

/// Adds a `.gitignore`, since backups can hold keys. Like them, it outlasts an uninstall.
pub fn keep_out_of_git(plan: &mut Plan, store: &Store) -> Result<()> {
    let path = store.installed.join(".gitignore");
    // An export is made to be shipped, and has no copy of anybody's config.
    if !store.is_for_all_users() && fs::read(&path)?.is_none() {
        let action = FileAction::Write(GITIGNORE.as_bytes().into(), Attributes::PRIVATE);
        let step = Step::new(&path, None, action, FileKind::Own);
        plan.add(Phase::Originals, step);
    }
    Ok(())
}

impl Planner<'_> {
    fn own_file(&mut self, file: &OwnFile) -> Result<()> {
        let store = self.host.store();
        let key = Receipt::key(self.host.root(), &file.path);
        let before = fs::read(&file.path)?;
        let kind = if file.path == store.binary() {
            FileKind::Program
        } else {
            FileKind::Own
        };
        let is_current = before.as_deref() == Some(&file.bytes);
        let original = match (self.receipt.files.get(&key), &before) {
            (Some(written), _) => written.original.clone(),
            // Somebody made it by hand. It is set aside, and comes back when we leave.
            (None, Some(theirs)) if !is_current && kind == FileKind::Own => {
                Some(self.plan.keep_original(store, theirs))
            }
            (None, _) => None,
        };
        let written = Written {
            sha256: text::sha256(&file.bytes),
            site: file.site.clone(),
            original,
            ..Written::default()
        };
        self.receipt.files.insert(key, written);
        let mode = if file.executable { 0o755 } else { 0o644 };
        let shared = self.shared.filter(|_| kind == FileKind::Program);
        let shared = shared.map(|it| it.binary());
        if let Some(shared) = shared.filter(|it| !is_current || !fs::is_same_file(it, &file.path)) {
            let step = Step::new(&file.path, before, FileAction::HardLink(shared), kind);
            self.plan.add(Phase::Files, step);
        } else if is_current {
            self.tighten(&file.path, mode & 0o500);
        } else {
            let attributes = Attributes {
                mode,
                owner: None,
                modified: Some(self.now),
            };
            let action = FileAction::Write(file.bytes.clone(), attributes);
            let step = Step::new(&file.path, before, action, kind);
            self.plan.add(Phase::Files, step.at(&file.site));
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
        if wanted != mode && !self.plan.has_step(Phase::Files, path) {
            let step = Step::new(path, None, FileAction::SetMode(wanted), FileKind::Own);
            self.plan.add(Phase::Files, step);
        }
    }

    /// Writes `.iris.toml`. From then on it is the project's, so the receipt does not list it.
    fn project_policy(&mut self, goal: &Goal) -> Result<()> {
        let Some((path, source)) = &goal.project_policy else {
            return Ok(());
        };
        let file = SharedFile::changed_for_good(path.clone(), goal.sites.first().cloned());
        let before = fs::read_text(path)?;
        let step = Step::for_config(self.host.store(), &file, before, Some(source.clone()))?;
        self.plan.add(Phase::Files, step);
        Ok(())
    }

    fn addition(&mut self, Addition { file, add, snippet }: &Addition) -> Result<()> {
        let store = self.host.store();
        let before = fs::read_text(&file.path)?;
        let text = before.as_deref().unwrap_or_default();
        let with_snippet = |error: Error| error.with_snippet(snippet.clone());
        let after = add(text).map_err(with_snippet)?;
        if after == text {
            return Ok(());
        }
        let key = Receipt::key(self.host.root(), &file.path);
        let found = text::sha256(text);
        let sha256 = text::sha256(&after);
        // A run that was killed may have recorded this very edit without making it.
        let is_known = |written: &Written| {
            written.sha256 == found
                || written.sha256 == sha256
                || written.original.as_ref() == Some(&found)
        };
        let (original, adopted) = match self.receipt.files.get(&key) {
            Some(written) if is_known(written) => (written.original.clone(), written.adopted),
            _ if before.is_none() => (None, false),
            // Changed by someone since we wrote it: what comes back is their version without us.
            Some(written) => {
                let adopted = match &written.original {
                    Some(checksum) if written.adopted => fs::read_text(&store.original(checksum))?,
                    _ => None,
                };
                let theirs = file.as_found(text, adopted.as_deref())?;
                let checksum = self.plan.keep_original(store, theirs.as_bytes());
                (Some(checksum), adopted.is_some())
            }
            None => (
                Some(self.plan.keep_original(store, text.as_bytes())),
                (file.strip)(text)? != text,
            ),
        };
        let written = Written {
            sha256,
            site: file.site.clone(),
            shared: true,
            original,
            adopted,
        };
        self.receipt.files.insert(key, written);
        let step = Step::for_config(store, file, before, Some(after)).map_err(with_snippet)?;
        self.plan.add(Phase::Entries, step);
        Ok(())
    }

    /// Takes back what an earlier run wrote for these sites and is no longer wanted. Returns its
    /// keys in the receipt.
    fn take_back_leftovers(
        &mut self,
        wanted: &Wanted,
        request: &Request,
    ) -> Result<BTreeSet<PathBuf>> {
        let (root, store) = (self.host.root(), self.host.store());
        let retired = self.host.footprint(&Request {
            sites: &wanted.retired,
            ..*request
        })?;
        // Two sites can have one file, through a link.
        let edited = || wanted.additions.iter().map(|addition| &addition.file.path);
        let still_needed: BTreeSet<_> = edited().map(|path| fs::real_path(path)).collect();
        for file in retired.shared.iter().rev() {
            if !still_needed.contains(&fs::real_path(&file.path)) {
                let written = request.receipt.written(root, &file.path);
                strip(&mut self.plan, store, file, written, false)?;
            }
        }
        self.plan.commands_last.extend(retired.commands);

        let own = wanted.files.iter().map(|file| &file.path);
        let current: BTreeSet<_> = own.chain(edited()).collect();
        let is_touched =
            |site: &Site| wanted.sites.contains_key(site) || wanted.retired.contains(site);
        let mut leftovers = BTreeSet::new();
        for (key, written) in &request.receipt.files {
            let path = root.join(key);
            if current.contains(&path) || !written.site.as_ref().is_none_or(is_touched) {
                continue;
            }
            if retired.shared.iter().all(|file| file.path != path) {
                take_back(&mut self.plan, store, &path, written)?;
            }
            leftovers.insert(key.clone());
        }
        Ok(leftovers)
    }
}
