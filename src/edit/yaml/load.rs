//! YAML text to a value, with aliases and merge keys written out, in bounded memory.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::edit::refusal::Refusal;
use crate::text::line_at;

/// Each alias makes a copy, so a small file can stand for a value of any size.
const MAX_BYTES: usize = 32 << 20;
/// About what a value takes besides its text.
const BYTES_PER_VALUE: usize = 100;
/// What serde_yaml says of aliases of aliases. Its errors have no kind to match.
const TOO_MANY_ALIASES: &str = "repetition limit exceeded";

pub fn load(text: &str) -> Result<Value, Refusal> {
    let spent = Cell::new(0);
    let loaded = Loader { spent: &spent }.deserialize(serde_yaml::Deserializer::from_str(text));
    loaded.map_err(|error| {
        let message = error.to_string();
        if spent.get() > MAX_BYTES || message == TOO_MANY_ALIASES {
            return Refusal::TooLarge;
        }
        let line = match error.location() {
            Some(location) => location.line(),
            // A second document.
            None => text.rfind("\n---").map_or(1, |at| line_at(text, at + 1)),
        };
        let cause = message.split(" at line ").next().unwrap_or(&message);
        Refusal::Invalid {
            line,
            cause: cause.replace("deserializing from ", ""),
        }
    })
}

#[derive(Clone, Copy)]
struct Loader<'a> {
    spent: &'a Cell<usize>,
}

impl Loader<'_> {
    fn spend<E: Error>(self, bytes: usize) -> Result<(), E> {
        self.spent.set(self.spent.get() + bytes);
        if self.spent.get() > MAX_BYTES {
            Err(E::custom("too large"))
        } else {
            Ok(())
        }
    }
}

impl<'de> DeserializeSeed<'de> for Loader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.spend(BYTES_PER_VALUE)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Loader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any valid JSON value")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    // Rounded, as longer integers are. An edit never writes the text of a value again.
    fn visit_i128<E>(self, number: i128) -> Result<Value, E> {
        Ok((number as f64).into())
    }

    fn visit_u128<E>(self, number: u128) -> Result<Value, E> {
        Ok((number as f64).into())
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len())?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = mapping.next_key::<String>()? {
            self.spend(key.len())?;
            fields.insert(key, mapping.next_value_seed(self)?);
        }
        let merged = match fields.shift_remove("<<") {
            Some(Value::Array(sources)) => sources,
            source => Vec::from_iter(source),
        };
        for source in merged {
            let Value::Object(inherited) = source else {
                continue;
            };
            for (key, field) in inherited {
                fields.entry(key).or_insert(field);
            }
        }
        Ok(Value::Object(fields))
    }
}
