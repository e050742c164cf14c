//! Options as JSON, under the names of the command's flags.

use serde_json::{Map, Value};

use super::json::{self, numbers, point};
use super::level::LevelOptions;
use super::text::quote;
use crate::values::error::{Error, Result};
use crate::values::frame::Up;
use crate::values::point::Point;
use crate::worlds::navmesh::NavmeshOptions;
use crate::worlds::platformer::{Material, PlatformerOptions};
use crate::worlds::surface::SurfaceOptions;

/// What a value must be, in words, and its reader.
pub(crate) type OptionKind<T> = (&'static str, fn(&Value) -> Option<T>);

pub(crate) const NUMBER: OptionKind<f64> = ("a number", Value::as_f64);
pub(crate) const COUNT: OptionKind<u32> = ("a whole number, 0 or more", whole);
pub(crate) const SWITCH: OptionKind<bool> = ("true or false", Value::as_bool);
pub(crate) const NAME: OptionKind<String> = ("a name", |value| json::id(value).ok());
pub(crate) const POINT: OptionKind<Point> = ("a point of 2 or 3 numbers", point);
pub(crate) const UP: OptionKind<Up> = (r#""y" or "z""#, |value| one_of(value, &[("y", Up::Y), ("z", Up::Z)]));
pub(crate) const CORNERS: OptionKind<[Point; 2]> = ("two corners, with 2 or 3 numbers each", corners);

pub(crate) fn one_of<T: Copy>(value: &Value, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(name, _)| value == name).map(|&(_, choice)| choice)
}

fn whole<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    (value.as_f64().filter(|number| number.fract() == 0.0)? as i64).try_into().ok()
}

/// Two points, or their numbers in one list.
fn corners(value: &Value) -> Option<[Point; 2]> {
    let items = value.as_array()?;
    let (first, second) = items.split_at(items.len() / 2);
    let corner = |half: &[Value]| if let [only] = half { point(only) } else { point(&half.into()) };
    Some([corner(first)?, corner(second)?]).filter(|[first, second]| first.len() == second.len())
}

/// The options that were given, of which each is taken once.
pub(crate) struct GivenOptions {
    left: Map<String, Value>,
    known: Vec<&'static str>,
}

impl GivenOptions {
    /// An option that `take` leaves is an error.
    pub fn read<O>(json: &str, take: impl FnOnce(&mut Self) -> Result<O>) -> Result<O> {
        let Value::Object(left) = json::parse(json)? else {
            return Err(Error::invalid("the options must be an object of names and values"));
        };
        let mut given = Self { left, known: Vec::new() };
        let options = take(&mut given)?;
        let Some(unknown) = given.left.keys().next() else { return Ok(options) };
        given.known.sort_unstable();
        let (unknown, known) = (quote(unknown), given.known.join(", --"));
        Err(Error::invalid(format!("no option is named {unknown}; the options are --{known}")))
    }

    fn take(&mut self, name: &'static str) -> Result<Option<Value>> {
        self.known.push(name);
        let stem = |key: &str| key.to_lowercase().replace(['_', '-'], "");
        let keys: Vec<String> = self.left.keys().filter(|key| stem(key) == stem(name)).cloned().collect();
        if keys.len() > 1 {
            return Err(Error::invalid(format!("--{name} is given twice")));
        }
        Ok(keys.first().and_then(|key| self.left.shift_remove(key)).filter(|value| !value.is_null()))
    }

    /// Calls a setter if its option was given.
    pub fn set<O, T>(
        &mut self,
        options: O,
        name: &'static str,
        (wanted, read): OptionKind<T>,
        setter: impl FnOnce(O, T) -> O,
    ) -> Result<O> {
        let Some(value) = self.take(name)? else { return Ok(options) };
        Ok(setter(options, read(&value).ok_or_else(|| wrong(name, wanted, &value))?))
    }

    /// For a flag that may be repeated: calls its setter for the value, or for each in a list.
    pub fn add<O, T>(
        &mut self,
        options: O,
        name: &'static str,
        (wanted, read): OptionKind<T>,
        setter: impl FnMut(O, T) -> O,
    ) -> Result<O> {
        let Some(value) = self.take(name)? else { return Ok(options) };
        let items =
            read(&value).map(|one| vec![one]).or_else(|| value.as_array()?.iter().map(read).collect());
        let items = items.ok_or_else(|| wrong(name, &format!("{wanted}, or a list of those"), &value))?;
        Ok(items.into_iter().fold(options, setter))
    }

