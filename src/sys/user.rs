//! Acting as the owner of a home, when root is pointed at one.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::unistd::{Gid, Uid, geteuid, setgid, setuid};

fn is_root() -> bool {
    geteuid().is_root()
}

/// The first user other than root who owns a directory or link on the way to `path`, and so decides
/// where it leads.
fn controlling_owner(path: &Path) -> Option<(u32, u32)> {
    let mut steps: Vec<_> = path.ancestors().collect();
    steps.reverse();
    let metadata = steps
        .into_iter()
        .flat_map(|step| [step.symlink_metadata(), step.metadata()])
        .flatten();
    metadata
        .map(|metadata| (metadata.uid(), metadata.gid()))
        .find(|(user, _)| *user != 0)
}

/// Becomes, for good, the user who controls `path`. From then on the kernel sees to it that new
/// files are theirs, that their hooks run as them, and that their symlinks lead only where they
/// could write anyway.
pub fn become_owner_of(path: &Path) -> io::Result<()> {
    let Some((user, group)) = other_owner(path) else {
        return Ok(());
    };
    #[cfg(not(target_vendor = "apple"))]
    nix::unistd::setgroups(&[Gid::from_raw(group)])?;
    setgid(Gid::from_raw(group))?;
    Ok(setuid(Uid::from_raw(user))?)
}

/// Whether `path` belongs to a user other than root, whose programs root must not run.
pub fn root_must_not_run(path: &Path) -> bool {
    other_owner(path).is_some()
}

/// If we are root and another user controls `path`, that user and group.
pub fn other_owner(path: &Path) -> Option<(u32, u32)> {
    is_root().then(|| controlling_owner(path)).flatten()
}

/// From the list of users, which may be a server's: too slow for each call.
pub fn login_shell() -> Option<std::path::PathBuf> {
    Some(nix::unistd::User::from_uid(geteuid()).ok()??.shell)
}
