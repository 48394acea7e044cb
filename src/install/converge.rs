//! The plan that installs, upgrades or repairs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::plan::{FileAction, Nature, Phase, Plan, Step};
use super::remove::{block_edit, block_file, strip, take_back, with_profiles};
use crate::error::Result;
use crate::host::{Addition, Host, Occasion, OwnFile, Request, SharedFile, Wanted, registry};
use crate::policy::edit::Setting;
use crate::policy::in_force::last_good_path;
use crate::policy::{self, DenyRule, Policy};
use crate::receipt::{Receipt, Written};
use crate::site::Site;
use crate::store::Store;
use crate::sys::fs::{self, Attributes};
use crate::sys::{clock, process};
use crate::{assets, fence, text};

const GITIGNORE: &str = "\
# Backups here can hold keys. The policy alone is fit for a repository.
*
!/iris.toml
";

/// What the person asks for.
#[derive(Clone, Default)]
pub struct Goal {
    pub sites: Vec<Site>,
    /// Sites that lose their hooks.
    pub dropped: Vec<Site>,
    pub consent: bool,
    /// The text of an `iris.toml` that takes the place of the installed one.
    pub replayed: Option<String>,
    /// Changes to `iris.toml`.
    pub settings: Vec<Setting>,
    /// More entries for `gate.deny`.
    pub denied: Vec<DenyRule>,
    /// Moves the auditor to the local backend this once.
    pub local_auditor: bool,
    /// A project's own policy file, and what it should hold.
    pub project_policy: Option<(PathBuf, String)>,
    /// What the person should know before agreeing.
    pub notes: Vec<String>,
}

impl Goal {
    /// The text of `iris.toml` as it will be.
    fn policy_text(&self, store: &Store) -> Result<String> {
        let path = &store.policy();
        let source = match &self.replayed {
            Some(text) => text.clone(),
            None => match fs::read_text(path)?.filter(|text| !policy::is_blank(text)) {
                Some(text) => text,
                None => fs::read_text(&last_good_path(store))?
                    .unwrap_or_else(|| assets::DEFAULT_POLICY.to_owned()),
            },
        };
        Policy::parse(&source, path)?;
        let source = policy::edit::apply(&source, &self.settings);
        Ok(self
            .denied
            .iter()
            .fold(source, |source, rule| policy::edit::denying(&source, rule)))
    }

    /// The policy as it will be.
    pub fn policy(&self, host: &dyn Host) -> Result<Policy> {
        let path = host.store().policy();
        let mut policy =
            Policy::parse_for(host.spec().id, &self.policy_text(host.store())?, &path)?;
        registry::require_known_hosts(&policy, &path)?;
        policy.setup.local_auditor |= self.local_auditor;
        Ok(policy)
    }
}

struct Planner<'a> {
    host: &'a dyn Host,
    plan: Plan,
    /// As it will be.
    receipt: Receipt,
    now: SystemTime,
}

