//! What our plugin last said that it cannot do in the version of its host.

use crate::error::Result;
use crate::site::Workspace;
use crate::store::{Bucket, Store};
use crate::sys::fs;

pub fn of(store: &Store, profile: &Workspace) -> Result<Vec<String>> {
    Ok(fs::read_json(&store.file_in(Bucket::LostJobs, &profile.0))?.unwrap_or_default())
}

pub fn note(store: &Store, profile: &Workspace, jobs: &[String]) -> Result<()> {
    if of(store, profile).is_ok_and(|known| known == jobs) {
        return Ok(());
    }
    fs::write_json(&store.file_in(Bucket::LostJobs, &profile.0), &jobs)
}
