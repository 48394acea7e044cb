//! `[undo]`.

use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Deserializer, de};

use super::audit::{duration, text_or_number};
use crate::i18n::t;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Undo {
    pub enabled: bool,
    /// In bytes.
    #[serde(deserialize_with = "size")]
    pub max_size: u64,
    #[serde(deserialize_with = "duration")]
    pub keep: Duration,
}

impl Default for Undo {
    fn default() -> Undo {
        Undo {
            enabled: true,
            max_size: 2 << 30,
            keep: Duration::from_secs(14 * 86_400),
        }
    }
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let text = text_or_number(deserializer)?;
    let size = text.parse().map(|ByteSize(bytes)| bytes);
    size.map_err(|_| de::Error::custom(t!("bad-size", text)))
}