pub fn converge(host: &dyn Host, goal: &Goal) -> Result<Plan> {
    let store = host.store();
    let policy = goal.policy(host)?;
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
    let mut wanted = host.wanted(
        &request,
        Occasion {
            consent: goal.consent,
            now,
        },
    )?;
    wanted.retired.extend(goal.dropped.iter().cloned());
    let binary = OwnFile {
        path: store.binary(),
        site: None,
        bytes: process::own_binary()?.into(),
        executable: true,
    };
    wanted.files.insert(0, binary);
    if let Some(path) = &policy.guards.instructions_file {
        let path = host.installation().env.absolute(Path::new(path))?;
        wanted
            .additions
            .push(block_file(&path).adding(block_edit(&path, fence::instruction(&policy.guards))));
    }

    let mut planner = Planner {
        host,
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
    planner.keep_out_of_git()?;
    wanted
        .files
        .iter()
        .try_for_each(|file| planner.own_file(file))?;
    planner.policy_file(goal, &wanted.retired)?;
    planner.project_policy(goal)?;
    wanted
        .additions
        .iter()
        .try_for_each(|addition| planner.addition(addition))?;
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
    plan.write_receipt(Phase::Record, store, &receipt)?;
    plan.drop_spare_originals(store, &receipt)?;
    plan.commands_last.splice(..0, wanted.commands);
    plan.needs_consent.extend(wanted.needs_consent);
    plan.endangered = wanted.endangered;
    plan.notes = [goal.notes.clone(), wanted.notes].concat();
    if !wanted.retired.is_empty() {
        let directories = old.directories.iter().rev();
        plan.empty_directories = directories
            .map(|key| host.root().join(key))
            .filter(|path| !wanted.directories.contains(path))
            .collect();
    }
    Ok(plan)
}

impl Planner<'_> {
    fn own_file(&mut self, file: &OwnFile) -> Result<()> {
        let store = self.host.store();
        let key = Receipt::key(self.host.root(), &file.path);
        let before = fs::read(&file.path)?;
        let nature = if file.path == store.binary() {
            Nature::Program
        } else {
            Nature::Own
        };
        let is_current = before.as_deref() == Some(&file.bytes);
        let original = match (self.receipt.files.get(&key), &before) {
            (Some(written), _) => written.original.clone(),
            // Somebody made it by hand. It is set aside, and comes back when we leave.
            (None, Some(theirs)) if !is_current && nature == Nature::Own => {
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
        if is_current {
            self.tighten(&file.path, mode & 0o500);
        } else {
            let action = FileAction::Write(
                file.bytes.clone(),
                Attributes {
                    mode,
                    owner: None,
                    modified: Some(self.now),
                },
            );
            let step = Step::new(&file.path, before, action, nature);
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
        if wanted != mode
            && self
                .plan
                .steps_in(Phase::Files)
                .iter()
                .all(|step| step.path != path)
        {
            self.plan.add(
                Phase::Files,
                Step::new(path, None, FileAction::SetMode(wanted), Nature::Own),
            );
        }
    }

    /// Backups hold whatever the configs held, and outlast an uninstall, so this does too.
    fn keep_out_of_git(&mut self) -> Result<()> {
        let store = self.host.store();
        let path = store.installed.join(".gitignore");
        // An export is made to be shipped, and has no copy of anybody's config.
        if store.is_for_all_users() || fs::read(&path)?.is_some() {
            return Ok(());
        }
        let action = FileAction::Write(GITIGNORE.as_bytes().into(), Attributes::PRIVATE);
        self.plan.add(
            Phase::Originals,
            Step::new(&path, None, action, Nature::Own),
        );
        Ok(())
    }

    /// It belongs to the project from then on, so the receipt does not list it.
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

    fn policy_file(&mut self, goal: &Goal, retired: &[Site]) -> Result<()> {
        let store = self.host.store();
        let path = store.policy();
        let protected = self
            .receipt
            .protected()
            .filter(|site| !retired.contains(site));
        let source = with_profiles(self.host, &goal.policy_text(store)?, protected);
        let file = SharedFile::changed_for_good(path.clone(), None);
        if let Some(mut step) = Step::for_config(store, &file, fs::read_text(&path)?, Some(source))?
        {
            if step.before.is_none() {
                step.nature = Nature::Own;
            }
            if let FileAction::Write(_, attributes) = &mut step.action {
                attributes.mode &= !fs::bits_that_let_others_write(&path);
            }
            self.plan.add(Phase::Files, step);
        }
        self.tighten(&path, 0o400);
        self.tighten(&store.installed, 0);
        Ok(())
    }

    fn addition(&mut self, Addition { file, add, snippet }: &Addition) -> Result<()> {
        let store = self.host.store();
        let before = fs::read_text(&file.path)?;
        let text = before.as_deref().unwrap_or_default();
        let after = add(text).map_err(|error| error.with_snippet(snippet.clone()))?;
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
        self.receipt.files.insert(
            key,
            Written {
                sha256,
                site: file.site.clone(),
                shared: true,
                original,
                adopted,
            },
        );
        let step = Step::for_config(store, file, before, Some(after));
        self.plan.add(
            Phase::Entries,
            step.map_err(|error| error.with_snippet(snippet.clone()))?,
        );
        Ok(())
    }

    /// Takes back what an earlier run wrote for these sites and is no longer wanted. Returns its
    /// keys in the receipt.
    fn take_back_leftovers(
        &mut self,
        wanted: &Wanted,
        request: &Request,
    ) -> Result<BTreeSet<PathBuf>> {
        let root = self.host.root();
        let retired = self.host.footprint(&Request {
            sites: &wanted.retired,
            ..*request
        })?;
        // Two sites can have one file, through a link.
        let still_needed: BTreeSet<_> = wanted
            .additions
            .iter()
            .map(|addition| fs::real_path(&addition.file.path))
            .collect();
        for file in retired.shared.iter().rev() {
            if still_needed.contains(&fs::real_path(&file.path)) {
                continue;
            }
            strip(
                &mut self.plan,
                self.host.store(),
                file,
                request.receipt.written(root, &file.path),
                false,
            )?;
        }
        self.plan.commands_last.extend(retired.commands);

        let own = wanted.files.iter().map(|file| &file.path);
        let current: BTreeSet<_> = own
            .chain(wanted.additions.iter().map(|addition| &addition.file.path))
            .collect();
        let is_touched =
            |site: &Site| wanted.sites.contains_key(site) || wanted.retired.contains(site);
        let mut leftovers = BTreeSet::new();
        for (key, written) in &request.receipt.files {
            let path = root.join(key);
            if current.contains(&path) || !written.site.as_ref().is_none_or(is_touched) {
                continue;
            }
            if retired.shared.iter().all(|file| file.path != path) {
                take_back(&mut self.plan, self.host.store(), &path, written)?;
            }
            leftovers.insert(key.clone());
        }
        Ok(leftovers)
    }
}
