//! Opens what older releases stored in a form that this one no longer writes. The rest of the code
//! knows today's forms alone.

use super::exceptions;
use crate::error::Result;
use crate::store::{Bucket, Store};
use crate::sys::fs;

/// Exceptions of 379fdb2 are for all that one exact call does, under the checksum of that call.
pub fn claim_exception_for_whole_call(store: &Store, call_checksum: &str) -> Result<bool> {
    exceptions::claim(store, call_checksum)
}

/// 4f272a2 kept the time of each session's last call among the audit's baselines, where such files
/// would crowd those out.
pub fn remove_last_calls_from_baselines(store: &Store) -> Result<()> {
    let mut files = fs::list(&store.bucket(Bucket::Baselines))?;
    files.retain(|path| !fs::name_of(path).ends_with(".json"));
    files.iter().try_for_each(|path| fs::remove(path))
}
