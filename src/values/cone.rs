//! A fan of traces, for an agent that steers without a path.

use glam::DVec2;

use crate::values::error::QueryError;
use crate::values::frame::Axes;
use crate::values::path::Hit;
use crate::values::point::Point;

/// Rays within this share of the longest are as open as it is.
const AS_OPEN: f64 = 1e-6;

/// What a fan of rays, at most a degree apart, meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// The hit that comes soonest on any ray.
    pub nearest: Option<Hit>,
    /// The level unit vector along which the agent gets furthest. Of several, the middle of the widest opening.
    pub open_direction: Point,
    /// How far it gets that way in plan view, in world units: at most as far as the point aimed at.
    pub open_distance: f64,
}

/// Traces rays as long as `from → to` across an angle centred on it.
pub(crate) fn sweep(
    axes: Axes,
    [from, to]: [Point; 2],
    degrees: f64,
    trace: impl Fn(Point) -> Result<Option<Hit>, QueryError>,
) -> Result<Cone, QueryError> {
    if !(0.0..=360.0).contains(&degrees) {
        return Err(QueryError::invalid("a cone must be 0 to 360 degrees wide"));
    }
    let start = axes.read(from)?;
    let aim = (axes.read(to)? - start).truncate();
    let heading = aim
        .try_normalize()
        .ok_or_else(|| QueryError::invalid("a cone needs a direction and a finite length in plan view"))?;
    let each_side = (degrees / 2.0).ceil() as i32;
    let step = (degrees / 2.0).to_radians() / f64::from(each_side.max(1));
    let direction = |ray: f64| DVec2::from_angle(ray * step).rotate(heading).extend(0.0);
    let is_wall = |hit: &Hit| axes.upright(hit.normal.vector()).z == 0.0;
    let cast = |ray: i32| {
        Ok((ray, trace(axes.point(start + direction(ray.into()) * aim.length()))?.filter(is_wall)))
    };
    let rays = (-each_side..=each_side).map(cast).collect::<Result<Vec<(i32, Option<Hit>)>, QueryError>>()?;

    let length = |(_, hit): &(i32, Option<Hit>)| hit.map_or(aim.length(), |hit| hit.distance);
    let longest = rays.iter().map(length).fold(0.0, f64::max);
    let is_open = |ray: &(i32, Option<Hit>)| length(ray) >= longest * (1.0 - AS_OPEN);
    let openings = rays.chunk_by(|a, b| is_open(a) == is_open(b)).filter(|run| is_open(&run[0]));
    let widest = openings.max_by_key(|run| (run.len(), -run[run.len() / 2].0.abs()));
    let open = widest.map_or(&rays[0], |run| &run[run.len() / 2]);
    Ok(Cone {
        nearest: rays.iter().filter_map(|ray| ray.1).min_by(|a, b| a.distance.total_cmp(&b.distance)),
        open_direction: axes.point(direction(open.0.into())),
        open_distance: length(open),
    })
}
