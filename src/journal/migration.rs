//! Opens what older releases stored in a form that this one no longer writes. The rest of the code
//! knows today's forms alone.

use serde_json::json;

use super::exceptions;
use crate::error::Result;
use crate::gate::Violation;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text;

/// Exceptions of 379fdb2 are for all that one exact call does, under the checksum of that call.
pub fn claim_exception_for_whole_call(store: &Store, call_checksum: &str) -> Result<bool> {
    exceptions::claim(store, call_checksum)
}

/// Where an effect is not known whole, an exception of 4f272a2 is for the sentence that was shown.
pub fn fingerprint_of_sentence(violation: &Violation, call_checksum: &str) -> Option<String> {
    let covered = json!([call_checksum, violation.trigger.to_string()]);
    let fingerprint = || text::sha256(json!([violation.rule.name(), covered]).to_string());
    violation.subject.is_none().then(fingerprint)
}

/// 4f272a2 kept the time of each session's last call among the audit's baselines, where such files
/// would crowd those out.
pub fn remove_last_calls_from_baselines(store: &Store) -> Result<()> {
    let mut files = fs::list(&store.bucket(Bucket::Baselines))?;
    files.retain(|path| !fs::name_of(path).ends_with(".json"));
    files.iter().try_for_each(|path| fs::remove(path))
}
