//! Opens what older releases stored in a form that this one no longer writes. The rest of the code
//! knows today's forms alone.

use super::exceptions;
use crate::error::Result;
use crate::store::Store;

/// Exceptions of 379fdb2 are for all that one exact call does, under the checksum of that call.
pub fn claim_exception_for_whole_call(store: &Store, call_checksum: &str) -> Result<bool> {
    exceptions::claim(store, call_checksum)
}
