//! Finds the bake option that keeps a route from existing, by baking again with each one relaxed.

use super::{BakeOptions, bake};
use crate::route::terrain::first_stop;
use crate::values::error::Result;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::progress::Listener;
use crate::values::query::Query;
use crate::values::scene::{Scene, Shape};
use crate::values::why::{Cause, Why};
use crate::worlds::corridor::Map;

/// Each halves the range that the value lies in.
const HALVINGS: usize = 7;
const STEEPEST: f64 = 80.0;

/// An option that could be the cause.
struct Suspect {
    cause: Cause,
    /// Its value in the bake, and the most generous that is tried.
    range: [f64; 2],
    set: fn(BakeOptions, f64) -> BakeOptions,
}

impl Map {
    /// As [`explain`](Self::explain), and also names a step, slope, headroom or crack, given what the map was baked from.
    ///
    /// Where the floors are apart it bakes the scene again: four times, and seven more for each option that helps.
    /// Of several, it names the one that needs the least change.
    pub fn explain_with(
        &self,
        scene: &Scene,
        options: &BakeOptions,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Why>> {
        let (from, to) = (from.into(), to.into());
        let why = self.explain(from, to, query)?;
        let is_known =
            |why: Why| why.cause == Cause::Gap && why.needs.is_some_and(|radius| radius > self.cell_size());
        if why.is_none_or(is_known) || self.up().is_none() {
            return Ok(why);
        }
        let options = BakeOptions {
            listener: Listener::default(),
            low_heights: Vec::new(),
            ..options.clone().cell_size(self.cell_size())
        };
        let route = |options: BakeOptions| {
            let path = bake(scene, &options).ok()?.path(from, to, query).ok()?;
            // A relaxed bake may have floor elsewhere that an end snaps to instead.
            let ends = [(from, path.points()[0]), (to, path.points()[path.points().len() - 1])];
            let stays = |(asked, used): (Point, Point)| {
                self.nearest(asked, query).ok().is_none_or(|end| {
                    end.distance(used) <= query.radius + options.step + 3.0 * self.cell_size()
                })
            };
            ends.into_iter().all(stays).then_some(path)
        };
        let found = suspects(scene, &options, self.cell_size()).filter_map(|suspect| {
            let (needs, path) =
                least_change(suspect.range, |value| route((suspect.set)(options.clone(), value)))?;
            let [given, furthest] = suspect.range;
            let at = first_stop(self, &path, query);
            Some(((needs - given) / (furthest - given), Why { cause: suspect.cause, at, needs: Some(needs) }))
        });
        Ok(found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, why)| why).or(why))
    }
}

fn suspects(scene: &Scene, options: &BakeOptions, cell: f64) -> impl Iterator<Item = Suspect> {
    let (&BakeOptions { height, step, slope, close_cracks, .. }, is_mesh) =
        (options, matches!(scene.shape, Shape::Mesh(_)));
    // Any steeper, and a ledge of the step's height would pass for a slope.
    let steepest = (step / cell).atan().to_degrees().clamp(slope, STEEPEST.max(slope));
    let suspects = [
        Suspect { cause: Cause::Step, range: [step, (0.95 * height).max(step)], set: BakeOptions::step },
        Suspect { cause: Cause::Slope, range: [slope, steepest], set: BakeOptions::slope },
        Suspect {
            cause: Cause::Headroom,
            range: [height, step + (height - step) / 20.0],
            set: BakeOptions::height,
        },
        Suspect {
            cause: Cause::Crack,
            range: [close_cracks, close_cracks + height / 4.0],
            set: BakeOptions::close_cracks,
        },
    ];
    suspects
        .into_iter()
        .take(if is_mesh { 4 } else { 2 })
        .filter(|suspect| suspect.range[0] != suspect.range[1])
}

/// The value nearest the first of a range that gives a route, if the last does, and that route.
fn least_change(
    [mut fails, mut passes]: [f64; 2],
    route: impl Fn(f64) -> Option<Path>,
) -> Option<(f64, Path)> {
    let mut path = route(passes)?;
    for _ in 0..HALVINGS {
        let value = roundest_near_middle(fails, passes);
        match route(value) {
            Some(found) => (passes, path) = (value, found),
            None => fails = value,
        }
    }
    Some((passes, path))
}

/// Levels are built to round numbers, and so should the answer be.
fn roundest_near_middle(one: f64, other: f64) -> f64 {
    let (middle, width) = (one.midpoint(other), (one - other).abs());
    let rounded = (-9..12).map(|digits| (middle * 10_f64.powi(digits)).round() / 10_f64.powi(digits));
    rounded.into_iter().find(|value| (value - middle).abs() <= width / 4.0).unwrap_or(middle)
}
