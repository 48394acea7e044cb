//! The plan that uninstalls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::diff;
use super::leaving::Leaving;
use super::plan::{FileAction, FileKind, Phase, Plan, Step};
use super::sharing;
use crate::edit::block;
use crate::error::Result;
use crate::host::{Edit, Footprint, Host, OwnFile, Presence, Request, SharedFile, registry, undo};
use crate::i18n::{notice, t};
use crate::policy::files::PolicyFiles;
use crate::policy::in_force::InForce;
use crate::policy::{self, Policy};
use crate::receipt::{Receipt, Written};
use crate::site::Site;
use crate::store::Store;
use crate::sys::fs::{self, Attributes};
use crate::text;

/// Removes the hooks from the chosen sites, or from all. With the last, what they shared goes too.
pub fn remove(host: &dyn Host, chosen: &[Site], purge: bool) -> Result<Plan> {
    let root = host.root();
    let store = host.store();
    let policy = InForce::of(store).policy;
    let mut receipt = host.receipt(&policy)?;
    let Leaving {
        sites,
        is_last,
        of_a_team,
    } = Leaving::of(host, chosen, &receipt, &policy)?;
    let presence = Presence {
        program: host.program(&receipt),
        ..Presence::default()
    };
    let request = Request {
        sites: &sites,
        policy: &policy,
        receipt: &receipt,
        presence: &presence,
    };
    let Footprint {
        files,
        mut shared,
        commands,
    } = host.footprint(&request)?;

    // Two sites can have one file: through a link, or as a project's settings in the home do.
    let mut staying = Vec::from_iter(receipt.sites.keys().cloned());
    staying.retain(|site| !sites.contains(site));
    let still_needed = host
        .footprint(&Request {
            sites: &staying,
            presence: &Presence::default(),
            ..request
        })?
        .shared;
    let still_needed: BTreeMap<_, _> = still_needed
        .iter()
        .map(|file| (fs::real_path(&file.path), file))
        .collect();

    let unrecorded = unrecorded(root, &files, &receipt)?;
    // A setup made by hand that we never touched is not ours to remove.
    let is_script = |file: &OwnFile| file.executable && file.path.exists();
    if files.iter().any(is_script) && receipt.files.is_empty() && unrecorded.is_empty() {
        if !purge {
            return Ok(Plan::default());
        }
        shared.clear();
    }

    let mut plan = Plan::default();
    plan.commands_first = commands;
    for site in &of_a_team {
        let path = host.config_path(site);
        plan.notes.push(t!("note-project-stays", path));
    }
    // Hand-made entries may come back only together with their scripts.
    let replaced_a_script = |written: &Written| !written.shared && written.original.is_some();
    let scripts_return = is_last && receipt.files.values().any(replaced_a_script);
    if scripts_return {
        plan.notes.push(t!("note-scripts-return"));
    }
    let was_adopted = |file: &SharedFile| {
        let written = receipt.written(root, &file.path);
        written.is_some_and(|written| written.adopted)
    };
    if !is_last && shared.iter().any(was_adopted) {
        plan.notes.push(t!("note-scripts-stay"));
    }
    for file in shared.iter().rev() {
        let written = receipt.files.remove(&Receipt::key(root, &file.path));
        let Some(other) = still_needed.get(&fs::real_path(&file.path)) else {
            strip(&mut plan, store, file, written.as_ref(), scripts_return)?;
            continue;
        };
        if let Some(mut written) = written {
            written.site = other.site.clone();
            let key = Receipt::key(root, &other.path);
            receipt.files.entry(key).or_insert(written);
        }
    }
    let leaves =
        |site: &Option<Site>| is_last || site.as_ref().is_some_and(|site| sites.contains(site));
    for (key, written) in &receipt.files {
        if leaves(&written.site) && root.join(key) != store.binary() {
            take_back(&mut plan, store, &root.join(key), written)?;
        }
    }
    for file in unrecorded.iter().filter(|file| leaves(&file.site)) {
        take_back(&mut plan, store, &file.path, &Written::default())?;
    }
    receipt.files.retain(|_, written| !leaves(&written.site));
    receipt.sites.retain(|site, _| !sites.contains(site));
    let directories = receipt.directories.iter().rev();
    plan.empty_directories = directories.map(|key| root.join(key)).collect();
    if is_last {
        sharing::leave(&mut plan, host, purge)?;
        remove_installation(&mut plan, store, purge)?;
        plan.trees
            .extend(undo_store(host, &policy).filter(|_| purge));
        // The directory of pending reports stays if it was there before us, if hand-made scripts
        // will use it, or if it is each user's own and may serve another installation.
        let is_theirs = receipt.found.contains(&Receipt::key(root, &store.pending));
        if !(is_theirs || scripts_return || store.is_for_all_users()) && store.pending.exists() {
            plan.trees.insert(0, store.pending.clone());
            plan.empty_directories
                .extend(store.pending.parent().map(Path::to_owned));
        }
        if purge && let Ok(Some(levels)) = fs::read_json(&store.made_directories()) {
            let made = root.ancestors().take(levels).map(Path::to_owned);
            plan.empty_directories.extend(made);
        }
    } else {
        record_what_stays(&mut plan, host, &receipt, &sites)?;
    }
    plan.drop_spare_originals(store, &receipt)?;
    Ok(plan)
}

