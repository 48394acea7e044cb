//! Copying files into the store, by a deadline.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use nix::libc::{O_NOFOLLOW, O_NONBLOCK};

use super::comparison::have_same_bytes;
use super::entry::{self, Content, Entry, on_disk};
use super::sqlite::{self, JOURNALS, with_ending};
use crate::sys::{fs, parallel};

/// The deadline is looked at after each piece.
const PIECE: u64 = 16 << 20;
/// From this size on, it is worth asking the file system to share the blocks.
const SMALLEST_CLONE: u64 = 1 << 20;
const TRIES_FOR_DATABASE: usize = 8;

pub fn path_of(directory: &Path, copy: i64) -> PathBuf {
    directory.join(copy.to_string())
}

/// Copies each file into the directory, in their order. Returns the first failure; the files that
/// fail stay as not kept.
pub fn keep(entries: &mut [&mut Entry], directory: &Path, deadline: Instant) -> Option<io::Error> {
    let numbered = Vec::from_iter((entry::now()..).zip(entries.iter().map(|entry| &**entry)));
    let outcomes = parallel::map(&numbered, 64, |(copy, entry)| {
        let is_fresh = entry.version.is_fresh();
        let target = path_of(directory, *copy);
        match copy_entry(entry, &target, deadline) {
            Ok(()) => Ok((*copy, is_fresh)),
            Err(error) => remove(&target).and(Err(error)),
        }
    });
    let mut failure = None;
    for (entry, outcome) in entries.iter_mut().zip(outcomes) {
        match outcome {
            Ok((copy, is_fresh)) => {
                (entry.content, entry.is_fresh) = (Content::Copy(copy), is_fresh)
            }
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    failure
}

/// Gives a copy a second name in another directory of the store.
pub fn link(from: &Path, to: &Path, entry: &Entry) -> io::Result<()> {
    let Content::Copy(copy) = entry.content else {
        return Ok(());
    };
    let [from, to] = [from, to].map(|directory| path_of(directory, copy));
    std::fs::hard_link(&from, &to)?;
    if entry.version.journal.is_some() || sqlite::is_database(&from, entry.version.size) {
        for ending in JOURNALS {
            let [from, to] = [&from, &to].map(|path| with_ending(path, ending));
            fs::unless_missing(std::fs::hard_link(from, to))?;
        }
    }
    Ok(())
}

fn remove(copy: &Path) -> io::Result<()> {
    let endings = JOURNALS.into_iter().chain([""]);
    endings
        .map(|ending| std::fs::remove_file(with_ending(copy, ending)))
        .try_for_each(|outcome| fs::unless_missing(outcome).map(drop))
}

fn copy_entry(entry: &Entry, target: &Path, deadline: Instant) -> io::Result<()> {
    if sqlite::is_database(&entry.path, entry.version.size) {
        return copy_database(entry, target, deadline);
    }
    copy_file(&entry.path, target, entry.version.size, deadline)
}

/// Takes no lock, which would make the database's own program fail. With a log, every page that
/// changes meanwhile is in that log unless it starts afresh. Without, the file must not change.
fn copy_database(entry: &Entry, target: &Path, deadline: Instant) -> io::Result<()> {
    let database = &entry.path;
    for _ in 0..TRIES_FOR_DATABASE {
        let header = sqlite::header_of_log(database);
        copy_file(database, target, database.metadata()?.len(), deadline)?;
        for ending in JOURNALS {
            let [from, to] = [database, target].map(|path| with_ending(path, ending));
            let size = from.symlink_metadata().map_or(0, |journal| journal.len());
            if size > 0 {
                // No more than the store has made room for, with a little for what is being added.
                if size > 2 * entry.bytes() + on_disk(PIECE) {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                fs::unless_missing(copy_file(&from, &to, size, deadline))?;
            }
        }
        if sqlite::header_of_log(database) == header
            && (!header.is_empty() || have_same_bytes(database, target))
        {
            return Ok(());
        }
        remove(target)?;
    }
    Err(io::ErrorKind::ResourceBusy.into())
}

/// Of a file that is growing, the first `size` bytes.
fn copy_file(source: &Path, target: &Path, size: u64, deadline: Instant) -> io::Result<()> {
    let in_time = || match Instant::now() < deadline {
        true => Ok(()),
        false => Err(io::Error::from(io::ErrorKind::TimedOut)),
    };
    in_time()?;
    // It may have become a pipe or a link since it was listed.
    let mut options = OpenOptions::new();
    let source_file = options
        .read(true)
        .custom_flags(O_NOFOLLOW | O_NONBLOCK)
        .open(source)?;
    if size >= SMALLEST_CLONE && reflink_copy::reflink(source, target).is_ok() {
        return std::fs::set_permissions(
            target,
            std::os::unix::fs::PermissionsExt::from_mode(0o600),
        );
    }
    let mut options = File::options();
    let mut copy = options
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(target)?;
    let mut left = size;
    while left > 0 {
        match io::copy(&mut (&source_file).take(left.min(PIECE)), &mut copy)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            copied => left -= copied,
        }
        if left > 0 {
            in_time()?;
        }
    }
    Ok(())
}
