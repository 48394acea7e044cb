//! What the detector finds.

use std::ops::Range;

use crate::i18n::t;

/// How every masked value begins. The gate refuses to write it into a file.
pub const MASK_PREFIX: &str = "[IRIS-MASKED:";

/// Hits that overlap are joined under the kind that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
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

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::KnownValue => "env-secret",
            Kind::PrivateKey => "private-key",
            Kind::Token => "api-token",
            Kind::UrlPassword => "url-password",
            Kind::Credential => "credential",
            Kind::ResidentNumber => "resident-number",
            Kind::Card => "card-number",
            Kind::Phone => "phone-number",
            Kind::Email => "email",
        }
    }

    /// Its name in the person's language.
    pub fn label(self) -> String {
        t!(&format!("kind-{}", self.name()))
    }

    /// Whether it is a secret by its very shape or value, not by what stands next to it.
    pub fn is_certain_secret(self) -> bool {
        matches!(self, Kind::KnownValue | Kind::PrivateKey | Kind::Token)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub kind: Kind,
    pub span: Range<usize>,
}