/// Files of ours that a run wrote before it was killed, or that came with a clone.
fn unrecorded<'a>(
    root: &Path,
    files: &'a [OwnFile],
    receipt: &Receipt,
) -> Result<Vec<&'a OwnFile>> {
    let mut found = Vec::new();
    for file in files {
        if receipt.written(root, &file.path).is_none() && fs::holds(&file.path, &file.bytes)? {
            found.push(file);
        }
    }
    Ok(found)
}

/// Undo's copies are the user's, and go with the last of their hosts.
fn undo_store(host: &dyn Host, policy: &Policy) -> Option<PathBuf> {
    let env = &host.installation().env;
    let located = registry::HOSTS
        .into_iter()
        .flat_map(|it| (it.locate)(env, &Default::default()));
    let mut stores = located.flatten().map(|target| target.host.store().clone());
    let is_needed = stores.any(|store| store != *host.store() && store.receipt().exists());
    let root = undo::of(host.installation(), policy).ok()?.store.root;
    (root.exists() && !is_needed).then_some(root)
}

fn remove_installation(plan: &mut Plan, store: &Store, purge: bool) -> Result<()> {
    plan.remove_own(Phase::Record, &store.binary(), FileKind::Program)?;
    plan.remove_policy(store)?;
    plan.remove_own(Phase::Record, &store.receipt(), FileKind::Own)?;
    plan.trees.extend(store.with_earlier(store.exceptions()));
    plan.trees.push(store.installed_state());
    if purge {
        plan.trees.push(store.installed.clone());
    }
    plan.trees.retain(|tree| tree.symlink_metadata().is_ok());
    Ok(())
}

fn record_what_stays(
    plan: &mut Plan,
    host: &dyn Host,
    receipt: &Receipt,
    leaving: &[Site],
) -> Result<()> {
    let store = host.store();
    let files = PolicyFiles::of(store);
    if let Some(source) = fs::read_text(&files.source)? {
        let source = without_profiles(&source, leaving);
        let source = with_profiles(host, &source, receipt.protected());
        plan.write_policy(store, &files.all, &source)?;
    }
    plan.write_receipt(Phase::Record, store, receipt)
}

/// The text of `iris.toml`, in which "all profiles" no longer means these.
fn without_profiles(source: &str, leaving: &[Site]) -> String {
    match Policy::parse(source, Path::new("")) {
        Ok(policy) if policy.setup.all_profiles => {
            let mut except: BTreeSet<_> = policy.setup.except_profiles.iter().collect();
            except.extend(leaving.iter().map(|site| &site.0));
            let setting = ("setup.except_profiles", Some(except.into_iter().collect()));
            policy::edit::apply(source, &[setting])
        }
        _ => source.to_owned(),
    }
}

