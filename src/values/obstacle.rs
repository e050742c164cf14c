//! Solid upright shapes that can be added to a scene, and moved between bakes.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::values::error::{Error, Result};
use crate::values::point::Point;

/// A box, cylinder or convex prism, standing upright. It is solid, and its top is a floor like any other.
///
/// Sizes are in world units. An outline's two axes are x and z when Y is up, and otherwise x and y.
/// In a flat world an obstacle blocks whatever its height.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Obstacle {
    footprint: Footprint,
    pub(crate) height: f64,
    pub(crate) foot: Option<Point>,
    pub(crate) yaw: f64,
}

#[derive(Clone, Debug, PartialEq)]
enum Footprint {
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

    /// A prism with this convex outline, in either order, relative to its position.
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

    pub(crate) fn check(&self) -> Result<()> {
        let is_positive = |size: f64| size > 0.0 && size < 1e30;
        let fault = match &self.footprint {
            _ if !is_positive(self.height) => "height must be finite and above 0",
            _ if !self.yaw.is_finite() => "turn must be finite",
            _ if self.foot.is_some_and(|foot| !foot.vector().is_finite()) => "position must be finite",
            Footprint::Circle(radius) if !is_positive(*radius) => "radius must be finite and above 0",
            Footprint::Polygon(corners)
                if !corners.iter().all(|corner| is_positive(1.0 + corner.length())) =>
            {
                "outline must be finite"
            }
            Footprint::Polygon(corners) if !is_convex(corners) => "outline must be convex and have some area",
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("an obstacle's {fault}")))
    }

    /// Its corners before it is turned and moved. A circle's lie outside it, by about the tolerance at most.
    pub(crate) fn outline(&self, tolerance: f64) -> Vec<DVec2> {
        match self.footprint {
            Footprint::Polygon(ref corners) => corners.clone(),
            Footprint::Circle(radius) => {
                let sides = (PI / (radius / (radius + tolerance)).acos()).ceil().clamp(8.0, 512.0);
                let corner = |index| DVec2::from_angle(TAU * (f64::from(index) + 0.5) / sides);
                (0..sides as u32).map(|index| corner(index) * radius / (PI / sides).cos()).collect()
            }
        }
    }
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
