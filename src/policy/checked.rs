//! Reading a table whose keys must also fit each other.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Like serde's `try_from`, but the check runs while the table is being read, so that a mistake
/// gets the line of this table and not that of the first in its array.
pub fn table<'de, Written, Checked, D>(deserializer: D) -> Result<Checked, D::Error>
where
    Written: Deserialize<'de>,
    Checked: TryFrom<Written, Error = String>,
    D: Deserializer<'de>,
{
    deserializer.deserialize_map(Table(PhantomData))
}

struct Table<Written, Checked>(PhantomData<(Written, Checked)>);

impl<'de, Written, Checked> Visitor<'de> for Table<Written, Checked>
where
    Written: Deserialize<'de>,
    Checked: TryFrom<Written, Error = String>,
{
    type Value = Checked;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Checked, A::Error> {
        let written = Written::deserialize(MapAccessDeserializer::new(map))?;
        Checked::try_from(written).map_err(A::Error::custom)
    }
}
