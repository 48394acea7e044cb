//! What has been said, so that it is said once: an empty file for each listener and thing.

use std::path::PathBuf;

use crate::error::Result;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text;

pub fn contains(store: &Store, listener: &str, thing: &str) -> bool {
    path(store, listener, thing).exists()
}

pub fn record(store: &Store, listener: &str, thing: &str) -> Result<()> {
    record_all(store, listener, [thing])
}

pub fn record_all<'a>(
    store: &Store,
    listener: &str,
    things: impl IntoIterator<Item = &'a str>,
) -> Result<()> {
    // Making room frees a quarter of the bucket, so no more than that is added at once.
    let most = Bucket::AlreadyShown.most_files() / 4;
    let mut things = things.into_iter().take(most).peekable();
    if things.peek().is_some() {
        store.make_room(Bucket::AlreadyShown)?;
    }
    things.try_for_each(|thing| fs::write_private(&path(store, listener, thing), ""))
}

pub fn forget(store: &Store, listener: &str, thing: &str) -> Result<()> {
    fs::remove(&path(store, listener, thing))
}

fn path(store: &Store, listener: &str, thing: &str) -> PathBuf {
    store
        .bucket(Bucket::AlreadyShown)
        .join(text::sha256(format!("{listener}\n{thing}")))
}
