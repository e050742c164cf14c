//! Checks the numbers that callers give: options against their legal ranges, and points.

use std::ops::RangeInclusive;

use crate::values::error::{Error, Result};
use crate::values::point::Point;

pub const ABOVE_ZERO: RangeInclusive<f64> = f64::MIN_POSITIVE..=f64::MAX;
pub const ZERO_OR_MORE: RangeInclusive<f64> = 0.0..=f64::MAX;

/// Each option is its flag, its value if it was given, and its range.
pub fn check_ranges(options: &[(&str, Option<f64>, RangeInclusive<f64>)]) -> Result<()> {
    for (flag, value, range) in options {
        let Some(value) = value.filter(|value| !range.contains(value)) else { continue };
        let wanted = match range {
            _ if *range == ABOVE_ZERO => "a finite number above 0".into(),
            _ if *range == ZERO_OR_MORE => "a finite number, 0 or more".into(),
            _ => format!("{} to {}", short(*range.start()), short(*range.end())),
        };
        return Err(Error::invalid(format!("{flag} must be {wanted}, not {}", short(value))));
    }
    Ok(())
}

impl TryFrom<&[f64]> for Point {
    type Error = Error;

    fn try_from(components: &[f64]) -> Result<Self> {
        match *components {
            _ if !components.iter().all(|component| component.is_finite()) => {
                Err(Error::invalid("a point's numbers must be finite"))
            }
            [x, y] => Ok([x, y].into()),
            [x, y, z] => Ok([x, y, z].into()),
            _ => Err(Error::invalid(format!("a point has 2 or 3 numbers, not {}", components.len()))),
        }
    }
}

fn short(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-4..1e6).contains(&number.abs());
    if is_plain { number.to_string() } else { format!("{number:e}") }
}
