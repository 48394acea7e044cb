//! The one error type: a cause and a remedy, in the person's language.

use std::io;
use std::path::Path;

use crate::i18n::{Notice, notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The command line asks for something that cannot be meant.
    Usage,
    /// A change was refused, or failed and was rolled back.
    Refused,
    /// A file changed between planning and writing; planning again may succeed.
    Stale,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    pub notice: Notice,
    /// What to paste into a file by hand instead.
    pub snippet: Option<String>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn usage(notice: Notice) -> Error {
        Error { kind: Kind::Usage, ..notice.into() }
    }

    pub fn with_snippet(self, snippet: &str) -> Error {
        Error { snippet: Some(snippet.to_owned()), ..self }
    }
}

impl From<Notice> for Error {
    fn from(notice: Notice) -> Error {
        Error { kind: Kind::Refused, notice, snippet: None }
    }
}

/// Names the file that an I/O error is about.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let id = match cause.kind() {
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => "io-denied",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "io-full",
                io::ErrorKind::InvalidData => "io-not-utf8",
                _ => "io-other",
            };
            notice!(id, path = path.display(), cause = cause).into()
        })
    }
}
