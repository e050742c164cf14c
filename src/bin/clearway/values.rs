//! The spellings of option values.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clearway::Point;

/// Accepts the names in a table and gives their values.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    table: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|&(name, _)| name)).try_map(|given| {
        table.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("unknown value")
    })
}

fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(|part| part.trim().parse().map_err(|_| format!("'{part}' is not a number"))).collect()
}

pub fn distance(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|distance| (0.0..f64::INFINITY).contains(distance))
        .ok_or("give a finite number, 0 or more")
}

pub fn point(text: &str) -> Result<Point, String> {
    Point::try_from(&numbers(text)?[..]).map_err(|error| error.to_string())
}

pub fn corners(text: &str) -> Result<[Point; 2], String> {
    let numbers = numbers(text)?;
    let (first, second) = numbers.split_at(numbers.len() / 2);
    match (Point::try_from(first), Point::try_from(second)) {
        (Ok(first), Ok(second)) if first.len() == second.len() => Ok([first, second]),
        _ => Err("give two corners: four finite numbers in plan, or six with heights".into()),
    }
}

pub fn range(text: &str) -> Result<[f64; 2], String> {
    numbers(text)?.try_into().map_err(|_| "give two numbers, such as 2.5,6".into())
}

/// Calls a setter only if its flag was given, so that the defaults stay the library's.
pub fn set<O, T>(options: O, value: Option<T>, setter: impl FnOnce(O, T) -> O) -> O {
    match value {
        Some(value) => setter(options, value),
        None => options,
    }
}
