//! What the detector finds.

use std::ops::Range;

use crate::i18n::t;

/// How every masked value begins. The gate refuses to write it into a file.
pub const MASK_PREFIX: &str = "[IRIS-MASKED:";

/// Hits that overlap are joined under the kind that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DataKind {
    /// A value from the profile's own `.env`.
    KnownValue,
    PrivateKey,
    Token,
    UrlPassword,
    Credential,
    ResidentNumber,
    Card,
    Phone,
    Email,
}

impl DataKind {
    pub fn name(self) -> &'static str {
        match self {
            DataKind::KnownValue => "env-secret",
            DataKind::PrivateKey => "private-key",
            DataKind::Token => "api-token",
            DataKind::UrlPassword => "url-password",
            DataKind::Credential => "credential",
            DataKind::ResidentNumber => "resident-number",
            DataKind::Card => "card-number",
            DataKind::Phone => "phone-number",
            DataKind::Email => "email",
        }
    }

    /// Its name in the person's language.
    pub fn label(self) -> String {
        t!(&format!("kind-{}", self.name()))
    }

    /// Whether it is a secret by its very shape or value, not by what stands next to it.
    pub fn is_certain_secret(self) -> bool {
        matches!(
            self,
            DataKind::KnownValue | DataKind::PrivateKey | DataKind::Token
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub kind: DataKind,
    pub span: Range<usize>,
}