    pub fn set_numbers<O>(&mut self, options: O, table: &[(&'static str, NumberSetter<O>)]) -> Result<O> {
        table.iter().try_fold(options, |options, &(name, setter)| self.set(options, name, NUMBER, setter))
    }

    /// `others` are the options that name what is made of other materials than the solid one.
    pub fn layers(&mut self, others: &[(&'static str, Material)]) -> Result<LevelOptions> {
        let levels = self.add(Vec::new(), "level", NAME, |levels, level| [levels, vec![level]].concat())?;
        let mut options = LevelOptions::new().levels(levels);
        options = self.set(options, "depth", ("a whole number", whole), LevelOptions::depth)?;
        for &(name, material) in [("layer", Material::Solid)].iter().chain(others) {
            options = self.add(options, name, NAME, |options, layer| options.layer(layer, material))?;
        }
        self.add(options, "ignore", NAME, LevelOptions::ignore)
    }
}

pub(crate) type NumberSetter<O> = fn(O, f64) -> O;

fn wrong(name: &str, wanted: &str, value: &Value) -> Error {
    Error::invalid(format!("--{name} must be {wanted}, not {}", json::show(value)))
}

impl NavmeshOptions {
    /// As [`BakeOptions::from_json`](crate::BakeOptions::from_json), for `weld`, `step`, `up` and `scale`.
    pub fn from_json(json: &str) -> Result<Self> {
        GivenOptions::read(json, |given| {
            let options = given.set(Self::new(), "up", UP, Self::up)?;
            given.set_numbers(options, &[("weld", Self::weld), ("step", Self::step), ("scale", Self::scale)])
        })
    }
}

impl SurfaceOptions {
    /// As [`BakeOptions::from_json`](crate::BakeOptions::from_json), for the flags of `clearway surface`.
    pub fn from_json(json: &str) -> Result<Self> {
        GivenOptions::read(json, |given| {
            let mut options = given.set(Self::new(), "up", UP, Self::up)?;
            options = given.set(options, "two-sided", SWITCH, Self::two_sided)?;
            options = given.set(options, "neighbours", (COUNT.0, whole), Self::neighbours)?;
            given.set_numbers(
                options,
                &[
                    ("spacing", Self::spacing),
                    ("range", Self::range),
                    ("radius", Self::radius),
                    ("scale", Self::scale),
                ],
            )
        })
    }
}

impl PlatformerOptions {
    /// As [`BakeOptions::from_json`](crate::BakeOptions::from_json), for the flags of `clearway platformer`.
    ///
    /// Some describe the character, and the rest how to read its level. `body` is a list of a width and a height.
    pub fn from_json(json: &str) -> Result<(Self, LevelOptions)> {
        GivenOptions::read(json, |given| {
            let materials =
                [("one-way", Material::OneWay), ("ladder", Material::Ladder), ("hazard", Material::Hazard)];
            Ok((character(given)?, given.layers(&materials)?))
        })
    }
}

fn character(given: &mut GivenOptions) -> Result<PlatformerOptions> {
    let [gravity, jump, run] = ["gravity", "jump-speed", "run-speed"]
        .map(|name| given.set(None, name, NUMBER, |_, value| Some(value)));
    let mut options = match (gravity?, jump?, run?) {
        (Some(gravity), Some(jump), Some(run)) => PlatformerOptions::new().physics(gravity, jump, run),
        (None, None, None) => PlatformerOptions::new(),
        _ => return Err(Error::invalid("--gravity, --jump-speed and --run-speed must be given together")),
    };
    let size: OptionKind<[f64; 2]> = ("a width and a height", numbers);
    options = given.set(options, "body", size, |options, [width, height]| options.body(width, height))?;
    options = given.set(options, "fixed-jump", SWITCH, PlatformerOptions::fixed_jump)?;
    options = given.set(options, "drop-through", SWITCH, PlatformerOptions::drop_through)?;
    given.set_numbers(
        options,
        &[
            ("timestep", PlatformerOptions::timestep),
            ("max-fall-speed", PlatformerOptions::max_fall_speed),
            ("margin", PlatformerOptions::margin),
            ("climb-speed", PlatformerOptions::climb_speed),
            ("slope", PlatformerOptions::slope),
            ("link-distance", PlatformerOptions::link_distance),
            ("max-rise", PlatformerOptions::max_rise),
            ("max-drop", PlatformerOptions::max_drop),
            ("spacing", PlatformerOptions::spacing),
        ],
    )
}
