//! The fields of a JSON object, with errors that name them. XML gives numbers as text.

use std::fmt::Display;

use glam::DVec2;
use serde_json::Value;

use crate::io::import::text::{finite_number, quote};
use crate::values::error::{Error, Result};

/// Says where in a file an error arose.
pub fn within(place: impl Display) -> impl Fn(Error) -> Error {
    move |error| Error::invalid(format!("{place}: {error}"))
}

pub fn as_number(value: &Value) -> Result<f64> {
    match value {
        Value::String(text) => finite_number(text.trim()),
        _ => value
            .as_f64()
            .ok_or_else(|| Error::invalid(format!("{} is not a number", quote(&value.to_string())))),
    }
}

pub fn as_whole(value: &Value) -> Result<u32> {
    let number = as_number(value)?;
    if f64::from(number as u32) == number {
        Ok(number as u32)
    } else {
        Err(Error::invalid(format!("{number:?} is not a whole number from 0 to {}", u32::MAX)))
    }
}

pub trait JsonFields {
    fn field(&self, key: &str) -> Option<&Value>;

    fn required(&self, key: &str) -> Result<&Value> {
        self.field(key).ok_or_else(|| Error::invalid(format!("\"{key}\" is missing")))
    }

    /// Empty if it is missing.
    fn text(&self, key: &str) -> &str {
        self.field(key).and_then(Value::as_str).unwrap_or("")
    }

    /// Empty if it is missing.
    fn list(&self, key: &str) -> Result<&[Value]> {
        match self.field(key) {
            None => Ok(&[]),
            Some(Value::Array(items)) => Ok(items),
            Some(_) => Err(Error::invalid(format!("\"{key}\" must be a list"))),
        }
    }

    fn whole(&self, key: &str) -> Result<u32> {
        as_whole(self.required(key)?).map_err(within(key))
    }

    /// Two numbers, each 0 if it is missing.
    fn pair(&self, keys: [&str; 2]) -> Result<DVec2> {
        Ok(DVec2::new(self.number(keys[0])?, self.number(keys[1])?))
    }

    /// 0 if it is missing.
    fn number(&self, key: &str) -> Result<f64> {
        self.field(key).map_or(Ok(0.0), as_number).map_err(within(key))
    }

    fn is_set(&self, key: &str) -> bool {
        self.field(key).is_some_and(|value| *value == true || *value == "true")
    }
}

impl JsonFields for Value {
    fn field(&self, key: &str) -> Option<&Value> {
        self.get(key).filter(|value| !value.is_null())
    }
}
