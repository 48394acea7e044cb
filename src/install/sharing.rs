//! Joining and leaving the directory that a user's hosts share.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::plan::{FileAction, FileKind, Phase, Plan, Step};
use crate::error::Result;
use crate::host::{Host, HostOptions, registry};
use crate::policy::edit;
use crate::policy::files::PolicyFiles;
use crate::policy::in_force::stored_policy;
use crate::store::{MEMBERS, SHARED_DIRECTORY, SHARED_LINK, Shared, Store};
use crate::sys::{clock, fs};

/// The directory that a host shares, or could. One stands alone if it is for all users, is outside
/// the home or on a volume of its own, has a policy that is not ours to write, or is a second
/// directory of its host.
pub fn directory_for(host: &dyn Host) -> Option<PathBuf> {
    let store = host.store();
    if let Some(shared) = Shared::of(store) {
        return Some(shared.installed.clone());
    }
    let home = fs::real_path(host.installation().env.home().ok()?);
    let shared = Shared::at(real_place(&home.join(SHARED_DIRECTORY)));
    let own = real_place(&store.installed);
    let device = |path: &Path| Some(path.ancestors().find_map(|it| it.metadata().ok())?.dev());
    let policy = store.policy();
    let is_read_only = fs::mode(&policy)
        .is_some_and(|mode| mode & 0o200 == 0 || fs::require_writable(&policy).is_err());
    let can_share = !store.is_for_all_users()
        && own.starts_with(&home)
        && device(&own) == device(&shared.installed)
        && (policy.is_symlink() || device(&policy) == device(&own))
        && !is_read_only
        && shared.member(&shared.member_link(store.host)).is_none();
    can_share.then(|| shared.installed.clone())
}

/// The user's installations on other hosts that share a directory with this one, or could.
pub fn neighbours(host: &dyn Host) -> Vec<Box<dyn Host>> {
    let Some(directory) = directory_for(host) else {
        return Vec::new();
    };
    let others = registry::HOSTS
        .into_iter()
        .filter(|it| it.spec.id != host.spec().id);
    // One that cannot be located is no business of a command for this host.
    let located =
        others.flat_map(|it| (it.locate)(&host.installation().env, &HostOptions::default()));
    let mut hosts = Vec::from_iter(located.map(|mut targets| targets.remove(0).host));
    hosts.retain(|it| {
        it.store().receipt().exists() && directory_for(&**it).as_ref() == Some(&directory)
    });
    hosts
}

/// Whether an installed host has links that an install would add or take out.
pub fn is_out_of_place(host: &dyn Host) -> bool {
    let directory = directory_for(host).filter(|it| it.exists() || !neighbours(host).is_empty());
    match directory {
        Some(directory) => !is_linked(host.store(), &Shared::at(directory)),
        None => host.store().installed.join(SHARED_LINK).is_symlink(),
    }
}

/// Where a path is or will be, with links resolved.
fn real_place(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !path.exists() => real_place(parent).join(name),
        _ => fs::real_path(path),
    }
}

/// Links are relative, so that a home can be moved or staged.
fn way_from(link: &Path, target: &Path) -> PathBuf {
    let directory = real_place(link.parent().unwrap_or(link));
    let pairs = directory.iter().zip(target);
    let in_common = pairs.take_while(|(one, other)| one == other).count();
    let up = directory.iter().skip(in_common).map(|_| "..".as_ref());
    up.chain(target.iter().skip(in_common)).collect()
}

fn symlink(link: &Path, target: &Path) -> Option<Step> {
    let way = way_from(link, target);
    let is_there = std::fs::read_link(link).is_ok_and(|found| found == way);
    (!is_there).then(|| Step::internal(link, FileAction::Symlink(Some(way))))
}

/// Each of a member's directories, with the target that leads through its own link.
fn directory_links(store: &Store) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let linked = Shared::at(real_place(&store.installed).join(SHARED_LINK));
    store
        .shared_directories()
        .into_iter()
        .zip(linked.shared_directories())
}

/// The links that a host still lacks. Its log, exceptions and memory so far are moved aside whole.
pub fn links(store: &Store, shared: &Shared) -> Vec<Step> {
    let mut steps = Vec::from_iter(symlink(
        &store.installed.join(SHARED_LINK),
        &shared.installed,
    ));
    let earlier = store.earlier_directory().join(clock::stamp(clock::now()));
    // One that is a link already is ours, or leads where the person wants it.
    for (own, target) in directory_links(store).filter(|(own, _)| !own.is_symlink()) {
        if own.exists() {
            let aside = earlier.join(fs::name_of(&own));
            steps.push(Step::internal(&own, FileAction::MoveTo(aside)));
        }
        steps.extend(symlink(&own, &target));
    }
    steps.extend(symlink(
        &shared.member_link(store.host),
        &real_place(&store.installed),
    ));
    steps
}

/// Takes the links out of a member's directory that has been copied or moved to stand alone.
pub fn unlink(plan: &mut Plan, store: &Store) {
    let ours = directory_links(store).filter(|(own, target)| symlink(own, target).is_none());
    let all = ours
        .map(|(own, _)| own)
        .chain([store.installed.join(SHARED_LINK)]);
    for link in all.filter(|link| link.is_symlink()) {
        plan.add(
            Phase::Links,
            Step::internal(&link, FileAction::Symlink(None)),
        );
    }
}

/// Whether a host has every link, and the shared binary.
pub fn is_linked(store: &Store, shared: &Shared) -> bool {
    links(store, shared).is_empty()
        && fs::is_same_file(&store.binary(), &shared.binary())
        && shared.shared_directories().iter().all(|it| it.exists())
}

/// Ends a host's membership. The other hosts lose nothing; after the last, only the log stays.
pub fn leave(plan: &mut Plan, host: &dyn Host, purge: bool) -> Result<()> {
    let store = host.store();
    let is_member = Shared::of(store).is_some();
    let shared = Shared::at(fs::real_path(&store.installed.join(SHARED_LINK)));
    if !shared.installed.join(MEMBERS).is_dir() {
        return Ok(());
    }
    if is_member {
        let link = shared.member_link(store.host);
        plan.add(
            Phase::Files,
            Step::internal(&link, FileAction::Symlink(None)),
        );
    }
    let mut others = shared.members();
    others.retain(|other| !fs::is_same_file(&other.installed, &store.installed));
    if others.is_empty() && purge {
        plan.trees.push(shared.installed.clone());
    } else if others.is_empty() {
        plan.remove_own(Phase::Record, &shared.binary(), FileKind::Program)?;
        plan.remove_policy(&shared)?;
        plan.trees.extend([shared.exceptions(), shared.state()]);
    } else if is_member {
        let mut files = PolicyFiles::of(store);
        files
            .all
            .retain(|path| !fs::is_same_file(path.parent().unwrap_or(path), &store.installed));
        // The leaving host's file may hold an edit that no hook has passed on yet.
        if let Ok(Some(source)) = stored_policy(store) {
            let left = edit::without_host(&source, store.host, host.spec().own_keys);
            plan.write_policy(store, &files.all, &left)?;
        }
    }
    Ok(())
}
