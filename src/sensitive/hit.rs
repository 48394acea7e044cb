//! What the detector finds.

use std::ops::Range;

pub use crate::policy::DataKind;

/// How every masked value begins.
pub const MASK_PREFIX: &str = "[IRIS-MASKED:";

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub kind: DataKind,
    pub span: Range<usize>,
}

impl Hit {
    pub fn new(kind: DataKind, span: Range<usize>) -> Hit {
        Hit { kind, span }
    }

    pub(super) fn credential(span: Range<usize>) -> Hit {
        Hit::new(DataKind::Credential, span)
    }
}
