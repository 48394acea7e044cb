//! What each conversation has been told, so that it hears a thing once: an empty file for each.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::Result;
use crate::store::Store;
use crate::sys::{clock, fs};
use crate::text;

const KEPT: Duration = Duration::from_secs(30 * 24 * 3_600);

pub fn has_heard(store: &Store, session: &str, thing: &str) -> bool {
    path(store, session, thing).exists()
}

pub fn record(store: &Store, session: &str, thing: &str) -> Result<()> {
    for earlier in fs::list(&directory(store))? {
        if fs::modified(&earlier).is_some_and(|time| clock::since(time) > KEPT) {
            fs::remove(&earlier)?;
        }
    }
    fs::write_private(&path(store, session, thing), "")
}

fn directory(store: &Store) -> PathBuf {
    store.state().join("told")
}

fn path(store: &Store, session: &str, thing: &str) -> PathBuf {
    directory(store).join(text::sha256(format!("{session}\n{thing}")))
}
