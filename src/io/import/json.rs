//! Refuses JSON that repeats a key, because a parser would silently keep only the last value.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::text::quote;
use crate::values::error::{Error, Result};

pub(super) fn check_keys_are_unique(json: &str) -> Result<()> {
    serde_json::from_str(json).map(|Unique| ()).map_err(|error| Error::invalid(error.to_string()))
}

/// The parser sees one line alone, so its own line number would mislead.
pub(super) fn from_line<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T> {
    serde_json::from_str(line).map_err(|error| Error::invalid(error.to_string().replace(" at line 1 column ", " at column ")))
}

/// Any value in which no object repeats a key.
struct Unique;

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Unique {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while let Some(Self) = items.next_element()? {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut keys = HashSet::<String>::new();
        while let Some(key) = fields.next_key()? {
            // People repeat such keys as comments.
            if let Some(key) =
                keys.replace(key).filter(|key| !key.starts_with(['/', '#', '_']) && key != "comment")
            {
                return Err(de::Error::custom(format!("the key {} is repeated", quote(&key))));
            }
            let Self = fields.next_value()?;
        }
        Ok(self)
    }
}
