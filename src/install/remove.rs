//! The plan that uninstalls. Entries go before the files that they name, and the receipt goes last.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::{FileAction, Nature, Phase, Plan, Step};
use crate::edit::block;
use crate::error::Result;
use crate::host::{Host, Request, SharedFile};
use crate::i18n::t;
use crate::policy::{self, HostKind, Policy};
use crate::receipt::{Receipt, Role, Written};
use crate::store::Store;
use crate::sys::fs::{self, Attributes};
use crate::text;

/// Removes the hooks from the chosen sites, or from all. With the last site, all that they shared goes too.
pub fn remove(host: &dyn Host, chosen: &[String], purge: bool) -> Result<Plan> {
    let (root, store) = (host.root(), host.store());
    let (mut receipt, policy) = (Receipt::load(store)?, Policy::load(&store.policy()).unwrap_or_default());
    // A clone's entries count: they would be left pointing at nothing.
    let mut sites: Vec<_> = receipt.protected().cloned().chain(host.sites_with_hooks(&policy)).collect();
    sites.retain(|site| receipt.sites.get(site) != Some(&Role::Auditor));
    let last = chosen.is_empty() || sites.iter().all(|site| chosen.contains(site) || host.is_gone(site));
    if last {
        sites.extend(
            receipt
                .sites
                .keys()
                .cloned()
                .chain((host.kind() == HostKind::Hermes).then(|| policy.setup.auditor.clone())),
        );
    } else {
        sites = chosen.to_vec();
    }
    sites.sort();
    sites.dedup();
    let wanted = host.wanted(&Request {
        sites: &sites,
        policy: &policy,
        receipt: &receipt,
        consent: true,
        now: SystemTime::now(),
        removing: true,
    })?;
    let mut plan = Plan::default();
    plan.commands_first = wanted.commands;
    // A setup made by hand that we never touched is not ours to remove.
    let is_ours = |path: &Path, bytes: &[u8]| std::fs::read(path).is_ok_and(|found| found == bytes);
    let unrecorded: Vec<_> = wanted
        .files
        .iter()
        .filter(|file| receipt.written(root, &file.path).is_none() && is_ours(&file.path, &file.bytes))
        .collect();
    let hand_made = receipt.files.is_empty()
        && unrecorded.is_empty()
        && wanted.files.iter().any(|file| file.executable && file.path.exists());
    if hand_made && !purge {
        return Ok(Plan::default());
    }

    // Hand-made entries may come back only together with their scripts.
    let scripts_return = last && receipt.files.values().any(|written| !written.shared && written.original.is_some());
    for file in wanted.edits.iter().rev().filter(|_| !hand_made) {
        let written = receipt.files.remove(&Receipt::key(root, &file.path));
        strip(&mut plan, store, file, written.as_ref(), scripts_return)?;
    }
    plan.notes.extend(scripts_return.then(|| t!("note-hand-made-returns")));
    let leaves = |site: &Option<String>| last || site.as_ref().is_some_and(|site| sites.contains(site));
    let (mut gone, kept): (Vec<_>, Vec<_>) =
        std::mem::take(&mut receipt.files).into_iter().partition(|(_, written)| leaves(&written.site));
    gone.extend(
        unrecorded.iter().filter(|file| leaves(&file.site)).map(|file| (file.path.clone(), Written::default())),
    );
    for (key, written) in gone.iter().filter(|(key, _)| root.join(key) != store.binary()) {
        take_back(&mut plan, host, &root.join(key), written)?;
    }
    receipt.files = kept.into_iter().collect();
    receipt.sites.retain(|site, _| !sites.contains(site));
    plan.empty_directories = receipt.directories.iter().rev().map(|directory| root.join(directory)).collect();
    if last {
        remove_shared(&mut plan, store, purge)?;
    } else {
        forget_profiles(&mut plan, host, &receipt)?;
        plan.write_receipt(Phase::Record, store, &receipt)?;
    }
    plan.drop_spare_originals(store, &receipt)?;
    Ok(plan)
}

