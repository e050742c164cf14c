//! `clearway path --explain`

use clearway::{BakeOptions, Cause, Point, Query, Scene, Why, World};
use serde_json::{Value, json};

use crate::output::{Digits, Outcome, note};
use crate::source::WorldSource;

pub struct Explainer {
    level: Option<(Scene, BakeOptions)>,
    has_asked_for_level: bool,
}

impl Explainer {
    pub fn new(source: &WorldSource) -> Outcome<Self> {
        Ok(Self { level: source.level()?, has_asked_for_level: false })
    }

    pub fn explain(&mut self, world: &World, [from, to]: [Point; 2], query: &Query) -> Outcome<Option<Why>> {
        if let (World::Corridors(map), Some((scene, options))) = (world, &self.level) {
            return Ok(map.explain_with(scene, options, from, to, query)?);
        }
        let why = world.explain(from, to, query)?;
        let has_heights = matches!(world, World::Corridors(map) if map.up().is_some());
        if has_heights
            && why.is_some_and(|why| why.needs.is_none())
            && !std::mem::replace(&mut self.has_asked_for_level, true)
        {
            note(
                "To tell a step, slope, headroom or crack, --explain needs the source level and its bake options in place of the .nav file.",
            );
        }
        Ok(why)
    }
}

/// The value that passes, rounded in the direction that still does.
fn needs(why: &Why) -> Option<f64> {
    let needs = why.needs.filter(|&needs| needs > 0.0)?;
    let scale = 10_f64.powi(3 - needs.log10().floor() as i32);
    let digits = needs * scale;
    Some(
        if matches!(why.cause, Cause::Gap | Cause::Headroom) {
            (digits + 1e-6).floor()
        } else {
            (digits - 1e-6).ceil()
        } / scale,
    )
}

pub fn to_json(why: &Why, digits: Digits) -> Value {
    json!({"cause": why.cause.to_string(), "at": digits.point(why.at), "needs": needs(why)})
}

pub fn to_text(why: &Why, digits: Digits) -> String {
    let at = digits.text(why.at);
    let (what, flag) = match why.cause {
        Cause::Gap if why.needs.is_none() => {
            return format!("the floors are apart, and come nearest at {at}");
        }
        Cause::OffMap if why.needs.is_none() => {
            return format!("the agent fits on no floor at or below {at}");
        }
        Cause::Gap => ("the way is too narrow", "--radius"),
        Cause::Step => ("a ledge is too high", "--step"),
        Cause::Slope => ("the ground is too steep", "--slope"),
        Cause::Headroom => ("the ceiling is too low", "--height"),
        Cause::Crack => ("there is a crack", "--close-cracks"),
        Cause::OffMap => ("the nearest floor where the agent fits is", "--snap"),
        Cause::Obstacle => return format!("an obstacle is in the way at {at}"),
        _ => return format!("the way is {} at {at}", why.cause),
    };
    format!("{what} at {at}; {flag} {} would pass", needs(why).unwrap_or(0.0))
}
