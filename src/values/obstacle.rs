//! Solid upright shapes that can be added to a scene, or to a world that is in use.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use crate::base::geom::{boxes_meet, orient};
use crate::values::error::{Error, QueryError, Result};
use crate::values::frame::{Axes, Frame, Up};
use crate::values::point::Point;

/// The most corners that an obstacle of an edit may have.
const MAX_CORNERS: usize = 4096;

/// A box, cylinder or prism, standing upright.
///
/// In a scene it is baked like the rest, and its top is a floor. In an [`Edit`](crate::Edit) it is cut out of the floor.
/// Sizes are in world units. An outline's two axes are x and z when Y is up, and otherwise x and y.
/// In a flat world an obstacle blocks whatever its height.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Obstacle {
    pub(crate) footprint: Footprint,
    pub(crate) height: f64,
    pub(crate) foot: Option<Point>,
    pub(crate) yaw: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Footprint {
    Circle(f64),
    Polygon(Vec<DVec2>),
}

/// Names an obstacle of one baker.
#[cfg(feature = "__gpu")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64);

impl Obstacle {
    /// A box with these sides in plan view, centred on its position.
    pub fn cuboid([width, depth]: [f64; 2], height: f64) -> Self {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        Self::prism(&corners.map(|[x, y]| [x * width, y * depth]), height)
    }

    /// A cylinder, centred on its position.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self { footprint: Footprint::Circle(radius), height, foot: None, yaw: 0.0 }
    }

    /// A prism with this outline, in either order, relative to its position. For a bake it must be convex.
    pub fn prism(outline: &[[f64; 2]], height: f64) -> Self {
        let footprint = Footprint::Polygon(outline.iter().copied().map(DVec2::from).collect());
        Self { footprint, height, foot: None, yaw: 0.0 }
    }

    /// Stands its base at this position. The default is the world's origin.
    pub fn at(self, position: impl Into<Point>) -> Self {
        Self { foot: Some(position.into()), ..self }
    }

    /// Its turn about the up axis by the right-hand rule, in radians; in a flat world, from x towards y.
    pub fn turned(self, radians: f64) -> Self {
        Self { yaw: radians, ..self }
    }

    /// Checks it for a bake.
    pub(crate) fn check(&self) -> Result<()> {
        let fault = match (&self.footprint, self.check_numbers()) {
            _ if !is_positive(self.height) => "height must be finite and above 0",
            (_, Err(fault)) => fault,
            (Footprint::Polygon(corners), _) if !is_convex(corners) => {
                "outline must be convex and have some area"
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("an obstacle's {fault}")))
    }

    /// Checks it for an edit.
    pub(crate) fn check_simple(&self) -> Result<(), String> {
        self.check_numbers()?;
        match &self.footprint {
            _ if self.height.is_nan() || self.height <= 0.0 => Err("height must be above 0".into()),
            Footprint::Polygon(corners) if !(3..=MAX_CORNERS).contains(&corners.len()) => {
                Err(format!("outline must have 3 to {MAX_CORNERS} corners, not {}", corners.len()))
            }
            Footprint::Polygon(corners) => crossing_sides(corners)
                .map_or(Ok(()), |[a, b]| Err(format!("outline crosses itself, after corners {a} and {b}"))),
            Footprint::Circle(_) => Ok(()),
        }
    }

    fn check_numbers(&self) -> Result<(), &'static str> {
        Err(match &self.footprint {
            _ if !self.yaw.is_finite() => "turn must be finite",
            _ if self.foot.is_some_and(|foot| !foot.vector().is_finite()) => "position must be finite",
            Footprint::Circle(radius) if !is_positive(*radius) => "radius must be finite and above 0",
            Footprint::Polygon(corners)
                if !corners.iter().all(|corner| is_positive(1.0 + corner.length())) =>
            {
                "outline must be finite"
            }
            _ => return Ok(()),
        })
    }

    /// Its corners and the height of its base, in cells. A circle's lie outside it, by at most the tolerance for its radius.
    pub(crate) fn on_grid(
        &self,
        frame: Frame,
        tolerance: impl Fn(f64) -> f64,
    ) -> Result<(Vec<DVec2>, f64), QueryError> {
        let foot = frame.to_grid(self.foot.unwrap_or(frame.axes.point(DVec3::ZERO)))?;
        let yaw = if frame.axes == Axes::Solid(Up::Y) { -self.yaw } else { self.yaw };
        let turn = DVec2::from_angle(yaw).rotate(frame.heading * DVec2::new(1.0, -1.0)) / frame.cell;
        let place = |corner: DVec2| foot.truncate() + turn.rotate(corner);
        let corners = match self.footprint {
            Footprint::Polygon(ref corners) => corners.iter().copied().map(place).collect(),
            Footprint::Circle(radius) => {
                let sides = (PI / (radius / (radius + tolerance(radius))).acos()).ceil().clamp(8.0, 512.0);
                let corner = |index| DVec2::from_angle(TAU * (f64::from(index) + 0.5) / sides);
                (0..sides as u32).map(|index| place(corner(index) * radius / (PI / sides).cos())).collect()
            }
        };
        Ok((corners, foot.z))
    }
}

fn is_positive(size: f64) -> bool {
    size > 0.0 && size < 1e30
}

/// The corners that start two sides which cross, if any do. Sides that only touch do not.
fn crossing_sides(corners: &[DVec2]) -> Option<[usize; 2]> {
    let side = |index: usize| [corners[index], corners[(index + 1) % corners.len()]];
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let (sides, margin) = ([orient(a, b, c), orient(a, b, d)], 1e-12 * a.distance_squared(b));
        sides[0].min(sides[1]) < -margin && sides[0].max(sides[1]) > margin
    };
    let crosses = |pair: &[usize; 2]| {
        let [one @ [a, b], other @ [c, d]] = pair.map(side);
        boxes_meet([a.min(b), a.max(b)], [c.min(d), c.max(d)])
            && straddles(one, other)
            && straddles(other, one)
    };
    (0..corners.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later])).find(crosses)
}

/// Whether an outline turns one way only, and once round in all.
fn is_convex(corners: &[DVec2]) -> bool {
    let around = |points: &[DVec2]| {
        points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect::<Vec<_>>()
    };
    let sides: Vec<DVec2> =
        around(corners).into_iter().filter_map(|[a, b]| (b - a).try_normalize()).collect();
    let turns: Vec<f64> = around(&sides).into_iter().map(|[a, b]| a.perp_dot(b).atan2(a.dot(b))).collect();
    let total: f64 = turns.iter().sum();
    (total.abs() - TAU).abs() < 1e-6
        && turns.iter().all(|turn| (-1e-6..PI - 1e-9).contains(&(turn * total.signum())))
}