fn remove_shared(plan: &mut Plan, store: &Store, purge: bool) -> Result<()> {
    plan.remove_own(Phase::Record, &store.binary(), Nature::Program)?;
    plan.remove_own(Phase::Record, &store.policy(), Nature::Own)?;
    plan.remove_own(Phase::Record, &store.receipt(), Nature::Own)?;
    plan.trees.push(store.exceptions());
    // Elsewhere the data is each user's own, and may serve another installation.
    if store.data == store.installed {
        plan.trees.extend([store.state(), store.pending.clone()]);
        plan.empty_directories.extend(store.pending.parent().map(Path::to_owned));
    }
    plan.trees.extend(purge.then(|| store.installed.clone()));
    plan.trees.retain(|tree| tree.exists());
    Ok(())
}

/// Keeps `iris.toml` replaying to what is installed.
fn forget_profiles(plan: &mut Plan, host: &dyn Host, receipt: &Receipt) -> Result<()> {
    let path = host.store().policy();
    let Some(source) = fs::read_text(&path)?.filter(|_| host.kind() == HostKind::Hermes) else { return Ok(()) };
    let edited =
        policy::edit::apply(&source, &[("setup.profiles", Some(receipt.protected().map(String::as_str).collect()))]);
    let step = Step::for_config(
        host.store(),
        &SharedFile::new(path, None, Box::new(|text| Ok(text.to_owned()))),
        Some(source),
        Some(edited),
    )?;
    plan.add(Phase::Record, step);
    Ok(())
}

/// Takes our entries out of a file. If nobody has changed it since we wrote it, its old bytes come back.
pub(super) fn strip(
    plan: &mut Plan,
    store: &Store,
    file: &SharedFile,
    written: Option<&Written>,
    scripts_return: bool,
) -> Result<()> {
    let Some(text) = fs::read_text(&file.path)? else { return Ok(()) };
    let untouched =
        written.filter(|written| written.sha256 == text::sha256(&text) && (!written.adopted || scripts_return));
    let original = untouched
        .and_then(|written| written.original.as_ref())
        .map(|checksum| fs::read_text(&store.original(checksum)));
    let created_by_us = written.is_some_and(|written| written.original.is_none());
    let after = match original.transpose()?.flatten() {
        Some(original) => Some(original),
        None if created_by_us && untouched.is_some() => None,
        None => match (file.strip)(&text) {
            // We never wrote to it, and the host cannot read it either.
            Err(_) if written.is_none() && !text.contains("iris-") => return Ok(()),
            stripped => Some(stripped?)
                .filter(|left| !created_by_us || left.contains(|c: char| !c.is_whitespace() && !"{}".contains(c))),
        },
    };
    let removes_file = after.is_none();
    let step = Step::for_config(store, file, Some(text), after)?;
    plan.add(Phase::Entries, step);
    file.lock
        .iter()
        .filter(|_| removes_file)
        .try_for_each(|lock| plan.remove_own(Phase::Entries, lock, Nature::Internal))
}

/// Takes back a file that the receipt lists: ours goes, and whatever it had replaced comes back.
pub(super) fn take_back(plan: &mut Plan, host: &dyn Host, path: &Path, written: &Written) -> Result<()> {
    if written.shared {
        return strip(plan, host.store(), &block_file(path, None), Some(written), false);
    }
    // Python keeps a compiled copy beside a plugin.
    plan.trees.extend(
        Some(path.with_file_name("__pycache__")).filter(|cache| path.ends_with("__init__.py") && cache.exists()),
    );
    let original =
        written.original.as_ref().map(|checksum| fs::read(&host.store().original(checksum))).transpose()?.flatten();
    match (original, Attributes::of(path)) {
        (Some(bytes), Some(attributes)) => {
            let action = FileAction::Write(bytes.into(), Attributes { modified: None, ..attributes });
            plan.add(Phase::Leftovers, Step::new(path, fs::read(path)?, action, Nature::Own));
            Ok(())
        }
        _ => plan.remove_own(Phase::Leftovers, path, Nature::Own),
    }
}

/// Our block in a memory file, holding `body` or nothing.
pub(super) fn block_file(path: &Path, body: Option<String>) -> SharedFile {
    let put = |path: PathBuf, body: Option<String>| {
        Box::new(move |text: &str| block::put(text, body.as_deref()).map_err(|refusal| refusal.about(&path)))
    };
    SharedFile {
        strip: put(path.to_owned(), None),
        ..SharedFile::new(path.to_owned(), None, put(path.to_owned(), body))
    }
}
