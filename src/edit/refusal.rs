//! Why a config cannot be read or edited.

use std::path::Path;

use crate::error::Error;
use crate::i18n::notice;

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Invalid {
        line: usize,
        cause: String,
    },
    Duplicate {
        key: String,
        line: usize,
    },
    /// The value at `key` is not the list or mapping that it must be.
    Shape {
        key: String,
        line: usize,
    },
    /// The host ignores the whole file because of what is at `key`.
    Rejected {
        key: String,
        line: usize,
    },
    /// With its aliases written out, it is more than we will hold in memory.
    TooLarge,
    /// The edit did not read back as meant.
    Unverified,
}

impl Refusal {
    pub fn about(&self, path: &Path) -> Error {
        Error::from(match self {
            Refusal::Invalid { line, cause } => notice!("config-invalid", path, line, cause),
            Refusal::Duplicate { key, line } => notice!("config-duplicate", path, line, key),
            Refusal::Rejected { key, line } => notice!("config-rejected", path, line, key),
            Refusal::Shape { key, line } => notice!("config-shape", path, line, key),
            Refusal::TooLarge => notice!("yaml-too-large", path),
            Refusal::Unverified => notice!("config-unverified", path),
        })
    }
}
