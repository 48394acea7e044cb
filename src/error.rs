//! The one error type: a message's id and values, translated only where they are shown.

use std::path::Path;
use std::{fmt, io};

use crate::i18n::{Notice, notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command line asks for something that cannot be meant.
    Usage,
    /// A change was refused, or work failed.
    Refused,
    /// The person has said no.
    Cancelled,
    /// A file changed between planning and writing; planning again may succeed.
    Stale,
}

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub notice: Notice,
    /// What to paste into a file by hand instead.
    pub snippet: Option<String>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn usage(notice: Notice) -> Error {
        Error::from(notice).of_kind(ErrorKind::Usage)
    }

    /// An error whose message has the source's words as `$cause`.
    pub fn caused(
        mut notice: Notice,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Error {
        notice.values.push(("cause", source.to_string()));
        Error {
            source: Some(Box::new(source)),
            ..notice.into()
        }
    }

    pub fn of_kind(self, kind: ErrorKind) -> Error {
        Error { kind, ..self }
    }

    pub fn with_snippet(self, snippet: Option<String>) -> Error {
        Error { snippet, ..self }
    }
}

impl From<Notice> for Error {
    fn from(notice: Notice) -> Error {
        Error {
            kind: ErrorKind::Refused,
            notice,
            snippet: None,
            source: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.notice.message())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Names the file that an I/O error is about.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| {
            let id = match source.kind() {
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => "io-denied",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "io-full",
                io::ErrorKind::InvalidData => "io-not-utf8",
                _ => "io-other",
            };
            Error::caused(notice!(id, path), source)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn an_io_error_keeps_its_id_and_source() {
        let failed: io::Result<()> = Err(io::ErrorKind::StorageFull.into());
        let error = failed.at(Path::new("/a")).unwrap_err();
        let source = error
            .source()
            .and_then(|source| source.downcast_ref::<io::Error>());
        assert_eq!(error.notice.id, "io-full");
        assert_eq!(
            source.map(io::Error::kind),
            Some(io::ErrorKind::StorageFull)
        );
    }
}