/// The text of `iris.toml`, replaying to the profiles that are installed.
pub fn with_profiles<'a>(
    host: &dyn Host,
    source: &str,
    protected: impl Iterator<Item = &'a Site>,
) -> String {
    if !host.spec().abilities.has_profiles {
        return source.to_owned();
    }
    let profiles = protected.map(|site| &site.0).collect();
    policy::edit::apply(source, &[("setup.profiles", Some(profiles))])
}

/// Takes our entries out of a file. If nobody has changed it since, its old bytes come back.
pub fn strip(
    plan: &mut Plan,
    store: &Store,
    file: &SharedFile,
    written: Option<&Written>,
    scripts_return: bool,
) -> Result<()> {
    let Some(text) = fs::read_text(&file.path)? else {
        return Ok(());
    };
    let after = match written {
        Some(written) => without_ours(store, file, &text, written, scripts_return)?,
        None => match (file.strip)(&text) {
            // We never wrote to it, and the host cannot read it either.
            Err(_) if !text.contains("iris-") => return Ok(()),
            stripped => Some(stripped?),
        },
    };
    let removes_file = after.is_none();
    let leaving = diff::settings(&text, after.as_deref().unwrap_or_default());
    let step = Step::for_config(store, file, Some(text), after).map_err(|error| {
        if error.notice.id.starts_with("read-only") {
            let lines = leaving.join("\n");
            notice!("read-only-leaving", path = file.path, lines).into()
        } else {
            error
        }
    });
    plan.add(Phase::Entries, step?);
    match &file.lock {
        Some(lock) if removes_file => plan.remove_own(Phase::Entries, lock, FileKind::Internal),
        _ => Ok(()),
    }
}

/// What is left of a file that we wrote to, if anything.
fn without_ours(
    store: &Store,
    file: &SharedFile,
    text: &str,
    written: &Written,
    scripts_return: bool,
) -> Result<Option<String>> {
    let is_untouched = written.sha256 == text::sha256(text) && (!written.adopted || scripts_return);
    let Some(checksum) = &written.original else {
        // We created it.
        let left = if is_untouched {
            String::new()
        } else {
            (file.strip)(text)?
        };
        let is_hollow = left.chars().all(|c| c.is_whitespace() || "{}".contains(c));
        return Ok(if is_hollow { None } else { Some(left) });
    };
    let original = fs::read_text(&store.original(checksum))?;
    if is_untouched && original.is_some() {
        return Ok(original);
    }
    let returning = original.filter(|_| written.adopted && scripts_return);
    file.as_found(text, returning.as_deref()).map(Some)
}

/// Takes back a file that the receipt lists: ours goes, and whatever it had replaced comes back.
pub fn take_back(plan: &mut Plan, store: &Store, path: &Path, written: &Written) -> Result<()> {
    if written.shared {
        return strip(plan, store, &block_file(path), Some(written), false);
    }
    // Python keeps a compiled copy beside a plugin.
    let cache = path.with_file_name("__pycache__");
    if path.ends_with("__init__.py") && cache.exists() {
        plan.trees.push(cache);
    }
    let step = if let Some(checksum) = &written.original
        && let Some(bytes) = fs::read(&store.original(checksum))?
        && let Some(mut attributes) = Attributes::of(path)
    {
        attributes.modified = None;
        let action = FileAction::Write(bytes.into(), attributes);
        Some(Step::new(path, fs::read(path)?, action, FileKind::Own))
    } else {
        Step::removal(path, FileKind::Own)?
    };
    plan.add(Phase::Leftovers, step.map(|step| step.at(&written.site)));
    Ok(())
}

/// Makes our block in a memory file hold `body`, or removes it.
pub fn block_edit(path: &Path, body: Option<String>) -> Edit {
    let path = path.to_owned();
    Box::new(move |text| block::put(text, body.as_deref()).map_err(|refusal| refusal.about(&path)))
}

pub fn block_file(path: &Path) -> SharedFile {
    SharedFile::new(path.to_owned(), None, block_edit(path, None))
}
